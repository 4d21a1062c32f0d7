#pragma once

#include <array>

#include "math/pose.hpp"
#include "math/vec3.hpp"

namespace scree {

/// A symmetric tensor, such as a moment of inertia.
struct SymmetricMatrix {
  std::array<Vec3, 3> rows{};

  /// From the entries xx, yy, zz and xy, xz, yz.
  static constexpr SymmetricMatrix of(const Vec3& diagonal, const Vec3& products) {
    const auto [xy, xz, yz] = products;
    return {{{{diagonal.x, xy, xz}, {xy, diagonal.y, yz}, {xz, yz, diagonal.z}}}};
  }

  constexpr Vec3 operator*(const Vec3& v) const {
    return {dot(rows[0], v), dot(rows[1], v), dot(rows[2], v)};
  }
  [[nodiscard]] constexpr double determinant() const {
    return dot(rows[0], cross(rows[1], rows[2]));
  }
  [[nodiscard]] bool is_positive_definite() const {
    return rows[0].x > 0 && rows[0].x * rows[1].y > rows[0].y * rows[0].y && determinant() > 0;
  }

  /// From their mean and their spread. It is the greatest if the two least are equal.
  [[nodiscard]] double bound_on_eigenvalues() const {
    const Vec3 diagonal{rows[0].x, rows[1].y, rows[2].z};
    const Vec3 products{rows[0].y, rows[0].z, rows[1].z};
    const double mean = (diagonal.x + diagonal.y + diagonal.z) / 3;
    const double spread =
        norm_squared(diagonal - Vec3{mean, mean, mean}) + 2 * norm_squared(products);
    return mean + std::sqrt(2.0 / 3.0 * spread);
  }

  /// The vector that this matrix turns into `b`, by Cramer's rule.
  [[nodiscard]] constexpr Vec3 solve(const Vec3& b) const {
    return Vec3{dot(b, cross(rows[1], rows[2])), dot(rows[0], cross(b, rows[2])),
                dot(rows[0], cross(rows[1], b))} /
           determinant();
  }

  /// Adds the moment of inertia of a point mass.
  void add_mass_at(const Vec3& point, double mass) {
    for (int k = 0; k < 3; ++k) {
      rows[k] += mass * (norm_squared(point) * unit_along(k) - point[k] * point);
    }
  }

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.rows);
  }
};

}  // namespace scree
