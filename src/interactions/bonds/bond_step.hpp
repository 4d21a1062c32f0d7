#pragma once

#include "interactions/bonds/bond.hpp"

// The parts of bond_mechanics.hpp in their order: for packs, for a device's threads, and for walls.

namespace scree {

/// A law as kernels read it.
struct alignas(Record) BondLawRow {
  BondStrength<double> strength;
  BondFriction<double> friction;
  ByMode<double> relaxation;
  BondSides<double> sides;
};

/// For two spheres with this sum of radii.
constexpr BondSprings<double> separator_springs(double stiffness, double damping, double radii) {
  return {.stiffness = {stiffness, 0, 0, 0}, .damping = {damping, 0, 0, 0}, .longest = radii};
}

/// What is the same for all the bonds that are evaluated together.
struct BondPass {
  BondFeatures features;
  double dt = 0;
  /// False where loads are needed but no time has passed. No bond then changes or breaks.
  bool advances = false;
  Step step = 0;
  double time = 0;

  [[nodiscard]] constexpr double elapsed() const { return advances ? dt : 0; }
};

/// After `advance`, takes the rest of a bond's state into this step. `law(member)` gives a part of
/// its `BondLawRow`.
template <class Real, class Law>
SCREE_PORTABLE BondShape<Real> deform(BondState<Real>& state, BondSprings<Real>& springs,
                                      const BondEnds<Real>& ends, const BondPass& pass,
                                      const Law& law) {
  BondShape<Real> shape = BondShape<Real>::of(state, ends.branch, springs.share);
  if (pass.features.relaxes && pass.advances) {
    const ByMode<Real> rate = law(&BondLawRow::relaxation);
    const auto lost = [&](const Real& own) { return min(pass.dt * own, Real(1)); };
    relax(state, shape, springs.share,
          {lost(rate.axial), lost(rate.shear), lost(rate.twist), lost(rate.bending)});
    shape = BondShape<Real>::of(state, ends.branch, springs.share);
  }
  if (pass.features.has_sides) choose_side(state, shape, law(&BondLawRow::sides), springs);
  return shape;
}

template <class Real>
struct BondResponse {
  BondLoads<Real> loads;
  ByMode<Real> stresses;
};

template <class Real, class Law>
SCREE_PORTABLE BondResponse<Real> respond_to(const BondState<Real>& state,
                                             const BondShape<Real>& shape,
                                             BondSprings<Real>& springs, const BondEnds<Real>& ends,
                                             const BondPass& pass, const Law& law) {
  const auto elastic = ElasticBond<Real>::of(state, shape, springs);
  const auto rates = BondRates<Real>::of(ends, shape.direction, springs.share, pass.elapsed());
  if (pass.features.has_friction) {
    add_friction(springs, law(&BondLawRow::friction), elastic.loads, rates, ends,
                 pass.features.is_smooth, pass.dt);
  }
  return {loads_of(elastic, rates, springs, shape.direction, ends.branch),
          stresses_of(elastic.loads, springs)};
}

/// One bond, evaluated.
struct EvaluatedBond {
  BondState<double> state;
  BondSprings<double> springs;
  BondShape<double> shape;
  BondResponse<double> response;

  SCREE_PORTABLE EvaluatedBond(const BondState<double>& earlier, const BondSprings<double>& own,
                               const BondEnds<double>& ends, const BondLawRow& row,
                               const BondPass& pass)
      : state(earlier), springs(own) {
    const auto law = [&row](auto member) { return row.*member; };
    if (pass.advances) advance(state, ends.omega1, ends.omega2, pass.dt);
    shape = deform(state, springs, ends, pass, law);
    response = respond_to(state, shape, springs, ends, pass, law);
  }

  [[nodiscard]] SCREE_PORTABLE double energy() const {
    return energy_of(state, shape, springs.stiffness);
  }

  /// A stress that passes its limit is laid at the greater of its two parts.
  [[nodiscard]] SCREE_PORTABLE BreakMode break_mode(const BondLawRow& row,
                                                    double temperature) const {
    const ByMode<double>& stress = response.stresses;
    if (fails_by_normal_stress(stress, row.strength)) {
      if (stress.bending > abs(stress.axial)) return BreakMode::bending;
      return stress.axial > 0 ? BreakMode::tension : BreakMode::compression;
    }
    if (fails_by_shear_stress(stress, row.strength))
      return stress.twist > stress.shear ? BreakMode::twist : BreakMode::shear;
    if (shape.length > springs.longest) return BreakMode::distance;
    return temperature > row.sides.hottest ? BreakMode::temperature : BreakMode::none;
  }

  [[nodiscard]] SCREE_PORTABLE Fracture fracture(const Vec3& first_centre,
                                                 const BondPass& pass) const {
    return {first_centre - (springs.share * shape.length) * shape.direction,
            shape.direction,
            1 / sqrt(pi * springs.per_force),
            energy(),
            pass.time,
            pass.step};
  }
};

}  // namespace scree
