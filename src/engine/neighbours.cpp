#include "engine/neighbours.hpp"

#include "parallel/ranks.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

/// Particles move less than a skin between rebuilds, so an order stays good for several.
constexpr int rebuilds_between_sorts = 16;
constexpr Index particles_per_tolerated_misfit = 32;

void check_periods(const Box& box, double largest_radius) {
  for (int axis = 0; axis < box.dimension; ++axis) {
    const double period = box.bounds.size()[axis];
    if (!box.periodic(axis) || period >= 4 * largest_radius) continue;
    throw Error("the periodic box is {:g} long in {}, but must hold two particles of diameter {:g}",
                period, "xyz"[axis], 2 * largest_radius);
  }
}

}  // namespace

std::span<const Index> Neighbours::sort(Particles& particles, const Box& box) {
  const std::span<const Index> order = search_.spatial_order(particles, box, skin_.width());
  new_index_.assign(particles.size(), -1);
  for_each_index("invert order", static_cast<Index>(order.size()),
                 [&](Index k) { new_index_[order[k]] = k; });
  particles.reorder(order);
  return new_index_.span();
}

void Neighbours::migrate(Particles& particles, const std::vector<Wall*>& walls) {
  Migration migration(particles, balancer_.review({particles, pairs_, walls}));
  pairs_.pack(particles, migration);
  for (const Wall* wall : walls) wall->pack(migration);
  std::vector<Migration::Arrival> arrivals = migration.complete(particles);
  pairs_.unpack(arrivals);
  for (Wall* wall : walls) wall->unpack(arrivals);
}

void Neighbours::keep_needed_ghosts(const Particles& particles) {
  std::vector<bool> needed(particles.size_with_ghosts() - particles.size());
  for (const PairList::Partition& partition : pairs_.partitions()) {
    for (const auto& [first, second] : partition.pairs) {
      const Index ghost = std::max(first, second) - particles.size();
      if (ghost >= 0) needed[ghost] = true;
    }
  }
  halo_.keep_only(particles, needed);
}

Skin::Census Neighbours::census(const Particles& particles, const std::vector<Wall*>& walls) const {
  Skin::Census own{.particles = particles.count(),
                   .wall_queries = particles.count() * std::ssize(walls)};
  for (const PairList::Partition& partition : pairs_.partitions()) {
    own.pairs += std::ssize(partition.pairs);
    own.touching_pairs += partition.touching_count();
  }
  for (const Wall* wall : walls) {
    wall->for_each_near([&](Index) { ++own.near_walls; });
    wall->for_each_contact([&](const WallContact&) { ++own.touching_walls; });
  }
  return ranks::merged(own);
}

void Neighbours::rebuild(Particles& particles, const Setup& setup, double dt, double range,
                         const std::vector<Wall*>& walls) {
  listed_periods_ = setup.box.periods().length;
  double longest_gap = 0;
  const Interval radii = range_of_radii(particles);
  if (radii.least < infinity) {
    check_periods(setup.box, range * radii.greatest);
    longest_gap = 2 * (range - 1) * radii.greatest;
  }
  skin_.choose(census(particles, walls), setup.skin, radii.least);
  const double skin = skin_.width();

  const bool shared = ranks::count() > 1;
  particles.drop_ghosts();
  if (shared) migrate(particles, walls);
  const bool was_discarded = std::exchange(are_discarded_, false);
  const bool sorts = rebuilds_++ % rebuilds_between_sorts == 0 || was_discarded ||
                     particles.disorder() > particles.count() / particles_per_tolerated_misfit;
  const std::span<const Index> new_index =
      sorts ? sort(particles, setup.box) : std::span<const Index>();
  partitions_ = ThreadPartitions(particles.size());
  anchors_.reset(particles.size());
  for_each_index("drop anchors", particles.size(),
                 [&](Index i) { anchors_[i] = {particles.sphere[i].centre, 0}; });

  if (setup.pair_model) {
    if (shared) halo_.build(particles, setup.box, skin + longest_gap);
    pairs_.make_way(search_);
    search_.find(particles, setup.box, skin + longest_gap, setup.exclusions, partitions_);
    pairs_.rebuild(search_, partitions_, particles, new_index);
    if (shared) keep_needed_ghosts(particles);
  }
  for (Wall* wall : walls) wall->rebuild(particles, partitions_, skin, dt, new_index);
  if (shared) balancer_.note_lists({particles, pairs_, walls});
}

}  // namespace scree
