#pragma once

#include <array>
#include <cmath>

#include "math/vec3.hpp"

namespace scree {

/// A rotation, as a unit quaternion.
struct Rotation {
  double w = 1;
  Vec3 v{};

  /// Right-handed about a unit vector.
  static Rotation about(const Vec3& axis, double angle) {
    return {std::cos(angle / 2), std::sin(angle / 2) * axis};
  }

  /// The same for kernels, since a GPU's sine rounds differently. It is fastest for the small turn
  /// of one step, for which the series are exact.
  SCREE_PORTABLE static Rotation step_about(const Vec3& axis, double angle) {
    constexpr double small = 0.02;
    double x = angle / 2;
    if (std::abs(x) > pi) x = std::remainder(x, 2 * pi);
    int halvings = 0;
    for (; std::abs(x) > small; ++halvings) x /= 2;
    const double s = x * x;
    double cosine = 1 - s / 2 * (1 - s / 12 * (1 - s / 30));
    double sine = x - x * s / 6 * (1 - s / 20 * (1 - s / 42));
    for (; halvings > 0; --halvings) {
      const double half_sine = sine;
      sine = 2 * half_sine * cosine;
      cosine = 1 - 2 * half_sine * half_sine;
    }
    return {cosine, sine * axis};
  }

  /// The axis times the angle, which is at most half a turn. It too avoids the library's functions.
  [[nodiscard]] SCREE_PORTABLE Vec3 rotation_vector() const {
    // The tangent of a quarter of the angle, and then of a sixteenth.
    double tangent = norm(v) / (std::abs(w) + std::sqrt(w * w + norm_squared(v)));
    for (int k = 0; k < 2; ++k) tangent /= 1 + std::sqrt(1 + tangent * tangent);
    double series = 0;
    for (int power = 23; power > 0; power -= 2) series = 1.0 / power - tangent * tangent * series;
    return std::copysign(16 * tangent * series, w) * unit_or_zero(v);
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
    if (rate * dt != 0) pose.turn(Rotation::step_about(axis, rate * dt), origin);
    spin += rate * axis;
    velocity -= cross(rate * axis, origin);
  }

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.pose.rotation, self.pose.shift, self.velocity, self.spin);
  }
};

}  // namespace scree
