#include "walls/mesh_surface.hpp"

#include <algorithm>
#include <tuple>

namespace scree {
namespace {

/// Triangles count as joined across a gap of this many sphere radii. That closes the cracks that
/// single precision leaves where a corner lies on another triangle's edge.
constexpr double gap_tolerance = 1e-3;

/// A velocity turned into a plane, at its full speed.
Vec3 laid_into_plane(const Vec3& velocity, const Vec3& normal) {
  const Vec3 in_plane = across(velocity, normal);
  const double speed = norm(velocity);
  const double remaining = norm(in_plane);
  return remaining > 1e-12 * speed ? (speed / remaining) * in_plane : Vec3{};
}

}  // namespace

MeshSurface::MeshSurface(std::vector<Triangle> triangles, double flat_angle,
                         std::optional<Belt> belt)
    : flat_cosine_(std::cos(flat_angle)), belt_(std::move(belt)) {
  replace_triangles(std::move(triangles));
}

void MeshSurface::replace_triangles(std::vector<Triangle> triangles) {
  tree_ = std::make_unique<TriangleTree>(std::move(triangles));
}

void MeshSurface::compile_belt() {
  if (!belt_) return;
  for (Expression& component : belt_->velocity) component.compile();
  belt_->angular_velocity.compile();
}

void MeshSurface::update_belt() {
  if (!belt_) return;
  for (int k = 0; k < 3; ++k) belt_motion_.velocity[k] = belt_->velocity[k]->value();
  belt_motion_.spin = belt_->angular_velocity->value() * belt_->axis;
}

Vec3 MeshSurface::velocity_at(Index triangle, const Vec3& point) const {
  if (!belt_) return body_.velocity_at(body_.pose.to_lab(point));
  const Rotation& to_lab = body_.pose.rotation;
  const Vec3 normal = to_lab(tree_->planes(triangle).normal());
  if (belt_motion_.spin == Vec3{}) return laid_into_plane(belt_motion_.velocity, normal);
  const Vec3 weights = triangles()[triangle].weights(point);
  Vec3 velocity{};
  for (int k = 0; k < 3; ++k) {
    const Vec3 arm = body_.pose.to_lab(triangles()[triangle].corners[k]) - belt_->origin;
    velocity += weights[k] * laid_into_plane(cross(belt_motion_.spin, arm), normal);
  }
  return velocity;
}

SurfaceMotion MeshSurface::motion_at(const Touch& touch) const {
  return {velocity_at(touch.piece, touch.point()), body_.spin + belt_motion_.spin};
}

void MeshSurface::touch(const Probe& probe, std::span<const Index> pieces,
                        std::vector<Touch>& touches) const {
  const double tolerance = gap_tolerance * probe.radius;
  for (const Vec3& centre : probe.centres) {
    for (const Index piece : pieces) {
      const TrianglePlanes& planes = tree_->planes(piece);
      const TrianglePlanes::Distances d = planes.distances(centre);
      if (d.least_squared() >= probe.reach * probe.reach) continue;
      Touch touch{centre, d.height < 0 ? -planes.normal() : planes.normal(), std::abs(d.height),
                  piece, d.beyond > tolerance};
      if (d.beyond > 0) {
        const Vec3 apart = centre - triangles()[piece].nearest_on_edges(centre);
        touch.distance = norm(apart);
        if (touch.distance >= probe.reach) continue;
        // So near to an edge, the direction from it is only rounding.
        if (touch.distance > 1e-6 * tolerance) touch.normal = apart / touch.distance;
      }
      touches.push_back(touch);
    }
  }
  if (touches.size() > 1) keep_local_minima(touches, tolerance);
}

/// A triangle's nearest point is no local minimum if it also lies on a triangle that comes nearer.
bool MeshSurface::overrules(const Touch& nearer, const Touch& other, double tolerance) const {
  if (dot(nearer.normal, other.normal) >= flat_cosine_ &&
      other.distance - nearer.distance <= tolerance) {
    return true;
  }
  const Vec3 point = nearer.centre - other.distance * other.normal;
  const double limit = tolerance * tolerance;
  return tree_->planes(nearer.piece).distances(point).least_squared() <= limit &&
         norm_squared(point - triangles()[nearer.piece].nearest(point)) <= limit;
}

void MeshSurface::keep_local_minima(std::vector<Touch>& touches, double tolerance) const {
  const auto rank = [](const Touch& t) {
    return std::tie(t.distance, t.piece, t.centre.x, t.centre.y, t.centre.z);
  };
  std::ranges::sort(touches, {}, rank);
  // From the furthest inwards, so that a touch which is itself overruled still overrules.
  for (auto other = touches.end() - 1; other != touches.begin(); --other) {
    const auto ruler = std::find_if(touches.begin(), other, [&](const Touch& nearer) {
      return overrules(nearer, *other, tolerance);
    });
    if (ruler == other) continue;
    if (dot(ruler->normal, other->normal) >= 1 - 1e-9) ruler->at_rim = false;
    other = touches.erase(other);
  }
}

}  // namespace scree
