#pragma once

#include "interactions/bonds/bond_law.hpp"
#include "math/fused.hpp"
#include "math/real.hpp"

// One bond in one step, for any number type. Each end carries the direction that the bond had when
// it was made, and turns it as its particle turns. The springs' energy depends only on those two
// axes, the line of centres and the twist, so no rigid motion changes it. The loads are its exact
// derivatives, so they have no resultant and no moment, across any gap.

namespace scree {

template <class Real>
struct BondState {
  /// Unit vectors that point from the second end to the first in a bond without load.
  Vector<Real> axis1;
  /// At which the axial spring has no load.
  Real length;
  Vector<Real> axis2;
  Real twist;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.axis1, self.length, self.axis2, self.twist);
  }
};

/// What follows from a bond's law and its two particles.
template <class Real>
struct BondSprings {
  ByMode<Real> stiffness{};
  ByMode<Real> damping{};
  /// The stresses of a unit force and a unit bending moment.
  Real per_force = 0.0;
  Real per_moment = 0.0;
  /// The shear force acts this share of the way from the first end to the second.
  Real share = 0.5;
  Real longest = infinity;
};

/// The parts of a law that do not depend on the particles, each in one record.
template <class Real>
struct BondStrength {
  Real tension, compression, shear, internal_friction;
};
template <class Real>
struct BondFriction {
  ByMode<Real> linear;
  Real constant, quadratic, smoothness, unused;
};
template <class Real>
struct BondSides {
  /// Factors on the axial spring. With a 1, its length follows any stretching.
  Real tension, compression, follows, hottest;
};

/// Which of those parts any law of a run has. A part that is zero changes no bit of a load.
struct BondFeatures {
  bool has_friction = false;
  bool is_smooth = false;
  bool relaxes = false;
  bool has_sides = false;
};

/// The motion of the two ends. A wall has radius 0 and inverse mass 0.
template <class Real>
struct BondEnds {
  /// Of the first end against the second.
  Vector<Real> branch, velocity;
  Vector<Real> omega1, omega2;
  Real radius1, radius2, inverse_mass1, inverse_mass2;
};

/// The force is on the first end.
template <class Real>
struct BondLoads {
  Vector<Real> force, torque1, torque2;
};

/// Turns the axes with their ends, by Cayley's form. A negative time undoes that.
template <class Real>
SCREE_PORTABLE void advance(BondState<Real>& state, const Vector<Real>& omega1,
                            const Vector<Real>& omega2, double elapsed) {
  const Vector<Real> half1 = Real(elapsed / 2) * omega1;
  const Vector<Real> half2 = Real(elapsed / 2) * omega2;
  const Real size1 = 1.0 + fused_dot(half1, half1);
  const Real size2 = 1.0 + fused_dot(half2, half2);
  const Real gain = 2.0 / (size1 * size2);
  const auto turned = [](const Vector<Real>& axis, const Vector<Real>& half, const Real& factor) {
    const Vector<Real> sideways = fused_cross(half, axis);
    return plus_product(axis, factor, sideways + fused_cross(half, sideways));
  };
  const Vector<Real> before = state.axis1 + state.axis2;
  state.axis1 = turned(state.axis1, half1, gain * size2);
  state.axis2 = turned(state.axis2, half2, gain * size1);
  // This is the rate of what is left of the relative rotation once the bending is undone.
  const Vector<Real> sum = before + (state.axis1 + state.axis2);
  state.twist += 8.0 * fused_dot(half1 - half2, sum) / max(fused_dot(sum, sum), Real(0.1));
}

/// How a bond lies.
template <class Real>
struct BondShape {
  Real length, inverse_length;
  /// From the second end to the first.
  Vector<Real> direction;
  /// The mean of the two axes as a unit vector, and the inverse of the length that it had.
  Vector<Real> axis;
  Real inverse_axis;
  /// One less the cosine of the angle between the two axes.
  Real bend;

  SCREE_PORTABLE static BondShape of(const BondState<Real>& state, const Vector<Real>& branch,
                                     const Real& share) {
    const Vector<Real> apart = state.axis1 - state.axis2;
    const Vector<Real> mean = plus_product(state.axis2, share, apart);
    const Real length = sqrt(max(fused_dot(branch, branch), Real(1e-200)));
    const Real size = sqrt(max(fused_dot(mean, mean), Real(1e-4)));
    const Real inverse = 1.0 / (length * size);
    return {length,
            inverse * size,
            (inverse * size) * branch,
            (inverse * length) * mean,
            inverse * length,
            0.5 * fused_dot(apart, apart)};
  }

