#pragma once

#include <optional>

#include "base/fix.hpp"
#include "interactions/model_settings.hpp"
#include "walls/wall.hpp"

namespace scree {

using PrimitiveSurface = FixedSurface<PrimitiveShape>;

class PrimitiveWall final : public Fix {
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
