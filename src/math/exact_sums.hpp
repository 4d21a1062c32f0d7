#pragma once

#include "math/exact_sum.hpp"

namespace scree {

/// So many sums, none of which depends on the order of its terms.
template <std::size_t count>
struct ExactSums {
  std::array<ExactSum, count> sums;

  void add(const std::array<double, count>& terms, double weight = 1) {
    for (std::size_t k = 0; k < count; ++k) {
      if (const double term = weight * terms[k]; term != 0) sums[k].add(term);
    }
  }
  constexpr void merge(const ExactSums& other) {
    for (std::size_t k = 0; k < count; ++k) sums[k].merge(other.sums[k]);
  }
  [[nodiscard]] std::array<double, count> values() const {
    std::array<double, count> result{};
    for (std::size_t k = 0; k < count; ++k) result[k] = sums[k].value();
    return result;
  }
};

}  // namespace scree
