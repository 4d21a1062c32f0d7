#include "walls/mesh_surface.hpp"

namespace scree {

MeshSurface::MeshSurface(std::vector<Triangle> triangles, double flat_angle)
    : flat_cosine_(std::cos(flat_angle)) {
  replace_triangles(std::move(triangles));
  stated_bounds_ = tree_->bounds();
}

void MeshSurface::replace_triangles(std::vector<Triangle> triangles) {
  tree_ = std::make_unique<TriangleTree>(std::move(triangles));
}

void MeshSurface::place(const RigidBody& body) {
  state()[0].body = body;
  state()[0].follow_body();
}

MeshShape MeshSurface::mesh_shape(const Executor& exec) const {
  const WallState* now = state().read(exec);
  return {tree(exec),
          flat_cosine_,
          &now->frame,
          &now->belt,
          belt_origin_.has_value(),
          belt_origin_.value_or(Vec3{})};
}

}  // namespace scree
