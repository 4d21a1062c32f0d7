#include "interactions/laws/hooke.hpp"
#include "math/random.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;
using Contacts = Sandbox;

TEST_F(Contacts, PairForceIsHertzian) {
  start();
  add_sphere({0, 0, 0}, 0.01);
  add_sphere({0.0299, 0, 0}, 0.02);
  run("run 0");
  const double force = 4.0 / 3 * test_young * std::sqrt(0.02 / 3) * std::pow(1e-4, 1.5);
  EXPECT_TRUE(near(vector("f", 2), {force, 0, 0}, 1e-9 * force));
  EXPECT_TRUE(near(vector("f", 1), {-force, 0, 0}, 1e-9 * force));
}

TEST_F(Contacts, AStiffGrainOnABoulderKeepsItsPrecision) {
  start();
  add_sphere({0, 0, -0.5}, 0.5);
  add_sphere({0, 0, 1e-4}, 1e-4, {1e-3, 0, 0});
  run(R"(fix young all property/global youngsModulus peratomtype 7e10 7e10
         fix weight all gravity 9.81 vector 0 0 -1
         group boulder id 1
         fix hold boulder freeze
         timestep 1e-8
         run 20000)");
  EXPECT_NEAR(value("vx[2]"), 1e-3 * 5 / 7, 1e-6);
  EXPECT_NEAR(value("omegay[2]") * 1e-4, 1e-3 * 5 / 7, 2e-6);
}

TEST_F(Contacts, ActThroughAPeriodicFace) {
  start("p f f");
  add_sphere({0.98, 0, 0}, 0.01, {1, 0, 0});
  add_sphere({-0.98, 0, 0}, 0.01, {-1, 0, 0});
  run("run 2000");
  EXPECT_NEAR(value("vx[1]"), -0.5, 0.005);
}

TEST_F(Contacts, AFrozenPartnerIsInfinitelyHeavy) {
  start();
  add_sphere({0, 0, 0}, 0.002);
  add_sphere({0.0121, 0, 0}, 0.01, {-1, 0, 0});
  run("group still id 1 \n fix hold still freeze \n timestep 1e-6 \n run 5000");
  EXPECT_NEAR(value("vx[2]"), 0.5, 0.002);
  EXPECT_EQ(value("x[1]"), 0);
}

TEST_F(Contacts, ExcludedPairsPassThroughEachOther) {
  for (const char* exclusion : {"type 1 1", "group all all"}) {
    start();
    add_sphere({0, 0, 0}, 0.01);
    add_sphere({0.015, 0, 0}, 0.01);
    run(fmt::format("neigh_modify exclude {} \n run 0", exclusion));
    EXPECT_EQ(value("fx[1]"), 0);
    run("neigh_modify exclude none \n run 0");
    EXPECT_LT(value("fx[1]"), 0);
  }
}

TEST_F(Contacts, ForgetTheirSpringOnSeparation) {
  start();
  add_sphere({0, 0, 0}, 0.01, {}, {0, 0, 5});
  add_sphere({0.0199, 0, 0}, 0.01);
  run("unfix move \n run 10 \n set atom 1 omegaz 0 \n run 1");
  ASSERT_NE(value("fy[2]"), 0);
  run("set atom 2 x 0.0201 \n run 1 \n set atom 2 x 0.0199 \n run 1");
  EXPECT_EQ(value("fy[2]"), 0);
}

TEST_F(Contacts, CoincidentCentresGiveNoForce) {
  start();
  add_sphere({0, 0, 0}, 0.01);
  add_sphere({0, 0, 0}, 0.01);
  run("run 2");
  EXPECT_EQ(value("fnorm"), 0);
}

TEST_F(Contacts, ASlidingSphereEndsRollingAtFiveSevenths) {
  start();
  add_sphere({0, 0, 0.01}, 0.01, {0.5, 0, 0});
  run(R"(fix floor all wall/gran model hertz tangential history primitive type 2 zplane 0
         fix weight all gravity 9.81 vector 0 0 -1
         run 10000)");
  EXPECT_NEAR(value("vx[1]"), 0.5 * 5 / 7, 3e-4);
  EXPECT_NEAR(value("omegay[1]") * 0.01, 0.5 * 5 / 7, 5e-4);
}

