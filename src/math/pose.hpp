#pragma once

#include <array>
#include <cmath>

#include "math/vec3.hpp"

namespace scree {

/// A rotation, as a unit quaternion.
struct Rotation {
  double w = 1;
  Vec3 v{};

  /// Up to this, a turn has the same bits on a GPU.
  static constexpr double small_angle = 0.04;

  /// Right-handed about a unit vector.
  SCREE_PORTABLE static Rotation about(const Vec3& axis, double angle) {
    const double x = angle / 2;
    if (std::abs(angle) > small_angle) return {std::cos(x), std::sin(x) * axis};
    // For the turn of one step these series are exact.
    const double s = x * x;
    return {1 - s / 2 * (1 - s / 12 * (1 - s / 30)),
            (x - x * s / 6 * (1 - s / 20 * (1 - s / 42))) * axis};
  }

  constexpr bool operator==(const Rotation&) const = default;

  [[nodiscard]] SCREE_PORTABLE Rotation inverse() const { return {w, -v}; }

  template <class Real = double>
  constexpr Vector<Real> operator()(const Vector<Real>& p) const {
    const Vector<Real> axis{v.x, v.y, v.z};
    const Vector<Real> twice = Real(2) * cross(axis, p);
    return p + Real(w) * twice + cross(axis, twice);
  }

  /// This rotation after `first`, renormalised so that millions of steps do not stretch a body.
  [[nodiscard]] SCREE_PORTABLE Rotation after(const Rotation& first) const {
    const Rotation q{w * first.w - dot(v, first.v), w * first.v + first.w * v + cross(v, first.v)};
    const double length = std::sqrt(q.w * q.w + norm_squared(q.v));
    return {q.w / length, q.v / length};
  }

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.w, self.v);
  }
};

/// Where a rigid body is: the map from its own frame to the laboratory's.
struct Pose {
  Rotation rotation;
  Vec3 shift{};

  constexpr bool operator==(const Pose&) const = default;

  [[nodiscard]] SCREE_PORTABLE Vec3 to_lab(const Vec3& point) const {
    return rotation(point) + shift;
  }
  [[nodiscard]] SCREE_PORTABLE Vec3 to_body(const Vec3& point) const {
    return rotation.inverse()(point - shift);
  }

  SCREE_PORTABLE void turn(const Rotation& by, const Vec3& origin) {
    rotation = by.after(rotation);
    shift = by(shift - origin) + origin;
  }
};

/// A pose, and the velocity of the step that led to it.
struct RigidBody {
  Pose pose;
  /// The velocity of the point of the body that is at the laboratory's origin.
  Vec3 velocity{};
  Vec3 spin{};

  [[nodiscard]] SCREE_PORTABLE Vec3 velocity_at(const Vec3& point) const {
    return velocity + cross(spin, point);
  }

  [[nodiscard]] SCREE_PORTABLE bool is_finite() const {
    return std::isfinite(norm_squared(pose.shift) + pose.rotation.w + norm_squared(velocity));
  }

  /// Motions are superposed: each moves the body for `dt` and adds to its velocity.
  SCREE_PORTABLE void translate(const Vec3& rate, double dt) {
    pose.shift += dt * rate;
    velocity += rate;
  }

  SCREE_PORTABLE void rotate(const Vec3& axis, const Vec3& origin, double rate, double dt) {
    if (rate * dt != 0) pose.turn(Rotation::about(axis, rate * dt), origin);
    spin += rate * axis;
    velocity -= cross(rate * axis, origin);
  }

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.pose.rotation, self.pose.shift, self.velocity, self.spin);
  }
};

}  // namespace scree
