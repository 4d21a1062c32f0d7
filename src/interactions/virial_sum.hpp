#pragma once

#include <array>

#include "math/exact_sum.hpp"

namespace scree {

/// Stress times volume: xx, yy, zz, xy, xz, yz.
struct VirialSum {
  std::array<ExactSum, 6> components;

  void merge(const VirialSum& other) {
    for (std::size_t k = 0; k < components.size(); ++k) components[k].merge(other.components[k]);
  }
};

}  // namespace scree
