#pragma once

#include <array>
#include <memory>
#include <optional>

#include "core/formula.hpp"
#include "search/triangle_tree.hpp"
#include "walls/surface.hpp"

namespace scree {

/// A surface that runs over a mesh which itself stays put: a conveyor belt or a turntable.
struct Belt {
  std::array<Expression, 3> velocity;
  Expression angular_velocity;
  Vec3 axis{};
  Vec3 origin{};
};

/// A rigid surface of triangles. A sphere touches it once for each local minimum of its distance to
/// the surface, so a force does not depend on how the surface was cut into triangles.
class MeshSurface final : public Surface {
 public:
  /// Touches whose normals are closer than `flat_angle` count as one.
  MeshSurface(std::vector<Triangle> triangles, double flat_angle, std::optional<Belt> belt);

  void replace_triangles(std::vector<Triangle> triangles);
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return tree_->triangles(); }

  RigidBody& body() { return body_; }
  [[nodiscard]] const RigidBody& body() const { return body_; }

  [[nodiscard]] bool has_belt() const { return belt_.has_value(); }
  void compile_belt();
  /// Reads the belt's speed for this step.
  void update_belt();
  [[nodiscard]] const SurfaceMotion& belt_motion() const { return belt_motion_; }
  void set_belt_motion(const SurfaceMotion& motion) { belt_motion_ = motion; }
  /// The velocity of a point of a triangle.
  [[nodiscard]] Vec3 velocity_at(Index triangle, const Vec3& point) const;

  [[nodiscard]] RigidBody placement() const override { return body_; }
  [[nodiscard]] Bounds bounds() const override { return tree_->bounds(); }
  void find_near(const Vec3& point, double reach, std::vector<Index>& pieces) const override {
    tree_->find_near(point, reach, pieces);
  }
  void touch(const Probe& probe, std::span<const Index> pieces,
             std::vector<Touch>& touches) const override;
  [[nodiscard]] SurfaceMotion motion_at(const Touch& touch) const override;

 private:
  [[nodiscard]] bool overrules(const Touch& nearer, const Touch& other, double tolerance) const;
  void keep_local_minima(std::vector<Touch>& touches, double tolerance) const;

  std::unique_ptr<TriangleTree> tree_;
  double flat_cosine_;
  RigidBody body_;
  std::optional<Belt> belt_;
  SurfaceMotion belt_motion_;
};

}  // namespace scree
