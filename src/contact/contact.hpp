#pragma once

#include "core/real.hpp"
#include "core/vec3.hpp"
#include "geometry/pose.hpp"

namespace scree {

/// The geometry and motion of a contact between body 1, a sphere, and body 2, a sphere or a wall.
template <class Real>
struct Contact {
  /// From body 2 to body 1.
  Vector<Real> normal;
  Real overlap;
  /// The effective radius and mass.
  Real radius, mass;
  /// A wall has radius 0 and inverse mass 0.
  Real radius1, radius2, inverse_mass1, inverse_mass2;
  /// Negative on approach.
  Real normal_speed;
  /// The velocity of surface 1 over surface 2.
  Vector<Real> slip;
  /// The spin of body 1 against body 2.
  Vector<Real> spin;
  /// At how many points the sphere touches this wall. It is not set for a pair.
  Real points;
};

/// What is the same for all the contacts that are evaluated together.
struct Evaluation {
  double dt = 0;
  /// False at the start of a run, when forces are needed but no time has passed.
  bool advances = true;
  bool at_wall = false;
  /// How the wall has turned.
  Rotation frame;
};

/// What a normal law gives.
template <class Real>
struct Stiffness {
  Real normal, tangential, normal_damping, tangential_damping;
};

/// The size of the largest force that a law can give a sphere: `per_area r^2 + per_length r`.
struct ForceScale {
  double per_area = 0;
  double per_length = 0;
};

/// What the laws have worked out so far.
template <class Real>
struct Response {
  Stiffness<Real> stiffness;
  /// Positive repels.
  Real normal_force;
  /// What limits friction and rolling resistance.
  Real load;
  /// On body 1.
  Vector<Real> tangential_force;
  /// On body 2.
  Vector<Real> rolling_torque;
};

/// Shortens a stored spring until its pull, `stiffness * |spring|`, is within `limit`, and says
/// whether it had to.
template <class Real>
KOKKOS_INLINE_FUNCTION auto yield(Vector<Real>& spring, const Real& stiffness, const Real& limit) {
  const Real pull = stiffness * norm(spring);
  const auto yields = pull > limit;
  spring = select(yields, limit / pull, Real(1)) * spring;
  return yields;
}

}  // namespace scree
