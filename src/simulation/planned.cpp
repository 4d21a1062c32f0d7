#include "simulation/planned.hpp"

#include "insert/editor.hpp"
#include "simulation/simulation.hpp"

namespace scree {

std::vector<NewParticle> planned_particles(const Simulation& simulation) {
  std::vector<NewParticle> all;
  for (const Named<Editor>& editor : simulation.parts().all<Editor>()) {
    if (editor.part->will_add()) std::ranges::copy(editor.part->planned(), std::back_inserter(all));
  }
  return all;
}

}  // namespace scree
