#pragma once

#include <vector>

#include "shapes/triangle.hpp"

namespace scree {

/// The parallelogram `corner + s a + t b` as `cells` by `cells` pairs of triangles.
inline std::vector<Triangle> sheet(const Vec3& corner, const Vec3& a, const Vec3& b,
                                   int cells = 1) {
  std::vector<Triangle> triangles;
  const auto at = [&](int i, int j) {
    return corner + (1.0 * i / cells) * a + (1.0 * j / cells) * b;
  };
  for (int i = 0; i < cells; ++i) {
    for (int j = 0; j < cells; ++j) {
      triangles.push_back({{at(i, j), at(i + 1, j), at(i + 1, j + 1)}});
      triangles.push_back({{at(i, j), at(i + 1, j + 1), at(i, j + 1)}});
    }
  }
  return triangles;
}

/// A square around the origin in the plane z = 0.
inline std::vector<Triangle> square(double half_width, int cells = 1) {
  return sheet({-half_width, -half_width, 0}, {2 * half_width, 0, 0}, {0, 2 * half_width, 0},
               cells);
}

inline std::vector<Triangle> operator+(std::vector<Triangle> some,
                                       const std::vector<Triangle>& more) {
  some.insert(some.end(), more.begin(), more.end());
  return some;
}

}  // namespace scree
