#include <gtest/gtest.h>

#include "interactions/bonds/bond_step.hpp"
#include "math/pose.hpp"
#include "math/random.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

/// A bond that is stretched, sheared, bent and twisted by tenths, between ends that move.
struct RandomBond {
  BondState<double> state;
  BondSprings<double> springs{{3, 2, 0.7, 0.4}, {}, 1, 1, 0.3};
  BondEnds<double> ends;

  explicit RandomBond(int number) {
    Random random(1, Random::Use::bond, number);
    const auto any = [&](double size) { return size * random.uniform({-1, -1, -1}, {1, 1, 1}); };
    const Vec3 along = unit_or_zero(any(1));
    state = {unit_or_zero(along + any(0.3)), 1.1, unit_or_zero(along + any(0.3)),
             random.uniform(-1, 1)};
    ends = {1.3 * along, any(1), any(1), any(1), 0.3, 0.7, 1, 2};
  }

  [[nodiscard]] EvaluatedBond evaluated(const BondLawRow& law = {},
                                        const BondPass& pass = {}) const {
    return {state, springs, ends, law, pass};
  }
  /// After both ends have moved on for a time.
  [[nodiscard]] RandomBond later(double time) const {
    RandomBond moved = *this;
    advance(moved.state, ends.omega1, ends.omega2, time);
    moved.ends.branch += time * ends.velocity;
    return moved;
  }
  [[nodiscard]] double power(const BondLoads<double>& loads) const {
    return dot(loads.force, ends.velocity) + dot(loads.torque1, ends.omega1) +
           dot(loads.torque2, ends.omega2);
  }
};

TEST(BondMechanics, TheLoadsAreTheDerivativesOfTheEnergy) {
  constexpr double time = 1e-5;
  for (int number = 0; number < 200; ++number) {
    const RandomBond bond(number);
    const double rate =
        (bond.later(time).evaluated().energy() - bond.later(-time).evaluated().energy()) /
        (2 * time);
    EXPECT_NEAR(bond.power(bond.evaluated().response.loads), -rate, 1e-8) << number;
  }
}

TEST(BondMechanics, TheLoadsHaveNoMomentAndDampingOnlyTakesEnergy) {
  const BondLawRow rough{.friction = {{0.1, 0.2, 0.3, 0.4}, 0.01, 0.5, 0, 0}};
  for (int number = 0; number < 200; ++number) {
    RandomBond bond(number);
    const double elastic_power = bond.power(bond.evaluated().response.loads);
    bond.springs.damping = {0.5, 0.4, 0.3, 0.2};
    const double viscous_power = bond.power(bond.evaluated().response.loads);
    const BondLoads<double> loads = bond.evaluated(rough, {{.has_friction = true}}).response.loads;
    EXPECT_LT(viscous_power, elastic_power);
    EXPECT_LT(bond.power(loads), viscous_power);
    // The second torque is made to balance, so the first must be right by itself: the same bond
    // from its other end gives it as the second.
    RandomBond mirrored = bond;
    mirrored.state = Bond{.state = bond.state}.reversed().state;
    mirrored.springs.share = 1 - bond.springs.share;
    mirrored.ends = {
        -bond.ends.branch, -bond.ends.velocity, bond.ends.omega2, bond.ends.omega1, 0.7, 0.3, 2, 1};
    const BondLoads<double> other =
        mirrored.evaluated(rough, {{.has_friction = true}}).response.loads;
    EXPECT_TRUE(near(other.force, -loads.force, 1e-13));
    EXPECT_TRUE(
        near(other.torque1 + loads.torque1 + cross(bond.ends.branch, loads.force), {}, 1e-13));
  }
}

TEST(BondMechanics, AThousandRigidTurnsChangeNoLoadAndWakeNoDashpot) {
  RandomBond bond(7);
  const BondLoads<double> before = bond.evaluated().response.loads;
  bond.springs.damping = {5, 5, 5, 5};
  const Vec3 axis = unit_or_zero({1, -2, 0.5});
  constexpr int steps_per_turn = 50;
  const Rotation step = Rotation::about(axis, 2 * pi / steps_per_turn);
  bond.ends.omega1 = bond.ends.omega2 = 2 * std::tan(pi / steps_per_turn) * axis;
  BondLoads<double> loads{};
  // A quarter of the last turn is left out, so that the loads have to have turned too.
  constexpr int steps = 1000 * steps_per_turn - 12;
  for (int k = 0; k < steps; ++k) {
    bond.ends.velocity = step(bond.ends.branch) - bond.ends.branch;
    bond.ends.branch += bond.ends.velocity;
    const EvaluatedBond now = bond.evaluated({}, {.dt = 1, .advances = true});
    bond.state = now.state;
    loads = now.response.loads;
  }
  const Rotation whole = Rotation::about(axis, 2 * pi * steps / steps_per_turn);
  EXPECT_TRUE(near(loads.force, whole(before.force), 1e-9));
  EXPECT_TRUE(near(loads.torque1, whole(before.torque1), 1e-9));
}

TEST(BondMechanics, AnEndThatComesBackByAnotherWayLeavesNoLoad) {
  // Bent about y, then about z, and so on: sums of increments would be left with a twist.
  BondState<double> state{{1, 0, 0}, 1, {1, 0, 0}, 0};
  Rotation pose;
  const auto turn = [&](const Vec3& by) {
    constexpr int steps = 2000;
    for (int k = 0; k < steps; ++k) advance(state, by, {}, 1.0 / steps);
    pose = Rotation::about(unit_or_zero(by), norm(by)).after(pose);
  };
  turn({0, 0.6, 0});
  turn({0, 0, 0.6});
  turn({0.5, -0.6, 0});
  turn(-pose.rotation_vector());
  EXPECT_TRUE(near(state.axis1, {1, 0, 0}, 1e-7));
  EXPECT_NEAR(state.twist, 0, 1e-7);
}

}  // namespace
}  // namespace scree
