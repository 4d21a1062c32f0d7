#include "shapes/flat_face.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/error.hpp"

namespace scree {

FlatFace::FlatFace(std::vector<Triangle> triangles) : triangles_(std::move(triangles)) {
  // The largest triangle has the most trustworthy normal.
  std::iter_swap(triangles_.begin(), std::ranges::max_element(triangles_, {}, &Triangle::area));
  using Corner = std::array<double, 3>;
  std::map<std::pair<Corner, Corner>, int> edge_uses;
  double area = 0;
  double thickness = 0;
  for (const Triangle& triangle : triangles_) {
    cumulative_area_.push_back(area += triangle.area());
    bounds_.merge(triangle.bounds());
    for (int k = 0; k < 3; ++k) {
      thickness = std::max(thickness, std::abs(height_of(triangle.corners[k])));
      ++edge_uses[std::minmax({std::bit_cast<Corner>(triangle.corners[k]),
                               std::bit_cast<Corner>(triangle.corners[(k + 1) % 3])})];
    }
  }
  if (thickness > 1e-3 * norm(bounds_.size())) {
    throw Error("the face is not flat: a corner lies {:g} off its plane", thickness);
  }
  for (const auto& [edge, uses] : edge_uses) {
    if (uses == 1) {
      rim_.push_back({std::bit_cast<Vec3>(edge.first), std::bit_cast<Vec3>(edge.second)});
    }
  }
}

Vec3 FlatFace::sample(Random& random) const {
  const auto chosen =
      std::ranges::lower_bound(cumulative_area_, random.uniform() * cumulative_area_.back());
  const auto& [a, b, c] = triangles_[chosen - cumulative_area_.begin()].corners;
  const double outward = std::sqrt(random.uniform());
  return a + outward * ((b - a) + random.uniform() * (c - b));
}

double FlatFace::distance_to_rim(const Vec3& point, const Bounds& counted) const {
  double least = infinity;
  for (const auto& [a, b] : rim_) {
    Bounds edge{a, a};
    edge.include(b);
    if (edge.clipped(counted).empty()) continue;
    least = std::min(least, norm_squared(point - nearest_on_segment(a, b, point)));
  }
  return std::sqrt(least);
}

std::vector<Triangle> polygon_face(const Vec3& centre, const Vec3& first, const Vec3& second,
                                   int corners) {
  const auto corner = [&](int k) {
    const double angle = 2 * pi * (k % corners) / corners;
    return centre + std::cos(angle) * first + std::sin(angle) * second;
  };
  std::vector<Triangle> triangles(corners);
  for (int k = 0; k < corners; ++k) triangles[k] = {{centre, corner(k), corner(k + 1)}};
  return triangles;
}

}  // namespace scree
