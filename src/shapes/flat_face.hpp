#pragma once

#include <array>
#include <vector>

#include "math/random.hpp"
#include "shapes/triangle.hpp"

namespace scree {

/// Triangles in one plane, to draw points from.
class FlatFace {
 public:
  /// Throws if they are not in one plane.
  explicit FlatFace(std::vector<Triangle> triangles);

  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }
  [[nodiscard]] Vec3 normal() const { return triangles_[0].normal(); }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }
  [[nodiscard]] double height_of(const Vec3& point) const {
    return dot(point - triangles_[0].corners[0], normal());
  }

  /// Uniform over the area.
  [[nodiscard]] Vec3 sample(Random& random) const;
  /// An edge that lies beyond a side of `counted` is not part of the rim.
  [[nodiscard]] double distance_to_rim(const Vec3& point,
                                       const Bounds& counted = Bounds::everything()) const;

 private:
  std::vector<Triangle> triangles_;
  std::vector<double> cumulative_area_;
  std::vector<std::array<Vec3, 2>> rim_;
  Bounds bounds_;
};

/// A regular polygon, with its first corner at `centre + first`, and `second` a quarter turn on.
std::vector<Triangle> polygon_face(const Vec3& centre, const Vec3& first, const Vec3& second,
                                   int corners);

}  // namespace scree
