#pragma once

#include <cmath>
#include <cstdint>

#include "base/portable.hpp"

namespace scree {

/// The whole number below `value`, within bounds that default to the widest that can be added.
/// A plain cast of a huge value, or of one that is not a number, would be undefined.
SCREE_PORTABLE std::int64_t floor_within(double value, double least = -0x1p61,
                                         double most = 0x1p61) {
  const double above_least = value > least ? value : least;
  return static_cast<std::int64_t>(std::floor(above_least < most ? above_least : most));
}

/// The nearest whole number, within those widest bounds.
inline std::int64_t round_within(double value) { return floor_within(std::round(value)); }

}  // namespace scree
