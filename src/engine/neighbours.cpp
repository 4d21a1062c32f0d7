#include "engine/neighbours.hpp"

#include "base/limits.hpp"
#include "engine/motion_check.hpp"
#include "exec/lean.hpp"
#include "exec/rows.hpp"
#include "parallel/ranks.hpp"
#include "particles/migration.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

/// Particles move less than a skin between rebuilds, so an order stays good for several.
constexpr int rebuilds_between_sorts = 16;
constexpr Index particles_per_tolerated_misfit = 32;
constexpr double tolerated_imbalance = 1.05;

Skin::Census census_of(std::span<const ThreadWork> threads, const Particles& particles,
                       std::int64_t walls) {
  Skin::Census own{.particles = particles.count(),
                   .wall_queries = particles.count() * walls,
                   .gpus = particles.executor().is_device() && has_gpu() ? 1 : 0};
  for (const ThreadWork& work : threads) {
    own.merge({0, 0, work.pairs, work.touching_pairs, work.near_walls, work.touching_walls});
  }
  if (particles.has_shapes()) own.shaped_pairs = own.pairs;
  return ranks::merged(own);
}

void check_periods(const Cell& cell, double reach) {
  for (int axis = 0; axis < cell.dimension; ++axis) {
    const double period = cell.bounds.size()[axis];
    if (!cell.periodic(axis) || period > reach) continue;
    throw Error(
        "the periodic box is {:g} long in {}, but must be longer than the particle diameter of "
        "{:g}",
        period, "xyz"[axis], reach);
  }
}

/// A distance in the wrong units would bond every particle to every other.
void check_bond_gap(double gap, const Interval& radii) {
  if (gap <= limits::bond_gap * radii.greatest) return;
  throw Error(
      "bonds are to be made across gaps of up to {:g}, but the limit is {:g} times the largest "
      "radius, which is {:g}; for longer bonds, use a template or a data file",
      gap, limits::bond_gap, radii.greatest);
}

/// Whether a pair could touch through two of its images at once.
bool is_thin(const Cell& cell, double reach) { return cell.shortest_period() < 2 * reach; }

double change_of_tilts(const Cell& before, const Cell& after) {
  double sum = 0;
  for (int k = 0; k < 3; ++k) sum += std::abs(after.tilt[k] - before.tilt[k]);
  return sum;
}

}  // namespace

void check_radii_for_mixed_precision(const Interval& radii) {
  if (radii.least >= limits::least_radius_in_single &&
      radii.greatest <= limits::greatest_radius_in_single)
    return;
  throw Error(
      "the radii are from {:g} to {:g}, but the limits in mixed precision are {:g} and {:g}; use "
      "double precision, or other units",
      radii.least, radii.greatest, limits::least_radius_in_single,
      limits::greatest_radius_in_single);
}

double Neighbours::slippage(const Cell& cell) const {
  if (cell.edges() == listed_cell_.edges()) return 0;
  if (is_thin(cell, reach_) != history_.has_branches() || cell.shortest_period() <= reach_) {
    return infinity;
  }
  // The tilts add turns along earlier axes to those through a later face.
  double turns = 1;
  for (int k = 0; k < 3; ++k) turns += std::abs(cell.tilt[k]) / cell.bounds.size()[Tilt::along(k)];
  return 3 * (turns * norm(cell.periods().length - listed_cell_.periods().length) +
              turns * change_of_tilts(listed_cell_, cell));
}

double Neighbours::shrinkage(const Cell& cell) const {
  const Bounds& listed = listed_cell_.bounds;
  return norm(cell.bounds.low - listed.low) + norm(cell.bounds.high - listed.high) +
         change_of_tilts(listed_cell_, cell);
}

void Neighbours::migrate(Particles& particles, const std::vector<Wall*>& walls) {
  Migration migration(particles, balancer_.review({particles, list_, walls}));
  history_.pack(migration);
  if (bonds_.are_used()) bonds_.pack(migration);
  for (const Wall* wall : walls) wall->pack(migration);
  migration.complete();
  history_.unpack(migration);
  if (bonds_.are_used()) bonds_.unpack(migration);
  for (Wall* wall : walls) wall->unpack(migration);
}

void Neighbours::update_ghosts(Particles& particles) {
  halo_.pack(particles);
  halo_.send(particles);
  halo_.receive(particles);
  particles.executor().wait();
}

std::vector<ThreadWork> Neighbours::work(const Particles& particles,
                                         const std::vector<Wall*>& walls) const {
  std::vector<ThreadWork> threads(listed_partitions_.size());
  for_each_partition("count work", static_cast<int>(threads.size()), [&](int k) {
    ThreadWork own{listed_partitions_[k]};
    if (k < std::ssize(list_.partitions())) own.pairs = list_.partitions()[k].pairs.count();
    if (k < history_.partition_count())
      own.touching_pairs = history_.touching_count(particles.executor(), k);
    for (const Wall* wall : walls) {
      if (k >= std::ssize(wall->partitions())) continue;
      own.near_walls += wall->partitions()[k].near.count();
      own.touching_walls += wall->partitions()[k].counts.value().contacts;
    }
    threads[k] = own;
  });
  return threads;
}

