#include "shapes/triangle.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

namespace scree {

void check_corners(std::span<const Triangle> triangles) {
  const Bounds allowed = Bounds{{}, {}}.grown(limits::length);
  for (const Triangle& triangle : triangles) {
    for (const Vec3& p : triangle.corners) {
      if (allowed.contains(p)) continue;
      throw Error("the mesh has a corner at ({:g}, {:g}, {:g}), beyond the limit of {:g}", p.x, p.y,
                  p.z, limits::length);
    }
  }
}

}  // namespace scree
