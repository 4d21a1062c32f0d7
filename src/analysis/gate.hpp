#pragma once

#include <optional>
#include <vector>

#include "shapes/triangle_tree.hpp"

namespace scree {

/// A surface that points cross, with an inner and an outer side.
class Gate {
 public:
  struct Outside {
    /// A vector that points there, or a point there.
    Vec3 hint{};
    bool is_a_point = false;
    bool reversed = false;
  };

  Gate(std::vector<Triangle> triangles, const Outside& outside);

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return tree_.triangles(); }
  /// 1 if a move that ended at `point` went out through it, -1 if it came in, and otherwise 0.
  [[nodiscard]] int crossing(const Vec3& point, const Vec3& move) const {
    return std::abs(dot(point - slab_origin_, slab_normal_)) >
                   slab_half_width_ + std::abs(dot(move, slab_normal_))
               ? 0
               : search(point, move);
  }

 private:
  [[nodiscard]] Vec3 outwards(const Triangle& triangle) const;
  [[nodiscard]] int search(const Vec3& point, const Vec3& move) const;

  TriangleTree tree_;
  Outside outside_;
  /// A slab that holds it, which is thin if it is flat.
  Vec3 slab_origin_{};
  Vec3 slab_normal_{};
  double slab_half_width_ = 0;
};

}  // namespace scree
