#include "walls/primitive.hpp"

namespace scree {

Vec3 PrimitiveSurface::from_axis(const Vec3& point) const {
  return across(point - shape_.origin, unit_along(shape_.axis));
}

double PrimitiveSurface::height(const Vec3& point) const {
  if (shape_.cylinder_radius) return norm(from_axis(point)) - *shape_.cylinder_radius;
  return point[shape_.axis] - shape_.origin[shape_.axis];
}

void PrimitiveSurface::find_near(const Vec3& point, double reach,
                                 std::vector<Index>& pieces) const {
  if (std::abs(height(point)) <= reach) pieces.push_back(0);
}

void PrimitiveSurface::touch(const Probe& probe, std::span<const Index> /*pieces*/,
                             std::vector<Touch>& touches) const {
  for (const Vec3& centre : probe.centres) {
    const double above = height(centre);
    if (std::abs(above) >= probe.reach) continue;
    const Vec3 up =
        shape_.cylinder_radius ? unit_or_zero(from_axis(centre)) : unit_along(shape_.axis);
    if (up != Vec3{}) touches.push_back({centre, above < 0 ? -up : up, std::abs(above), 0});
  }
}

SurfaceMotion PrimitiveSurface::motion_at(const Touch& touch) const {
  const Vec3 spin = shape_.angular_velocity * unit_along(shape_.axis);
  // At the sphere's centre, not at the surface: scripts were tuned on LIGGGHTS, which does so.
  return {shape_.velocity + cross(spin, from_axis(touch.centre)), spin};
}

}  // namespace scree
