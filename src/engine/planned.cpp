#include "engine/planned.hpp"

#include "engine/engine.hpp"
#include "population/particle_modifier.hpp"

namespace scree {

std::vector<NewParticle> planned_particles(const Engine& simulation) {
  std::vector<NewParticle> all;
  for (const Named<ParticleModifier>& modifier : simulation.fixes().all<ParticleModifier>()) {
    if (modifier.fix->will_add())
      std::ranges::copy(modifier.fix->planned(), std::back_inserter(all));
  }
  return all;
}

}  // namespace scree
