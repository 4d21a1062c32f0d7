#pragma once

#include <variant>

#include "walls/surface.hpp"

namespace scree {

struct Rectangle {
  Vec3 corner;
  /// At right angles.
  std::array<Vec3, 2> sides;
};

/// A cylinder with open ends.
struct Tube {
  Vec3 bottom;
  Vec3 top;
  double radius;
};

struct Disk {
  Vec3 centre;
  /// A unit vector.
  Vec3 normal;
  double radius;
  double inner_radius = 0;
};

/// A smooth shape with a rim. A sphere touches it at its nearest point.
class BoundedSurface final : public Surface {
 public:
  using Shape = std::variant<Rectangle, Tube, Disk>;

  /// The surface slides with `motion`; its spin is about a tube's axis.
  BoundedSurface(const Shape& shape, const SurfaceMotion& motion)
      : shape_(shape), motion_(motion) {}

  void find_near(const Vec3& point, double reach, std::vector<Index>& pieces) const override;
  void touch(const Probe& probe, std::span<const Index> pieces,
             std::vector<Touch>& touches) const override;
  [[nodiscard]] SurfaceMotion motion_at(const Touch& touch) const override;

 private:
  Shape shape_;
  SurfaceMotion motion_;
};

}  // namespace scree
