#pragma once

#include <span>

#include "math/pose.hpp"
#include "shapes/triangle.hpp"

namespace scree {

/// The limits within which the centres of a mesh's triangles have to stay.
struct Fence {
  Bounds limits = Bounds::everything();
  /// In the mesh's own frame.
  Bounds centres;

  /// Null if there is none.
  [[nodiscard]] SCREE_PORTABLE const Triangle* find_outside(std::span<const Triangle> triangles,
                                                            const Pose& pose) const {
    bool surely_inside = true;
    for (unsigned k = 0; k < 8; ++k) {
      surely_inside = surely_inside && limits.contains(pose.to_lab(centres.corner(k)));
    }
    if (surely_inside) return nullptr;
    for (const Triangle& triangle : triangles) {
      if (!limits.contains(pose.to_lab(triangle.centre()))) return &triangle;
    }
    return nullptr;
  }
};

}  // namespace scree
