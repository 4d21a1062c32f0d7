#pragma once

#include <array>

#include "interactions/contact.hpp"
#include "math/record.hpp"
#include "math/single.hpp"

// From two spheres to their contact, and from its response to their loads, for any number type.
namespace scree {

/// Spheres with the same centre have no normal, and so no force.
template <class Real>
SCREE_PORTABLE auto within_reach(const Vector<Real>& apart, const Real& reach) {
  const Real distance_squared = fused_dot(apart, apart);
  return (distance_squared < reach * reach) && (distance_squared > Real(0));
}

/// Where two spheres are against each other.
template <class Real>
struct Separation {
  /// From the second centre to the first.
  Vector<Real> apart;
  Real distance;
  /// The overlap, or less than zero across a gap.
  Real depth;

  /// From numbers in double precision.
  template <class Wide>
  SCREE_PORTABLE static Separation of(const Vector<Wide>& apart, const Wide& sum_of_radii) {
    const Wide squared = fused_dot(apart, apart);
    if constexpr (is_single<Real>) {
      // A small overlap is the difference of two large numbers, so that is taken before rounding.
      const Real distance = sqrt(max(narrowed<Real>(squared), Real(tiny<Real>)));
      return {narrowed<Real>(apart), distance,
              narrowed<Real>(sum_of_radii * sum_of_radii - squared) /
                  (narrowed<Real>(sum_of_radii) + distance)};
    } else {
      const Real distance = sqrt(squared);
      return {apart, distance, sum_of_radii - distance};
    }
  }

  /// Between the surfaces; zero if they touch.
  [[nodiscard]] SCREE_PORTABLE Real gap() const { return max(-depth, Real(0)); }
};

// A contact is filled in three stages, after its radii. Each ends on its divisions, so that a SIMD
// loop over one stage never waits for them.

template <class Real>
struct Reciprocals {
  /// Of the distance, and of the sum of the radii times that of the inverse masses.
  Real distance, reach_and_mobility;
  Real mobility;
};

/// The masses are as `Motion` has them.
template <class Real>
SCREE_PORTABLE Reciprocals<Real> set_masses(Contact<Real>& c, const Separation<Real>& s,
                                            const Real& signed_inverse_mass1,
                                            const Real& signed_inverse_mass2) {
  const Real zero(0);
  c.inverse_mass1 = abs(signed_inverse_mass1);
  c.inverse_mass2 = abs(signed_inverse_mass2);
  const Real free = max(signed_inverse_mass1, zero) + max(signed_inverse_mass2, zero);
  const Real mobility = select(free > zero, free, c.inverse_mass1 + c.inverse_mass2);
  return {1.0 / s.distance, 1.0 / ((c.radius1 + c.radius2) * mobility), mobility};
}

/// `elapsed` is the time since the last evaluation.
template <class Real>
SCREE_PORTABLE void set_geometry(Contact<Real>& c, const Separation<Real>& s,
                                 const Reciprocals<Real>& inverse,
                                 const Vector<Real>& relative_velocity, double elapsed) {
  const Real inverse_reach = inverse.reach_and_mobility * inverse.mobility;
  c.radius = c.radius1 * c.radius2 * inverse_reach;
  c.mass = inverse.reach_and_mobility * (c.radius1 + c.radius2);
  c.normal = inverse.distance * s.apart;
  c.overlap = max(s.depth, Real(0));
  const Vector<Real> sideways =
      minus_product(relative_velocity, fused_dot(relative_velocity, c.normal), c.normal);
  // The bound keeps the turn finite for centres that nearly coincide.
  const Real lag = (elapsed / 2) * min(inverse.distance, 4.0 * inverse_reach);
  c.half_step_normal = minus_product(c.normal, lag, sideways);
}

template <class Real>
SCREE_PORTABLE void set_pair_motion(Contact<Real>& c, const Vector<Real>& relative_velocity,
                                    const Vector<Real>& omega1, const Vector<Real>& omega2,
                                    double elapsed) {
  // Each spin counts with its moment of inertia, so a spring on a boulder stays with the boulder,
  // as it does with a wall.
  const Real weight1 = c.radius1 * c.radius1 * c.inverse_mass2;
  const Real weight2 = c.radius2 * c.radius2 * c.inverse_mass1;
  const Real turn = fused_dot(plus_product(weight1 * omega1, weight2, omega2), c.normal);
  c.twist = Twist<Real>::of_half_angle((elapsed / 2) * turn, weight1 + weight2);
  c.spin = omega1 - omega2;
  set_motion(c, relative_velocity,
             plus_product(lever_arm(c.radius1, c.overlap) * omega1, lever_arm(c.radius2, c.overlap),
                          omega2));
}

/// Whether one centre has gone through the other since the last evaluation, or has just come
/// within a quarter of a radius of it. Spheres that were placed so close are left to part.
template <class Real>
SCREE_PORTABLE auto centres_pass(const Contact<Real>& c, double elapsed) {
  const Real distance = c.radius1 + c.radius2 - c.overlap;
  const Real core = 0.25 * min(c.radius1, c.radius2);
  const Real parting = elapsed * c.normal_speed;
  // The factor allows for a path that curves.
  return parting > distance || (distance < core && distance - 1.5 * parting >= core);
}

/// The force that a contact puts on its first sphere, and the torques on both.
template <class Real>
struct PairLoads {
  Vector<Real> force;
  std::array<Vector<Real>, 2> torque;

  /// Unless it `resists_rolling`, the rolling torque must be zero.
  SCREE_PORTABLE PairLoads(const Contact<Real>& c, const Response<Real>& r,
                           bool resists_rolling = true)
      : force(plus_product(r.tangential_force, r.normal_force, c.normal)) {
    const Vector<Real> turn = fused_cross(r.tangential_force, c.normal);
    torque = {lever_arm(c.radius1, c.overlap) * turn, lever_arm(c.radius2, c.overlap) * turn};
    if (resists_rolling) torque = {torque[0] - r.rolling_torque, torque[1] + r.rolling_torque};
  }
};

}  // namespace scree