TEST_F(Contacts, ACollapsingCloudKeepsItsMomentumAndLosesEnergy) {
  start();
  Random random(7, Random::Use::position, 0);
  std::vector<double> radii;
  for (int k = 0; k < 64; ++k) {
    const Vec3 centre = 0.025 * Vec3{k % 4 - 1.5, (k >> 2) % 4 - 1.5, (k >> 4) - 1.5};
    radii.push_back(random.uniform(0.006, 0.012));
    add_sphere(centre, radii.back(), random.uniform({-.3, -.3, -.3}, {.3, .3, .3}) - 20.0 * centre,
               random.uniform({-50, -50, -50}, {50, 50, 50}));
  }
  const auto momenta = [&] {
    std::array<Vec3, 2> sums{};
    for (int k = 0; k < 64; ++k) {
      const double mass = test_mass(radii[k]);
      sums[0] += mass * vector("v", k + 1);
      sums[1] += mass * (cross(vector("", k + 1), vector("v", k + 1)) +
                         0.4 * radii[k] * radii[k] * vector("omega", k + 1));
    }
    return sums;
  };
  const std::array<Vec3, 2> before = momenta();
  const double energy = value("ke+erotate");
  run("pair_style gran model hertz tangential history rolling_friction epsd2 \n run 5000");
  EXPECT_LT(value("ke+erotate"), 0.5 * energy);
  EXPECT_TRUE(near(momenta()[0], before[0], 1e-13));
  EXPECT_TRUE(near(momenta()[1], before[1], 1e-12));
}

TEST_F(Contacts, BadPropertiesAreReportedWhereTheyAreDefined) {
  start();
  EXPECT_THAT(
      error_of(
          "fix friction all property/global coefficientFriction peratomtypepair 2 1 2 3 4\nrun 0"),
      HasSubstr("test.in:1:1: error: coefficientFriction must be symmetric"));
  start();
  EXPECT_THAT(
      error_of("fix young all property/global youngsModulus peratomtype 1e7\nrun 0"),
      HasSubstr("test.in:1:1: error: youngsModulus has 1 values, but a box with 2 types needs 2"));
  start();
  EXPECT_THAT(error_of("\npair_style gran model hooke\nrun 0"),
              HasSubstr("test.in:2:1: error: this needs the property characteristicVelocity"));
  EXPECT_THAT(error_of("pair_style gran model hertz viscous on"),
              HasSubstr("has the option 'viscous'"));
}

/// LIGGGHTS's version of this law is defective, so it is held against its formula.
TEST(HookeInALiquid, DampsByTheStokesNumberOnApproachAndRebound) {
  Switches switches({{"viscous", true}});
  const Hooke law(switches);
  const double viscosity = 0.1;
  const double critical_stokes = 10;
  const Hooke::Constants<double> k{.stiffness = 1e6,
                                   .dry_decay = -std::log(0.9),
                                   .viscous_decay = 6 * pi * viscosity * critical_stokes};
  const auto damping_ratio = [&](double speed) {
    const Stiffness<double> s =
        law(Contact<double>{.radius = 0.01, .mass = 0.01, .normal_speed = speed}, k);
    return s.normal_damping / (2 * std::sqrt(0.01 * s.normal));
  };
  const double stokes = 0.01 * 0.5 / (6 * pi * viscosity * 0.01 * 0.01);
  const double log_e = std::log(0.9) - critical_stokes / stokes;
  EXPECT_NEAR(damping_ratio(-0.5), -log_e / std::hypot(log_e, pi), 1e-14);
  EXPECT_EQ(damping_ratio(0.5), damping_ratio(-0.5));
  EXPECT_DOUBLE_EQ(damping_ratio(0), 1);
}

}  // namespace
}  // namespace scree
