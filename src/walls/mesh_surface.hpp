#pragma once

#include <memory>
#include <optional>

#include "shapes/triangle_tree.hpp"
#include "walls/surface.hpp"

namespace scree {

/// The triangles of a mesh, and its place.
class MeshSurface final : public Surface {
 public:
  /// Touches whose normals are closer than `flat_angle` count as one.
  MeshSurface(std::vector<Triangle> triangles, double flat_angle);

  void replace_triangles(std::vector<Triangle> triangles);
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return tree_->triangles(); }
  void place(const RigidBody& body);
  /// From now on the surface moves as the state's `belt` says, and turns about this point.
  void run_as_belt(const Vec3& origin) { belt_origin_ = origin; }

  [[nodiscard]] MeshShape mesh_shape(const Executor& exec = {}) const;
  [[nodiscard]] TriangleTreeView tree(const Executor& exec) const { return tree_->on(exec); }
  [[nodiscard]] WallShape shape(const Executor& exec) const override { return mesh_shape(exec); }
  [[nodiscard]] Bounds bounds() const override { return tree_->bounds(); }
  [[nodiscard]] Bounds stated_bounds() const override { return stated_bounds_; }
  void find_near(const Vec3& point, double reach, std::vector<Index>& pieces) const override {
    tree_->find_near(point, reach, pieces);
  }

 private:
  std::unique_ptr<TriangleTree> tree_;
  Bounds stated_bounds_;
  double flat_cosine_;
  std::optional<Vec3> belt_origin_;
};

}  // namespace scree
