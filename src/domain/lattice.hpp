#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include "math/bounds.hpp"

namespace scree {

/// Points that repeat in space.
struct Lattice {
  /// The edges of the unit cell.
  std::array<Vec3, 3> edges{unit_along(0), unit_along(1), unit_along(2)};
  /// The points of one cell, in fractions of its edges.
  std::vector<Vec3> basis;
  Vec3 origin{};
  /// What a distance in lattice units is multiplied by.
  Vec3 spacing{1, 1, 1};

  /// Such as "fcc", with a cell of unit size. Any other name gives no basis.
  static Lattice named(std::string_view style);

  [[nodiscard]] double cell_volume() const { return dot(edges[0], cross(edges[1], edges[2])); }
  /// The size of the smallest upright box around a cell.
  [[nodiscard]] Vec3 cell_extent() const;
  /// Calls `visit(point, place in the basis)` for all points in `bounds`, and some around them.
  /// The first edge runs fastest.
  void for_each_point(const Bounds& bounds,
                      const std::function<void(const Vec3&, std::size_t)>& visit) const;
};

}  // namespace scree
