#include "analysis/gate.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace scree {

Gate::Gate(std::vector<Triangle> triangles, const Outside& outside)
    : tree_(std::move(triangles)), outside_(outside) {
  const Triangle& largest = *std::ranges::max_element(tree_.triangles(), {}, &Triangle::area);
  slab_origin_ = largest.centre();
  slab_normal_ = outwards(largest);
  if (slab_normal_ == Vec3{}) throw Error("this does not say which side of the face is outside");
  for (const Triangle& triangle : tree_.triangles()) {
    for (const Vec3& corner : triangle.corners) {
      slab_half_width_ =
          std::max(slab_half_width_, std::abs(dot(corner - slab_origin_, slab_normal_)));
    }
  }
  slab_half_width_ += 1e-9 * norm(tree_.bounds().size());
}

Vec3 Gate::outwards(const Triangle& triangle) const {
  const Vec3 towards = outside_.is_a_point ? outside_.hint - triangle.centre() : outside_.hint;
  const double along = dot(towards, triangle.normal());
  if (std::abs(along) <= 1e-9 * norm(towards)) return {};
  return (along < 0) != outside_.reversed ? -triangle.normal() : triangle.normal();
}

int Gate::search(const Vec3& point, const Vec3& move) const {
  std::vector<Index> near;
  tree_.find_near(point, 1.01 * norm(move), near);
  for (const Index t : near) {
    const Triangle& triangle = triangles()[t];
    const Vec3 normal = outwards(triangle);
    const double height = dot(point - triangle.corners[0], normal);
    const double rise = dot(move, normal);
    if ((height > 0) == (height > rise)) continue;
    const Vec3 weights = triangle.weights(point - (height / rise) * move);
    if (std::min({weights.x, weights.y, weights.z}) > -1e-12) return height > 0 ? 1 : -1;
  }
  return 0;
}

}  // namespace scree
