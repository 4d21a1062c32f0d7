#pragma once

#include <vector>

#include "base/range.hpp"
#include "math/bounds.hpp"
#include "math/record.hpp"

namespace scree {

class Particles;

/// What one share finds as its particles move: how far they have come from their anchors, and which
/// have reached the limits of the box.
struct alignas(64) Drift {
  double furthest_squared = 0;
  std::vector<Index> outside;

  void inspect(const Particles& particles, const Record* anchors, const Bounds& limits,
               Range chunk);
};

}  // namespace scree
