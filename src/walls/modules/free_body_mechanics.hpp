#pragma once

#include <algorithm>
#include <optional>

#include "math/bounds.hpp"
#include "math/matrix.hpp"
#include "walls/modules/load_sum.hpp"

namespace scree {

struct FreeBodyProperties {
  struct Suspension {
    double stiffness = 0;
    double damping = 0;

    [[nodiscard]] bool is_stable(double body_inertia, double dt) const {
      return stiffness * dt * dt + 2 * damping * dt < 4 * body_inertia;
    }

    /// For an automatic time step, on a body whose contacts resist as the `load` says.
    [[nodiscard]] double longest_timestep(double body_inertia, const WallLoadSum& load) const {
      // The particles on the other side of its contacts take their part of the margin. A suspension
      // is resolved as an impact is, with 60 steps to a period.
      constexpr double contact_share = 0.25;
      constexpr double suspension_share = 400;
      const double k = load.stiffness.value() / contact_share + suspension_share * stiffness;
      const double c = load.damping.value() / contact_share + std::sqrt(suspension_share) * damping;
      return 4 * body_inertia / (c + std::sqrt(c * c + 4 * k * body_inertia));
    }
  };

  double mass = 1;
  Vec3 centre{};
  /// The entries xx, yy, zz and xy, xz, yz of the inertia tensor about the centre, at the start.
  Vec3 inertia{1, 1, 1};
  Vec3 inertia_products{};
  Vec3 velocity{};
  Vec3 angular_momentum{};
  double top_speed = infinity;
  /// Unit vectors to which the motions are confined.
  std::optional<Vec3> movement_axis;
  std::optional<Vec3> rotation_axis;
  /// A zero locks that component of the velocity or the spin at its first value.
  Vec3 may_move{1, 1, 1};
  Vec3 may_turn{1, 1, 1};
  /// Both pull back to where the body started.
  Suspension translation;
  Suspension rotation;
  /// Stops about `rotation_axis`, in radians.
  double least_angle = -infinity;
  double greatest_angle = infinity;
};

constexpr Vec3 confined(const Vec3& v, const std::optional<Vec3>& axis, const Vec3& free) {
  if (axis) return dot(v, *axis) * *axis;
  return scaled(v, free);
}

/// The greatest squared distance from a point to any point of a box.
inline double longest_arm_squared(const Bounds& bounds, const Vec3& point) {
  double longest = 0;
  for (unsigned k = 0; k < 8; ++k)
    longest = std::max(longest, norm_squared(bounds.corner(k) - point));
  return longest;
}

/// A rigid body that its loads move, by velocity Verlet like the particles, as plain data.
struct FreeBodyMechanics {
  FreeBodyProperties properties;
  Vec3 velocity{};
  Vec3 angular_momentum{};
  /// Along the locked axes.
  Vec3 locked_velocity{};
  Vec3 locked_spin{};
  /// As of the last loads.
  Rotation last_orientation;
  /// About the axis of rotation, if there is one. It counts whole turns.
  double angle = 0;
  Wrench load;

  [[nodiscard]] constexpr SymmetricMatrix tensor() const {
    return SymmetricMatrix::of(properties.inertia, properties.inertia_products);
  }

  [[nodiscard]] SCREE_PORTABLE Vec3 inertia_times(const Vec3& in_body) const {
    return tensor() * in_body;
  }

  [[nodiscard]] SCREE_PORTABLE Vec3 spin_at(const Rotation& orientation) const {
    if (const std::optional<Vec3>& axis = properties.rotation_axis) {
      const Vec3 in_body = orientation.inverse()(*axis);
      return (dot(angular_momentum, *axis) / dot(in_body, inertia_times(in_body))) * *axis;
    }
    // The bearings take up the locked components, so those drop out of the equations.
    SymmetricMatrix in_lab;
    Vec3 free_momentum = angular_momentum;
    for (int k = 0; k < 3; ++k) {
      const Vec3 row = orientation(inertia_times(orientation.inverse()(unit_along(k))));
      in_lab.rows[k] =
          properties.may_turn[k] != 0 ? confined(row, {}, properties.may_turn) : unit_along(k);
      free_momentum[k] = properties.may_turn[k] * (free_momentum[k] - dot(row, locked_spin));
    }
    return in_lab.solve(free_momentum) + locked_spin;
  }

  SCREE_PORTABLE void kick(double dt) {
    velocity = confined(velocity + (dt / properties.mass) * load.force, properties.movement_axis,
                        properties.may_move);
    const double limit = std::sqrt(
        std::max(0.0, properties.top_speed * properties.top_speed - norm_squared(locked_velocity)));
    if (const double speed = norm(velocity); speed > limit) velocity = (limit / speed) * velocity;
    velocity += locked_velocity;
    angular_momentum = confined(angular_momentum + dt * load.torque, properties.rotation_axis,
                                properties.may_turn);
    const double along = dot(angular_momentum, properties.rotation_axis.value_or(Vec3{}));
    if ((along > 0 && angle >= properties.greatest_angle) ||
        (along < 0 && angle <= properties.least_angle)) {
      angular_momentum = {};
    }
  }

  /// Half a kick, and the drift.
  SCREE_PORTABLE void advance(RigidBody& body, double dt) {
    kick(dt / 2);
    Vec3 spin = spin_at(body.pose.rotation);
    spin = spin_at(
        Rotation::step_about(unit_or_zero(spin), norm(spin) * dt / 2).after(body.pose.rotation));
    if (const std::optional<Vec3>& axis = properties.rotation_axis; axis && dt > 0) {
      const double wanted = angle + dt * dot(spin, *axis);
      // A stop that is new after a restart may be behind the body already.
      const double reached = std::clamp(wanted, std::min(properties.least_angle, angle),
                                        std::max(properties.greatest_angle, angle));
      if (reached != wanted) spin = ((reached - angle) / dt) * *axis;
      angle = reached;
    }
    body.translate(velocity, dt);
    body.rotate(unit_or_zero(spin), body.pose.to_lab(properties.centre), norm(spin), dt);
  }

  /// Takes the contacts' load about the centre, and gives the other half kick.
  SCREE_PORTABLE void respond(const Pose& pose, const Wrench& contacts, const Vec3& external,
                              const Vec3& gravity, double dt) {
    const Vec3 shift = pose.to_lab(properties.centre) - properties.centre;
    const Vec3 turn = properties.rotation_axis ? angle * *properties.rotation_axis
                                               : pose.rotation.rotation_vector();
    const FreeBodyProperties::Suspension& linear = properties.translation;
    const FreeBodyProperties::Suspension& angular = properties.rotation;
    load.force = contacts.force + external + properties.mass * gravity - linear.stiffness * shift -
                 linear.damping * velocity;
    load.torque =
        contacts.torque - angular.stiffness * turn - angular.damping * spin_at(pose.rotation);
    kick(dt / 2);
    last_orientation = pose.rotation;
  }
};

}  // namespace scree
