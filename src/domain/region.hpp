#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "math/bounds.hpp"
#include "math/random.hpp"

namespace scree {

/// A part of space, its surface included. Regions are values, and combine freely.
class Region {
 public:
  /// The distance to the surface, or less than that; negative outside.
  using Depth = std::function<double(const Vec3&)>;

  Region(Depth depth, const Bounds& bounds) : depth_(std::move(depth)), bounds_(bounds) {}

  static Region block(const Bounds& bounds);
  static Region sphere(const Vec3& centre, double radius);
  /// The side of a plane that `normal` points to.
  static Region half_space(const Vec3& point, const Vec3& normal);
  /// A cut cone, or a cylinder if the radii are equal, on a line along `axis` through `centre`.
  struct Cone {
    int axis;
    Vec3 centre;
    double low, high;
    double low_radius, high_radius;
  };
  static Region cone(const Cone& shape);
  /// A cylinder's sector, from an angle on. Angles count from the axis that follows the cylinder's.
  static Region wedge(const Cone& cylinder, double first_angle, double angle);
  /// A parallelepiped, from a corner and three edges that form a right-handed set.
  static Region prism(const Vec3& corner, const std::array<Vec3, 3>& edges);
  static Region union_of(std::vector<Region> members);
  static Region intersection_of(std::vector<Region> members);
  [[nodiscard]] Region outside() const;

  /// Whether a sphere of radius `margin` around `point` lies inside.
  [[nodiscard]] bool contains(const Vec3& point, double margin = 0) const {
    return depth_(point) >= margin;
  }

  [[nodiscard]] double depth(const Vec3& point) const { return depth_(point); }
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

  /// A random point of `limits` that is `margin` inside, or nothing if a thousand draws find none.
  [[nodiscard]] std::optional<Vec3> sample(Random& random, const Bounds& limits,
                                           double margin = 0) const;

  /// The volume that lies within `limits`, from evenly spread sample points. Exact for a block.
  [[nodiscard]] double volume(const Bounds& limits, int samples = 200'000) const;

 private:
  Depth depth_;
  Bounds bounds_;
};

}  // namespace scree