bool Neighbours::is_unbalanced(const Particles& particles, const std::vector<Wall*>& walls) const {
  return listed_partitions_.size() > 1 && imbalance(work(particles, walls)) > tolerated_imbalance;
}

std::int64_t Neighbours::list_pairs(Particles& particles, const Setup& setup, double margin,
                                    double elapsed, const Mirrored<Index>* new_index) {
  const bool has_ghosts = ranks::count() > 1 && (setup.pair_model || bonds_.are_used());
  ranks::PerRank<Index> bonded;
  if (bonds_.are_used()) bonded = bonds_.join_halves(particles, new_index);
  if (has_ghosts) {
    halo_.build(particles, listed_cell_, margin, bonded);
  } else {
    halo_ = {};
  }
  if (setup.pair_model) {
    list_.rebuild(particles, listed_cell_, margin, setup.all_exclusions(), particles.partitions(),
                  history_.has_branches());
  } else {
    list_.clear();
  }
  if (bonds_.are_used()) bonds_.attach(particles, listed_cell_, elapsed);
  std::int64_t pair_ends = 0;
  if (has_ghosts) {
    Mirrored<Index> needed("needed ghosts");
    pair_ends = list_.mark_ghosts(particles, needed);
    bonds_.mark_ghosts(needed);
    halo_.keep_only(particles, needed.span());
  }
  if (bonds_.are_used()) bonds_.hide_contacts(particles, list_, history_.has_branches());
  return pair_ends;
}

void Neighbours::rebuild(Particles& particles, const Setup& setup, const Cell& cell,
                         const Needs& needs, const std::vector<Wall*>& walls) {
  const Executor& exec = particles.executor();
  listed_cell_ = cell;
  reach_ = 0;
  double longest_gap = 0;
  double bond_gap = 0;
  const Interval radii = range_of_radii(particles);
  if (radii.least < infinity) {
    if (setup.precision_for(particles) == Precision::mixed) check_radii_for_mixed_precision(radii);
    reach_ = 2 * needs.range * radii.greatest;
    if (particles.has_shapes()) reach_ += 2 * (greatest_outer_radius(particles) - radii.greatest);
    check_periods(cell, reach_);
    bond_gap = needs.bond_gap(radii.least);
    check_bond_gap(bond_gap, radii);
    longest_gap = std::max(2 * (needs.range - 1) * radii.greatest, bond_gap);
  }
  const std::vector<ThreadWork> threads = work(particles, walls);
  skin_[0].choose(census_of(threads, particles, std::ssize(walls)), setup.skin, radii.least);
  const double skin = skin_.value().width();

  if (is_lean(exec, particles.size())) trim_heap();
  history_.keep_branches(is_thin(cell, reach_), particles);
  history_.carry(particles);
  bonds_.carry(particles);
  for (Wall* wall : walls) wall->carry(exec);
  const bool shared = ranks::count() > 1;
  particles.drop_ghosts();
  if (shared) migrate(particles, walls);
  const Mirrored<Index>* new_index = nullptr;
  const bool sorts = rebuilds_++ % rebuilds_between_sorts == 0 ||
                     particles.disorder() > particles.count() / particles_per_tolerated_misfit;
  const Index places = sorts ? particles.count() : particles.size();
  particles.set_partitions(balanced_starts(threads, places, exec.partitions_of(places).count()));
  if (sorts) {
    list_.spatial_order(particles, cell, skin, order_);
    invert_order(exec, order_, particles.size(), new_index_);
    particles.reorder(order_);
    new_index = &new_index_;
    if (is_lean(exec, particles.size())) release(order_);
  }
  if (particles.has_bodies()) std::ignore = particles.bodies();
  const ThreadPartitions partitions = particles.partitions();
  listed_partitions_.resize(partitions.count());
  for (int k = 0; k < partitions.count(); ++k) listed_partitions_[k] = partitions[k];
  while (reductions_.count() < partitions.count()) reductions_.append(std::array{StepReduction{}});
  note_positions(particles, cell, built_positions_);
  forget_motion(exec.host_unless(!shared), reductions_);

  const std::int64_t pair_ends =
      list_pairs(particles, setup, skin + longest_gap, needs.elapsed, new_index);
  history_.attach(particles, new_index);
  for (Wall* wall : walls) {
    wall->rebuild(particles, partitions, skin + (wall->bonds().rule() ? bond_gap : 0), needs.dt,
                  new_index);
  }
  if (is_lean(exec, particles.size())) release(new_index_);
  if (shared) balancer_.note_lists({particles, list_, walls}, pair_ends);
}

}  // namespace scree