  /// The angle of bending over its sine, to 3e-4 at one radian.
  [[nodiscard]] SCREE_PORTABLE Real angle_per_sine() const {
    const Real tail = plus_product(Real(2.0 / 35), bend, Real(8.0 / 315));
    return plus_product(
        Real(1), bend, plus_product(Real(1.0 / 3), bend, plus_product(Real(2.0 / 15), bend, tail)));
  }
  /// The integral of that over `bend`.
  [[nodiscard]] SCREE_PORTABLE Real half_angle_squared() const {
    return bend *
           (1 + bend * (1.0 / 6 + bend * (2.0 / 45 + bend * (1.0 / 70 + bend * (8.0 / 1575)))));
  }
};

/// Lets the springs lose these shares of their loads.
template <class Real>
SCREE_PORTABLE void relax(BondState<Real>& state, const BondShape<Real>& shape, const Real& share,
                          const ByMode<Real>& lost) {
  state.length = plus_product(state.length, lost.axial, shape.length - state.length);
  state.twist = minus_product(state.twist, lost.twist, state.twist);
  const Vector<Real> unbent = lost.bending * (state.axis1 - state.axis2);
  const Vector<Real> unsheared = lost.shear * (shape.direction - shape.axis);
  const auto changes = lost.bending + lost.shear > Real(0);
  const auto moved = [&](const Vector<Real>& axis, const Real& weight) {
    const Vector<Real> sum = plus_product(axis + unsheared, weight, unbent);
    return select(changes, 1.0 / sqrt(fused_dot(sum, sum)), Real(1)) * sum;
  };
  state.axis1 = moved(state.axis1, share - 1.0);
  state.axis2 = moved(state.axis2, share);
}

/// Leaves a bond only the sides of its axial spring that it has.
template <class Real>
SCREE_PORTABLE void choose_side(BondState<Real>& state, const BondShape<Real>& shape,
                                const BondSides<Real>& sides, BondSprings<Real>& springs) {
  const Real side = select(shape.length < state.length, sides.compression, sides.tension);
  springs.stiffness.axial *= side;
  springs.damping.axial *= side;
  state.length = max(state.length, sides.follows * shape.length);
}

/// The loads of the springs alone.
template <class Real>
struct ElasticBond {
  Vector<Real> force, torque1;
  /// Their sizes. The first is positive in tension.
  ByMode<Real> loads;

  SCREE_PORTABLE static ElasticBond of(const BondState<Real>& state, const BondShape<Real>& shape,
                                       const BondSprings<Real>& springs) {
    const ByMode<Real>& k = springs.stiffness;
    const Real tension = k.axial * (shape.length - state.length);
    const Real turning = k.shear * state.length * state.length;
    const Real cosine = fused_dot(shape.direction, shape.axis);
    const Vector<Real> shear =
        (turning * shape.inverse_length) * minus_product(shape.axis, cosine, shape.direction);
    const Vector<Real> bending =
        (k.bending * shape.angle_per_sine()) * fused_cross(state.axis1, state.axis2);
    const Real twisting = k.twist * state.twist;
    const Vector<Real> torque =
        plus_product(bending, turning * springs.share * shape.inverse_axis,
                     fused_cross(state.axis1, minus_product(shape.direction, cosine, shape.axis)));
    return {
        minus_product(shear, tension, shape.direction),
        minus_product(torque, twisting / max(2.0 - shape.bend, Real(0.05)),
                      state.axis1 + state.axis2),
        {tension, sqrt(fused_dot(shear, shear)), abs(twisting), sqrt(fused_dot(bending, bending))}};
  }
};

template <class Real>
SCREE_PORTABLE Real energy_of(const BondState<Real>& state, const BondShape<Real>& shape,
                              const ByMode<Real>& k) {
  const Real stretch = shape.length - state.length;
  const Real shear_squared =
      state.length * state.length * norm_squared(shape.direction - shape.axis);
  return (k.axial * stretch * stretch + k.shear * shear_squared +
          k.twist * state.twist * state.twist) /
             2 +
         k.bending * shape.half_angle_squared();
}

/// How fast the four springs are being deflected.
template <class Real>
struct BondRates {
  Real axial, twist;
  Vector<Real> shear, bending;

