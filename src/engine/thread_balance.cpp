#include "engine/thread_balance.hpp"

#include <cmath>

namespace scree {
namespace {

// Relative costs, about nanoseconds.
constexpr double cost_per_particle = 9;
constexpr double cost_per_pair = 3;
constexpr double cost_per_contact = 16;
constexpr double cost_per_particle_near_wall = 15;
constexpr double cost_per_wall_contact = 50;

double total_cost(std::span<const ThreadWork> threads) {
  double total = 0;
  for (const ThreadWork& work : threads) total += work.cost();
  return total;
}

}  // namespace

double ThreadWork::cost() const {
  return cost_per_particle * particles.size() + cost_per_pair * static_cast<double>(pairs) +
         cost_per_contact * static_cast<double>(touching_pairs) +
         cost_per_particle_near_wall * static_cast<double>(near_walls) +
         cost_per_wall_contact * static_cast<double>(touching_walls);
}

double imbalance(std::span<const ThreadWork> threads) {
  double greatest = 0;
  for (const ThreadWork& work : threads) greatest = std::max(greatest, work.cost());
  return greatest > 0 ? greatest * static_cast<double>(threads.size()) / total_cost(threads) : 1;
}

std::vector<Index> balanced_starts(std::span<const ThreadWork> earlier, Index particles,
                                   int count) {
  std::vector<Index> starts(count + 1, particles);
  starts[0] = 0;
  const double total = total_cost(earlier);
  auto within = earlier.begin();
  double before = 0;
  for (int k = 1; k < count; ++k) {
    double share = 1.0 * k / count;
    if (total > 0) {
      for (; before + within->cost() <= share * total; ++within) before += within->cost();
      const Range range = within->particles;
      share = (range.begin + range.size() * (share * total - before) / within->cost()) /
              earlier.back().particles.end;
    }
    // No partition may be empty.
    starts[k] = std::clamp(static_cast<Index>(std::lround(share * particles)), starts[k - 1] + 1,
                           particles - (count - k));
  }
  return starts;
}

}  // namespace scree
