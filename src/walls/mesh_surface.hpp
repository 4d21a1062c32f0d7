#pragma once

#include <array>
#include <memory>
#include <optional>

#include "math/formula.hpp"
#include "shapes/triangle_tree.hpp"
#include "walls/surface.hpp"

namespace scree {

/// A surface that runs over a mesh which itself stays put: a conveyor belt or a turntable.
struct Belt {
  std::array<Expression, 3> velocity;
  Expression angular_velocity;
  Vec3 axis{};
  Vec3 origin{};
};

/// The triangles of a mesh, its place, and its belt.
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
  [[nodiscard]] bool reads_state() const;
  /// Reads the belt's speed for this step.
  void update_belt();
  [[nodiscard]] const SurfaceMotion& belt_motion() const { return belt_motion_; }
  void set_belt_motion(const SurfaceMotion& motion) { belt_motion_ = motion; }

  [[nodiscard]] MeshShape mesh_shape() const;
  [[nodiscard]] WallShape shape() const override { return mesh_shape(); }
  [[nodiscard]] RigidBody placement() const override { return body_; }
  [[nodiscard]] Bounds bounds() const override { return tree_->bounds(); }
  [[nodiscard]] Bounds stated_bounds() const override { return stated_bounds_; }
  void find_near(const Vec3& point, double reach, std::vector<Index>& pieces) const override {
    tree_->find_near(point, reach, pieces);
  }

 private:
  std::unique_ptr<TriangleTree> tree_;
  Bounds stated_bounds_;
  double flat_cosine_;
  RigidBody body_;
  std::optional<Belt> belt_;
  SurfaceMotion belt_motion_;
};

}  // namespace scree
