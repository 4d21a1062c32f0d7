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

class LiquidFilm;

/// What is the same for all the contacts that are evaluated together.
struct Evaluation {
  double dt = 0;
  /// False at the start of a run, when forces are needed but no time has passed.
  bool advances = true;
  bool at_wall = false;
  /// A particle's moment of inertia is this times m r^2.
  double inertia_factor = 0.4;
  /// How the wall has turned.
  Rotation frame;
  /// Only for a model with liquid bridges.
  LiquidFilm* liquid = nullptr;
};

/// What a normal law gives.
template <class Real>
struct Stiffness {
  Real normal, tangential, normal_damping, tangential_damping;
};

/// What a normal law gives if its force is not the stiffness times the overlap.
template <class Real>
struct PlasticResponse {
  Stiffness<Real> stiffness;
  /// Without damping.
  Real force;
};

/// What a liquid bridge needs beyond the contact, and what it gives back.
template <class Real>
struct Wetting {
  /// Between the surfaces; zero if they touch.
  Real gap;
  /// The liquid on each body, over its volume.
  Real content1, content2;
  /// The volume that passes from body 2 to body 1 in this step.
  Real transfer;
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

/// From a sphere's centre to where the contact force acts.
template <class Real>
SCREE_PORTABLE Real lever_arm(const Real& radius, const Real& overlap) {
  return radius - 0.5 * overlap;
}

/// Sets the normal speed and the slip from the velocity of body 1 against body 2, and from the sum
/// of their spins, each times its lever arm.
template <class Real>
SCREE_PORTABLE void set_motion(Contact<Real>& c, const Vector<Real>& velocity,
                               const Vector<Real>& rim_spin) {
  c.normal_speed = dot(velocity, c.normal);
  c.slip = velocity - c.normal_speed * c.normal - cross(rim_spin, c.normal);
}

/// Of the circle in which two undeformed surfaces cut each other. A wall has radius 0.
template <class Real>
SCREE_PORTABLE Real cut_radius_squared(const Real& radius1, const Real& radius2,
                                       const Real& overlap) {
  const Real chord1 = 2.0 * radius1 - overlap;
  const Real chord2 = 2.0 * radius2 - overlap;
  const Real span = chord1 + chord2;
  const Real circle = overlap * chord1 * chord2 * (span + overlap) / (span * span);
  return max(select(radius2 > Real(0), circle, overlap * chord1), Real(0));
}

/// Shortens a stored spring until its pull, `stiffness * |spring|`, is within `limit`, and says
/// whether it had to.
template <class Real>
SCREE_PORTABLE auto yield(Vector<Real>& spring, const Real& stiffness, const Real& limit) {
  const Real pull = stiffness * norm(spring);
  const auto yields = pull > limit;
  spring = select(yields, limit / pull, Real(1)) * spring;
  return yields;
}

}  // namespace scree
