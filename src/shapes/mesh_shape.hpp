#pragma once

#include <span>
#include <tuple>

#include "shapes/touch.hpp"
#include "shapes/triangle_tree.hpp"

namespace scree {

/// A rigid surface of triangles. A sphere touches it once for each local minimum of its distance to
/// the surface that its centre can see, so a force does not depend on how the surface was cut into
/// triangles.
struct MeshShape {
  /// Triangles count as joined across a gap of this many sphere radii. That closes the cracks that
  /// single precision leaves where a corner lies on another triangle's edge.
  static constexpr double gap_tolerance = 1e-3;

  TriangleTreeView tree;
  /// Touches whose normals are closer than this count as one.
  double flat_cosine;
  const WallFrame* frame;
  const SurfaceMotion* belt;
  bool has_belt;
  Vec3 belt_origin;

  template <class Visit>
  SCREE_PORTABLE void for_each_near(const Vec3& point, double reach, const Visit& visit) const {
    tree.walk(point, reach * reach, visit);
  }

  [[nodiscard]] SCREE_PORTABLE double least_distance_squared(Index piece, const Vec3& point) const {
    return tree.planes[piece].distances(point).least_squared();
  }

  SCREE_PORTABLE bool touch(Index piece, const Probe& probe, Touch& found) const {
    const double tolerance = gap_tolerance * probe.radius;
    const TrianglePlanes& planes = tree.planes[piece];
    const TrianglePlanes::Distances d = planes.distances(probe.centre);
    if (d.least_squared() >= probe.reach * probe.reach) return false;
    found = {probe.centre, std::copysign(1.0, d.height) * planes.normal(), std::abs(d.height),
             piece, d.beyond > tolerance};
    if (d.beyond <= 0) return true;
    const Vec3 apart = probe.centre - tree.triangles[piece].nearest_on_edges(probe.centre);
    found.distance = norm(apart);
    // So near to an edge, the direction from it is only rounding.
    if (found.distance > 1e-6 * tolerance) found.normal = apart / found.distance;
    return found.distance < probe.reach;
  }

  /// Moves them to the front, nearest first, and returns how many they are.
  [[nodiscard]] SCREE_PORTABLE std::size_t keep_local_minima(std::span<Touch> touches,
                                                             double radius) const {
    sort(touches);
    std::size_t count = touches.size();
    // From the furthest inwards, so that a touch which is itself overruled still overrules.
    for (std::size_t other = count - 1; other > 0; --other) {
      std::size_t ruler = 0;
      while (ruler < other && !overrules(touches[ruler], touches[other], gap_tolerance * radius)) {
        ++ruler;
      }
      if (ruler == other) continue;
      if (dot(touches[ruler].normal, touches[other].normal) >= 1 - 1e-9) {
        touches[ruler].at_rim = false;
      }
      --count;
      for (std::size_t k = other; k < count; ++k) touches[k] = touches[k + 1];
    }
    return count;
  }

  [[nodiscard]] SCREE_PORTABLE SurfaceMotion motion_at(const Touch& where) const {
    return {velocity_at(where.piece, where.point()), frame->body().spin + belt->spin};
  }

  /// The velocity of a point of a triangle.
  [[nodiscard]] SCREE_PORTABLE Vec3 velocity_at(Index piece, const Vec3& point) const {
    if (!has_belt) return frame->velocity_of(point);
    const Vec3 normal = frame->direction_in_lab(tree.planes[piece].normal());
    if (belt->spin == Vec3{}) return laid_into_plane(belt->velocity, normal);
    const Triangle& triangle = tree.triangles[piece];
    const Vec3 weights = triangle.weights(point);
    Vec3 velocity{};
    for (int k = 0; k < 3; ++k) {
      const Vec3 arm = frame->body().pose.to_lab(triangle.corners[k]) - belt_origin;
      velocity += weights[k] * laid_into_plane(cross(belt->spin, arm), normal);
    }
    return velocity;
  }

 private:
  /// A velocity turned into a plane, at its full speed.
  SCREE_PORTABLE static Vec3 laid_into_plane(const Vec3& velocity, const Vec3& normal) {
    const Vec3 in_plane = across(velocity, normal);
    const double speed = norm(velocity);
    const double remaining = norm(in_plane);
    return remaining > 1e-12 * speed ? (speed / remaining) * in_plane : Vec3{};
  }

  /// By insertion, since they are few.
  SCREE_PORTABLE static void sort(std::span<Touch> touches) {
    const auto rank = [](const Touch& t) {
      return std::tie(t.distance, t.piece, t.centre.x, t.centre.y, t.centre.z);
    };
    for (std::size_t next = 1; next < touches.size(); ++next) {
      const Touch moved = touches[next];
      std::size_t place = next;
      for (; place > 0 && rank(moved) < rank(touches[place - 1]); --place) {
        touches[place] = touches[place - 1];
      }
      touches[place] = moved;
    }
  }

  /// A triangle's nearest point does not count if it also lies on a triangle that comes nearer, or
  /// if that one hides it from the centre, as one skin of a thin sheet hides the other.
  [[nodiscard]] SCREE_PORTABLE bool overrules(const Touch& nearer, const Touch& other,
                                              double tolerance) const {
    if (dot(nearer.normal, other.normal) >= flat_cosine &&
        other.distance - nearer.distance <= tolerance) {
      return true;
    }
    const Vec3 point = nearer.centre - other.distance * other.normal;
    const TrianglePlanes& planes = tree.planes[nearer.piece];
    const TrianglePlanes::Distances d = planes.distances(point);
    if (lies_on(nearer.piece, point, d, tolerance)) return true;
    const double centre_height = d.height + other.distance * dot(other.normal, planes.normal());
    if (centre_height * d.height >= 0) return false;
    const Vec3 crossing =
        point + (d.height / (d.height - centre_height) * other.distance) * other.normal;
    return lies_on(nearer.piece, crossing, planes.distances(crossing), tolerance);
  }

  [[nodiscard]] SCREE_PORTABLE bool lies_on(Index piece, const Vec3& point,
                                            const TrianglePlanes::Distances& d,
                                            double tolerance) const {
    const double limit = tolerance * tolerance;
    if (d.least_squared() > limit) return false;
    return d.beyond <= 0 ||
           norm_squared(point - tree.triangles[piece].nearest_on_edges(point)) <= limit;
  }
};

}  // namespace scree
