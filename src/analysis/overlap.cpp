#include "analysis/overlap.hpp"

#include "engine/engine.hpp"
#include "interactions/pair_list.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "walls/wall.hpp"

namespace scree {

Greatest deepest_overlap(const Engine& simulation) {
  const Particles& particles = simulation.particles();
  const Mobility mobility = simulation.mobility();
  const PairList& pairs = simulation.pairs();
  const std::vector<Wall*> walls = simulation.walls();
  const Periods periods = simulation.setup().box.periods();
  const auto responds = [&](Index i) { return mobility.responds(particles.groups[i]); };
  Greatest deepest;
  for (const PairList::Partition& partition : pairs.partitions()) {
    partition.for_each_touching([&](std::size_t slot) {
      const auto [first, second] = partition.pairs[slot];
      if (!responds(first) && !responds(second)) return;
      const Sphere& a = particles.sphere[first];
      const Sphere& b = particles.sphere[second];
      const double overlap = a.radius + b.radius - norm(periods.nearest_image(a.centre - b.centre));
      deepest.merge({overlap / std::min(a.radius, b.radius), particles.id[first]});
    });
  }
  for (const Wall* wall : walls) {
    wall->for_each_contact([&](const WallContact& contact) {
      if (!responds(contact.particle)) return;
      deepest.merge(
          {contact.imprint.overlap / particles.sphere[contact.particle].radius, contact.id});
    });
  }
  return ranks::merged(deepest);
}

}  // namespace scree
