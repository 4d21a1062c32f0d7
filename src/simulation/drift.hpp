#pragma once

#include <vector>

#include "core/range.hpp"
#include "core/record.hpp"
#include "geometry/bounds.hpp"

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
