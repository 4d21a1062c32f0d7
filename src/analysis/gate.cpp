#include "analysis/gate.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace scree {

Gate::Gate(std::vector<Triangle> triangles, const Outside& outside)
    : tree_(std::move(triangles)), outline_{.outside = outside} {
  const Triangle& largest = *std::ranges::max_element(tree_.triangles(), {}, &Triangle::area);
  outline_.slab_origin = largest.centre();
  outline_.slab_normal = outline_.outwards(largest);
  if (outline_.slab_normal == Vec3{}) {
    throw Error(
        "the given direction or point does not determine which side of the face is outside; it "
        "must not lie in the plane of the face");
  }
  for (const Triangle& triangle : tree_.triangles()) {
    for (const Vec3& corner : triangle.corners) {
      outline_.slab_half_width =
          std::max(outline_.slab_half_width,
                   std::abs(dot(corner - outline_.slab_origin, outline_.slab_normal)));
    }
  }
  outline_.slab_half_width += 1e-9 * norm(tree_.bounds().size());
}

}  // namespace scree
