#include "engine/balancer.hpp"

#include "neighbours/neighbour_list.hpp"
#include "walls/wall.hpp"

namespace scree {
namespace {

// Relative costs in a step.
constexpr std::int64_t per_particle = 4;
constexpr std::int64_t per_pair_end = 1;
constexpr std::int64_t per_particle_near_wall = 8;

constexpr double slack = 1.05;
/// Of the tolerance beyond the slack, this much is left after each rebuild.
constexpr double tolerance_kept = 0.97;
/// Newcomers may all be bound for one rank, so more than this share of a rank's mean forces a cut.
constexpr double most_newcomers = 0.25;

struct Census {
  std::int64_t most_work = 0;
  std::int64_t work = 0;
  std::int64_t particles = 0;
  std::int64_t newcomers = 0;
  void merge(const Census& other) {
    most_work = std::max(most_work, other.most_work);
    work += other.work;
    particles += other.particles;
    newcomers += other.newcomers;
  }
};

std::vector<Decomposition::Item> weigh(const Balancer::Workload& workload) {
  const Particles& particles = workload.particles;
  std::vector<Decomposition::Item> items(particles.size());
  for (Index i = 0; i < particles.size(); ++i)
    items[i] = {particles.sphere[i].centre, per_particle};
  workload.pairs.for_each_end([&](Index i) { items[i].weight += per_pair_end; });
  for (const Wall* wall : workload.walls) {
    wall->for_each_near([&](Index i) { items[i].weight += per_particle_near_wall; });
  }
  for (Index i = 0; i < particles.size(); ++i) {
    if (!particles.in(i, all_particles)) items[i].weight = 0;
  }
  std::erase_if(items, [](const Decomposition::Item& item) { return item.weight == 0; });
  return items;
}

}  // namespace

const Decomposition& Balancer::review(const Workload& workload) {
  const Particles& particles = workload.particles;
  const Census census =
      ranks::merged(Census{work_, work_, particles.count(), particles.size() - listed_particles_});
  const double imbalance = static_cast<double>(census.most_work * ranks::count()) /
                           static_cast<double>(std::max<std::int64_t>(1, census.work));
  const bool flooded = static_cast<double>(census.newcomers * ranks::count()) >
                       most_newcomers * static_cast<double>(census.particles);
  tolerated_ = did_its_best_ ? slack * imbalance
                             : slack + tolerance_kept * std::max(0.0, tolerated_ - slack);
  did_its_best_ = imbalance > tolerated_ && !flooded;
  if (did_its_best_ || flooded) decomposition_.balance(weigh(workload));
  return decomposition_;
}

void Balancer::note_lists(const Workload& workload, std::int64_t pair_ends) {
  listed_particles_ = workload.particles.size();
  work_ = per_particle * workload.particles.count();
  work_ += per_pair_end * pair_ends;
  for (const Wall* wall : workload.walls) work_ += per_particle_near_wall * wall->near_count();
}

}  // namespace scree