  /// The velocities are those of half a step ago. With the branch of that time, a rigid motion
  /// gives zero.
  SCREE_PORTABLE static BondRates of(const BondEnds<Real>& ends, const Vector<Real>& direction,
                                     const Real& share, double elapsed) {
    const Vector<Real> spin = ends.omega1 - ends.omega2;
    const Vector<Real> branch = minus_product(ends.branch, Real(elapsed / 2), ends.velocity);
    const Vector<Real> slip =
        ends.velocity - fused_cross(plus_product(ends.omega2, share, spin), branch);
    const Real axial = fused_dot(slip, direction);
    const Real twist = fused_dot(spin, direction);
    return {axial, twist, minus_product(slip, axial, direction),
            minus_product(spin, twist, direction)};
  }
};

/// Adds to the dashpots what gives the loads of `BondDamping::linear` at these rates.
template <class Real>
SCREE_PORTABLE void add_friction(BondSprings<Real>& springs, const BondFriction<Real>& friction,
                                 const ByMode<Real>& loads, const BondRates<Real>& rates,
                                 const BondEnds<Real>& ends, bool any_is_smooth, double dt) {
  Real firmest_push = infinity;
  Real firmest_turn = infinity;
  if (any_is_smooth) {
    // A dashpot of this size cannot reverse a motion within a step, even beside a dozen others.
    const Real rate = 1 / (16 * dt);
    const Real square1 = ends.radius1 * ends.radius1;
    const Real square2 = max(ends.radius2 * ends.radius2, 1e-12 * square1);
    const auto is_smooth = friction.smoothness > Real(0);
    firmest_push =
        select(is_smooth, rate / (ends.inverse_mass1 + ends.inverse_mass2), firmest_push);
    firmest_turn = select(is_smooth,
                          0.4 * rate * square1 * square2 /
                              (ends.inverse_mass1 * square2 + ends.inverse_mass2 * square1),
                          firmest_turn);
  }
  const auto dashpot = [&](const Real& k, const Real& load, const Real& linear, const Real& speed,
                           const Real& firmest) {
    const Real times_k = plus_product(k * plus_product(friction.constant * k, linear, load),
                                      friction.quadratic * load, load);
    return min(times_k / max(k * speed, Real(1e-150)), firmest);
  };
  const ByMode<Real>& k = springs.stiffness;
  ByMode<Real>& c = springs.damping;
  const ByMode<Real>& linear = friction.linear;
  c.axial += dashpot(k.axial, abs(loads.axial), linear.axial, abs(rates.axial), firmest_push);
  c.shear += dashpot(k.shear, loads.shear, linear.shear, sqrt(fused_dot(rates.shear, rates.shear)),
                     firmest_push);
  c.twist += dashpot(k.twist, loads.twist, linear.twist, abs(rates.twist), firmest_turn);
  c.bending += dashpot(k.bending, loads.bending, linear.bending,
                       sqrt(fused_dot(rates.bending, rates.bending)), firmest_turn);
}

template <class Real>
SCREE_PORTABLE BondLoads<Real> loads_of(const ElasticBond<Real>& elastic,
                                        const BondRates<Real>& rates,
                                        const BondSprings<Real>& springs,
                                        const Vector<Real>& direction, const Vector<Real>& branch) {
  const ByMode<Real>& c = springs.damping;
  const Vector<Real> drag = plus_product(c.shear * rates.shear, c.axial * rates.axial, direction);
  const Vector<Real> resistance =
      plus_product(c.bending * rates.bending, c.twist * rates.twist, direction);
  const Vector<Real> force = elastic.force - drag;
  const Vector<Real> torque1 =
      plus_product(elastic.torque1 - resistance, springs.share, fused_cross(branch, drag));
  return {force, torque1, fused_cross(force, branch) - torque1};
}

/// The parts of the stress in the outermost fibres.
template <class Real>
SCREE_PORTABLE ByMode<Real> stresses_of(const ByMode<Real>& loads,
                                        const BondSprings<Real>& springs) {
  return {loads.axial * springs.per_force, loads.shear * springs.per_force,
          0.5 * loads.twist * springs.per_moment, loads.bending * springs.per_moment};
}

template <class Real>
SCREE_PORTABLE auto fails_by_normal_stress(const ByMode<Real>& stress,
                                           const BondStrength<Real>& strength) {
  return stress.bending + stress.axial > strength.tension ||
         stress.bending - stress.axial > strength.compression;
}

template <class Real>
SCREE_PORTABLE auto fails_by_shear_stress(const ByMode<Real>& stress,
                                          const BondStrength<Real>& strength) {
  return stress.shear + stress.twist > plus_product(strength.shear, strength.internal_friction,
                                                    abs(stress.axial) + stress.bending);
}

}  // namespace scree
