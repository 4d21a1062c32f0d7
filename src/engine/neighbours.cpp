#include "engine/neighbours.hpp"

#include "engine/motion_check.hpp"
#include "exec/rows.hpp"
#include "parallel/ranks.hpp"
#include "particles/migration.hpp"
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

void Neighbours::migrate(Particles& particles, const std::vector<Wall*>& walls) {
  Migration migration(particles, balancer_.review({particles, list_, walls}));
  history_.pack(migration);
  for (const Wall* wall : walls) wall->pack(migration);
  migration.complete();
  history_.unpack(migration);
  for (Wall* wall : walls) wall->unpack(migration);
}

void Neighbours::update_ghosts(Particles& particles) {
  halo_.pack(particles);
  halo_.exchange(particles);
  particles.executor().wait();
}

Skin::Census Neighbours::census(const Particles& particles, const std::vector<Wall*>& walls) const {
  Skin::Census own{.particles = particles.count(),
                   .wall_queries = particles.count() * std::ssize(walls),
                   .pairs = list_.size(),
                   .touching_pairs = history_.touching_count(particles.executor())};
  for (const Wall* wall : walls) {
    own.near_walls += wall->near_count();
    own.touching_walls += wall->contact_count();
  }
  return ranks::merged(own);
}

void Neighbours::rebuild(Particles& particles, const Setup& setup, const Box& box, double dt,
                         double range, const std::vector<Wall*>& walls) {
  const Executor& exec = particles.executor();
  listed_periods_ = box.periods().length;
  double longest_gap = 0;
  const Interval radii = range_of_radii(particles);
  if (radii.least < infinity) {
    check_periods(box, range * radii.greatest);
    longest_gap = 2 * (range - 1) * radii.greatest;
  }
  skin_[0].choose(census(particles, walls), setup.skin, radii.least);
  const double skin = skin_.value().width();

  history_.carry(particles);
  for (Wall* wall : walls) wall->carry(exec);
  const bool shared = ranks::count() > 1;
  particles.drop_ghosts();
  if (shared) migrate(particles, walls);
  const Mirrored<Index>* new_index = nullptr;
  if (rebuilds_++ % rebuilds_between_sorts == 0 ||
      particles.disorder() > particles.count() / particles_per_tolerated_misfit) {
    list_.spatial_order(particles, box, skin, order_);
    invert_order(exec, order_, particles.size(), new_index_);
    particles.reorder(order_);
    new_index = &new_index_;
  }
  if (particles.has_clumps()) std::ignore = particles.clumps();
  partitions_ = exec.partitions_of(particles.size());
  while (reductions_.count() < partitions_.count()) reductions_.append(std::array{StepReduction{}});
  note_positions(particles, built_positions_);

  std::int64_t pair_ends = 0;
  if (setup.pair_model) {
    if (shared) halo_.build(particles, box, skin + longest_gap);
    list_.rebuild(particles, box, skin + longest_gap, setup.exclusions, partitions_);
    if (shared) {
      Mirrored<Index> needed("needed ghosts");
      pair_ends = list_.mark_ghosts(particles, needed);
      halo_.keep_only(particles, needed.span());
    }
  } else {
    list_.clear();
    halo_ = {};
  }
  history_.attach(particles, new_index);
  for (Wall* wall : walls) wall->rebuild(particles, partitions_, skin, dt, new_index);
  if (shared) balancer_.note_lists({particles, list_, walls}, pair_ends);
}

}  // namespace scree
