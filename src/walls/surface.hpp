#pragma once

#include <variant>
#include <vector>

#include "exec/mirrored.hpp"
#include "shapes/bounded_shape.hpp"
#include "shapes/mesh_shape.hpp"
#include "shapes/primitive_shape.hpp"
#include "walls/wall_state.hpp"

namespace scree {

using WallShape = std::variant<PrimitiveShape, BoundedShape, MeshShape>;

/// Owns the shape of a wall, and knows where it is.
class Surface {
 public:
  Surface() = default;
  Surface(const Surface&) = delete;
  Surface& operator=(const Surface&) = delete;
  virtual ~Surface() = default;

  [[nodiscard]] virtual WallShape shape(const Executor& exec) const = 0;
  [[nodiscard]] virtual bool can_move() const { return true; }
  Mirrored<WallState>& state() { return state_; }
  [[nodiscard]] const Mirrored<WallState>& state() const { return state_; }
  [[nodiscard]] const RigidBody& body() const { return state_.value().body; }
  [[nodiscard]] Pose pose() const { return body().pose; }
  [[nodiscard]] virtual Bounds bounds() const { return Bounds::everything(); }
  /// As the script has placed it, whatever a restart file has made of that.
  [[nodiscard]] virtual Bounds stated_bounds() const { return bounds(); }
  /// Appends the pieces within `reach` of a point, and perhaps a few more.
  virtual void find_near(const Vec3& point, double reach, std::vector<Index>& pieces) const = 0;

 private:
  Mirrored<WallState> state_{"state of a wall", {}};
};

/// A surface that stays where it is.
template <class Shape>
class FixedSurface : public Surface {
 public:
  explicit FixedSurface(const Shape& fixed) : shape_(fixed) {}

  [[nodiscard]] bool can_move() const final { return false; }
  [[nodiscard]] WallShape shape(const Executor& /*exec*/) const final { return shape_; }
  void find_near(const Vec3& point, double reach, std::vector<Index>& pieces) const final {
    shape_.for_each_near(point, reach, [&](Index piece) { pieces.push_back(piece); });
  }

 private:
  Shape shape_;
};

}  // namespace scree
