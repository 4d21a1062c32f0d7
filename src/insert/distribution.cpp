#include "insert/distribution.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/error.hpp"

namespace scree {

Mixture::Mixture(std::vector<Kind> kinds, bool weights_are_masses) : kinds_(std::move(kinds)) {
  std::erase_if(kinds_, [](const Kind& kind) { return kind.weight == 0; });
  if (kinds_.empty()) throw Error("at least one template needs a weight above zero");
  double sum = 0;
  for (Kind& kind : kinds_) {
    if (weights_are_masses) kind.weight /= kind.particle.mass();
    sum += kind.weight;
  }
  for (Kind& kind : kinds_) kind.weight /= sum;
  std::ranges::stable_sort(kinds_, std::greater(), [](const Kind& k) { return k.particle.radius; });
}

double Mixture::mean_mass() const {
  double mean = 0;
  for (const Kind& kind : kinds_) mean += kind.weight * kind.particle.mass();
  return mean;
}

double Mixture::mean_volume() const {
  double mean = 0;
  for (const Kind& kind : kinds_) mean += kind.weight * sphere_volume(kind.particle.radius);
  return mean;
}

std::vector<std::int64_t> Mixture::split(std::int64_t total, bool exact, Random random) const {
  std::vector<std::int64_t> counts;
  // Rounding the running total with one offset keeps the sum exact and each count unbiased.
  const double offset = random.uniform();
  double running = 0;
  std::int64_t given = 0;
  for (const Kind& kind : kinds_) {
    const double expected = static_cast<double>(total) * kind.weight;
    running += expected;
    const std::int64_t so_far = &kind == &kinds_.back()
                                    ? total
                                    : std::min(total, static_cast<std::int64_t>(running + offset));
    counts.push_back(exact ? so_far - given : random.round(expected));
    given = so_far;
  }
  return counts;
}

}  // namespace scree
