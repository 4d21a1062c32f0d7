#include "shapes/similarity.hpp"

#include <algorithm>
#include <cmath>

namespace scree {
namespace {

/// Of every corner: its distances from those of `base`, and its height above it.
std::vector<double> coordinates(const std::vector<Triangle>& triangles, const Triangle& base) {
  const auto& [a, b, c] = base.corners;
  const Vec3 up = unit_or_zero(cross(b - a, c - a));
  std::vector<double> all;
  for (const Triangle& triangle : triangles) {
    for (const Vec3& p : triangle.corners) {
      all.insert(all.end(), {norm(p - a), norm(p - b), norm(p - c), dot(p - a, up)});
    }
  }
  const double longest = std::ranges::max(all);
  for (double& length : all) length /= longest;
  return all;
}

}  // namespace

bool are_similar(const std::vector<Triangle>& one, const std::vector<Triangle>& other) {
  if (one.size() != other.size()) return false;
  const auto largest = std::ranges::max_element(one, {}, &Triangle::area) - one.begin();
  const std::vector<double> first = coordinates(one, one[largest]);
  const std::vector<double> second = coordinates(other, other[largest]);
  for (std::size_t k = 0; k < first.size(); ++k) {
    // Rounding tilts the base, so heights are the less certain.
    if (!(std::abs(first[k] - second[k]) < (k % 4 == 3 ? 1e-2 : 1e-4))) return false;
  }
  return true;
}

}  // namespace scree
