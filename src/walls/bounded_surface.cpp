#include "walls/bounded_surface.hpp"

#include <algorithm>

namespace scree {

namespace {

struct Nearest {
  Vec3 point;
  bool at_rim;
};

/// Any direction from a point on the axis will do.
Vec3 outwards(const Vec3& offset, const Vec3& axis) {
  const Vec3 radial = unit_or_zero(across(offset, axis));
  return radial != Vec3{} ? radial
                          : unit_or_zero(across(unit_along(std::abs(axis.x) < 0.5 ? 0 : 1), axis));
}

Nearest nearest(const Rectangle& shape, const Vec3& p) {
  Nearest result{shape.corner, false};
  for (const Vec3& side : shape.sides) {
    const double share = dot(p - shape.corner, side) / norm_squared(side);
    result.point += std::clamp(share, 0.0, 1.0) * side;
    result.at_rim = result.at_rim || share < 0 || share > 1;
  }
  return result;
}

Nearest nearest(const Tube& shape, const Vec3& p) {
  const Vec3 along = shape.top - shape.bottom;
  const double share = dot(p - shape.bottom, along) / norm_squared(along);
  return {shape.bottom + std::clamp(share, 0.0, 1.0) * along +
              shape.radius * outwards(p - shape.bottom, unit_or_zero(along)),
          share < 0 || share > 1};
}

Nearest nearest(const Disk& shape, const Vec3& p) {
  const Vec3 in_plane = across(p - shape.centre, shape.normal);
  const double distance = norm(in_plane);
  const double clamped = std::clamp(distance, shape.inner_radius, shape.radius);
  if (clamped == distance) return {shape.centre + in_plane, false};
  return {shape.centre + clamped * outwards(in_plane, shape.normal), true};
}

Nearest nearest(const BoundedSurface::Shape& shape, const Vec3& p) {
  return std::visit([&](const auto& alternative) { return nearest(alternative, p); }, shape);
}

}  // namespace

void BoundedSurface::find_near(const Vec3& point, double reach, std::vector<Index>& pieces) const {
  if (norm(point - nearest(shape_, point).point) <= reach) pieces.push_back(0);
}

void BoundedSurface::touch(const Probe& probe, std::span<const Index> /*pieces*/,
                           std::vector<Touch>& touches) const {
  for (const Vec3& centre : probe.centres) {
    const auto [point, at_rim] = nearest(shape_, centre);
    const double distance = norm(centre - point);
    if (distance > 0 && distance < probe.reach)
      touches.push_back({centre, (centre - point) / distance, distance, 0, at_rim});
  }
}

SurfaceMotion BoundedSurface::motion_at(const Touch& touch) const {
  const Tube* tube = std::get_if<Tube>(&shape_);
  if (tube == nullptr) return motion_;
  return {motion_.velocity + cross(motion_.spin, touch.point() - tube->bottom), motion_.spin};
}

}  // namespace scree
