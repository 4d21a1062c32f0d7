#pragma once

#include "contact/contact.hpp"
#include "core/record.hpp"

// From two spheres to their contact, and from its response to their loads, for any number type.
namespace scree {

/// Spheres with the same centre have no normal, and so no force.
template <class Real>
SCREE_PORTABLE auto within_reach(const Vector<Real>& apart, const Real& reach) {
  const Real distance_squared = norm_squared(apart);
  return (distance_squared < reach * reach) && (distance_squared > Real(0));
}

/// Sets all but the motion. The masses are as `Motion` has them.
template <class Real>
SCREE_PORTABLE void set_geometry(Contact<Real>& c, const Vector<Real>& apart, const Real& radius1,
                                 const Real& radius2, const Real& signed_inverse_mass1,
                                 const Real& signed_inverse_mass2) {
  const Real zero(0);
  c.radius1 = radius1;
  c.radius2 = radius2;
  c.inverse_mass1 = abs(signed_inverse_mass1);
  c.inverse_mass2 = abs(signed_inverse_mass2);
  const Real free = max(signed_inverse_mass1, zero) + max(signed_inverse_mass2, zero);
  const Real mobility = select(free > zero, free, c.inverse_mass1 + c.inverse_mass2);
  const Real reach = radius1 + radius2;
  c.radius = radius1 * radius2 / reach;
  c.mass = 1.0 / mobility;
  const Real distance = norm(apart);
  c.normal = (1.0 / distance) * apart;
  c.overlap = max(reach - distance, zero);
}

template <class Real>
SCREE_PORTABLE void set_pair_motion(Contact<Real>& c, const Vector<Real>& relative_velocity,
                                    const Vector<Real>& omega1, const Vector<Real>& omega2) {
  c.spin = omega1 - omega2;
  set_motion(c, relative_velocity,
             lever_arm(c.radius1, c.overlap) * omega1 + lever_arm(c.radius2, c.overlap) * omega2);
}

/// A `ForceScale` for each of a pair's types, above any force that it meets.
template <class Real>
struct ForceBounds {
  Real per_area1, per_length1, per_area2, per_length2;
};

/// Rounds to the spacing of doubles near `bound`. Sums of such numbers that stay under half of
/// `bound` have no rounding error.
template <class Real>
SCREE_PORTABLE Vector<Real> quantised(const Vector<Real>& v, const Real& bound) {
  return {(v.x + bound) - bound, (v.y + bound) - bound, (v.z + bound) - bound};
}

/// Calls `take(end, force, torque)` for ends 0 and 1, with numbers that add up exactly.
template <class Real, class Take>
SCREE_PORTABLE void hand_out_loads(const Contact<Real>& c, const Response<Real>& r,
                                   const ForceBounds<Real>& bounds, const Take& take) {
  const Vector<Real> force = r.normal_force * c.normal + r.tangential_force;
  const Vector<Real> turn = cross(r.tangential_force, c.normal);
  const Real bound1 = (bounds.per_area1 * c.radius1 + bounds.per_length1) * c.radius1;
  const Real bound2 = (bounds.per_area2 * c.radius2 + bounds.per_length2) * c.radius2;
  const Vector<Real> torque1 = lever_arm(c.radius1, c.overlap) * turn - r.rolling_torque;
  const Vector<Real> torque2 = lever_arm(c.radius2, c.overlap) * turn + r.rolling_torque;
  take(0, quantised(force, bound1), quantised(torque1, bound1 * c.radius1));
  take(1, quantised(-force, bound2), quantised(torque2, bound2 * c.radius2));
}

}  // namespace scree
