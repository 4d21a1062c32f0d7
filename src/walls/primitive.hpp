#pragma once

#include <optional>

#include "contact/model_settings.hpp"
#include "core/part.hpp"
#include "walls/wall.hpp"

namespace scree {

/// An endless plane across an axis, or an endless cylinder along it.
struct PrimitiveShape {
  int axis = 2;
  /// A point of the plane, or of the cylinder's axis.
  Vec3 origin{};
  std::optional<double> cylinder_radius;
  /// The surface slides with this velocity, and turns about the cylinder's axis at this rate.
  Vec3 velocity{};
  double angular_velocity = 0;
};

class PrimitiveSurface final : public Surface {
 public:
  explicit PrimitiveSurface(const PrimitiveShape& shape) : shape_(shape) {}

  void find_near(const Vec3& point, double reach, std::vector<Index>& pieces) const override;
  void touch(const Probe& probe, std::span<const Index> pieces,
             std::vector<Touch>& touches) const override;
  [[nodiscard]] SurfaceMotion motion_at(const Touch& touch) const override;

 private:
  /// Positive on the upper side of a plane, and outside a cylinder.
  [[nodiscard]] double height(const Vec3& point) const;
  [[nodiscard]] Vec3 from_axis(const Vec3& point) const;

  PrimitiveShape shape_;
};

class PrimitiveWall final : public Part {
 public:
  /// Without settings, it takes those of the `CommonWallModel`.
  PrimitiveWall(std::unique_ptr<Surface> surface, int type,
                std::optional<WallSettings> settings = {})
      : surface_(std::move(surface)), wall_(*surface_, type), settings_(std::move(settings)) {}

  Wall& wall() { return wall_; }
  [[nodiscard]] const WallSettings* settings() const { return settings_ ? &*settings_ : nullptr; }

  void save(State& state) const override { wall_.save(state); }
  void load(const State& state) override { wall_.load(state); }

 private:
  std::unique_ptr<Surface> surface_;
  Wall wall_;
  std::optional<WallSettings> settings_;
};

}  // namespace scree
