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

  /// The same in a kernel.
  struct View {
    TriangleTreeView tree;
    Outside outside;
    /// A slab that holds it, which is thin if it is flat.
    Vec3 slab_origin{};
    Vec3 slab_normal{};
    double slab_half_width = 0;

    /// Zero if the hint does not tell.
    [[nodiscard]] SCREE_PORTABLE Vec3 outwards(const Triangle& triangle) const {
      const Vec3 towards = outside.is_a_point ? outside.hint - triangle.centre() : outside.hint;
      const double along = dot(towards, triangle.normal());
      if (std::abs(along) <= 1e-9 * norm(towards)) return {};
      return (along < 0) != outside.reversed ? -triangle.normal() : triangle.normal();
    }

    /// 1 if a move that ended at `point` went out through it, -1 if it came in, and otherwise 0.
    [[nodiscard]] SCREE_PORTABLE int crossing(const Vec3& point, const Vec3& move) const {
      if (std::abs(dot(point - slab_origin, slab_normal)) >
          slab_half_width + std::abs(dot(move, slab_normal))) {
        return 0;
      }
      // Of several triangles, the first counts.
      Index first = std::numeric_limits<Index>::max();
      int way = 0;
      const double reach = 1.01 * norm(move);
      tree.walk(point, reach * reach, [&](Index t) {
        const Triangle& triangle = tree.triangles[t];
        const Vec3 normal = outwards(triangle);
        const double height = dot(point - triangle.corners[0], normal);
        const double rise = dot(move, normal);
        if (t > first || (height > 0) == (height > rise)) return;
        const Vec3 weights = triangle.weights(point - (height / rise) * move);
        if (std::min(std::min(weights.x, weights.y), weights.z) > -1e-12) {
          first = t;
          way = height > 0 ? 1 : -1;
        }
      });
      return way;
    }
  };

  [[nodiscard]] View on(const Executor& exec) const {
    View view = outline_;
    view.tree = tree_.on(exec);
    return view;
  }

 private:
  TriangleTree tree_;
  View outline_;
};

}  // namespace scree
