#pragma once

#include <array>

#include "interactions/contact.hpp"
#include "math/record.hpp"

// From two spheres to their contact, and from its response to their loads, for any number type.
namespace scree {

/// Spheres with the same centre have no normal, and so no force.
template <class Real>
SCREE_PORTABLE auto within_reach(const Vector<Real>& apart, const Real& reach) {
  const Real distance_squared = fused_dot(apart, apart);
  return (distance_squared < reach * reach) && (distance_squared > Real(0));
}

/// Between the surfaces; zero if they touch.
template <class Real>
SCREE_PORTABLE Real gap_between(const Vector<Real>& apart, const Real& sum_of_radii) {
  return max(norm(apart) - sum_of_radii, Real(0));
}

/// Sets all but the spins and the slip. The masses are as `Motion` has them, and `elapsed` is the
/// time since the last evaluation.
template <class Real>
SCREE_PORTABLE void set_geometry(Contact<Real>& c, const Vector<Real>& apart,
                                 const Vector<Real>& relative_velocity, const Real& radius1,
                                 const Real& radius2, const Real& signed_inverse_mass1,
                                 const Real& signed_inverse_mass2, double elapsed) {
  const Real zero(0);
  c.radius1 = radius1;
  c.radius2 = radius2;
  c.inverse_mass1 = abs(signed_inverse_mass1);
  c.inverse_mass2 = abs(signed_inverse_mass2);
  const Real free = max(signed_inverse_mass1, zero) + max(signed_inverse_mass2, zero);
  const Real mobility = select(free > zero, free, c.inverse_mass1 + c.inverse_mass2);
  const Real reach = radius1 + radius2;
  // One division serves both.
  const Real inverse_product = 1.0 / (reach * mobility);
  const Real inverse_reach = inverse_product * mobility;
  c.radius = radius1 * radius2 * inverse_reach;
  c.mass = inverse_product * reach;
  const Real distance = sqrt(fused_dot(apart, apart));
  const Real inverse_distance = 1.0 / distance;
  c.normal = inverse_distance * apart;
  c.overlap = max(reach - distance, zero);
  const Vector<Real> sideways =
      minus_product(relative_velocity, fused_dot(relative_velocity, c.normal), c.normal);
  // The bound keeps the turn finite for centres that nearly coincide.
  const Real lag = (elapsed / 2) * min(inverse_distance, 4.0 * inverse_reach);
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

/// The forces and torques that a contact puts on its two spheres.
template <class Real>
struct PairLoads {
  std::array<Vector<Real>, 2> force, torque;

  SCREE_PORTABLE PairLoads(const Contact<Real>& c, const Response<Real>& r) {
    const Vector<Real> push = plus_product(r.tangential_force, r.normal_force, c.normal);
    const Vector<Real> turn = fused_cross(r.tangential_force, c.normal);
    force = {push, -push};
    torque = {lever_arm(c.radius1, c.overlap) * turn - r.rolling_torque,
              plus_product(r.rolling_torque, lever_arm(c.radius2, c.overlap), turn)};
  }
};

}  // namespace scree
