#include "support/bond_sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr double normal_stiffness = 1e8 * pi * 0.01 * 0.01;

class Bonded : public BondSandbox {
 protected:
  /// Two spheres along x with a gap, whose velocities only the script changes.
  void steered_pair(const std::string& switches, double distance = 0.03) {
    add_sphere({0, 0, 0}, radius);
    add_sphere({distance, 0, 0}, radius);
    run("pair_style gran " + cement(switches));
    run("unfix move \n fix move all nve/sphere \n fix still all freeze \n compute count all "
        "bond/counter");
  }
  /// Moves the second so far in 100 steps.
  void move_second(const Vec3& way) {
    const Vec3 v = 1e3 * way;
    run(fmt::format("set atom 2 vx {} vy {} vz {} \n run 100", v.x, v.y, v.z));
  }
  double tension() { return bonds().at(0).loads.force.x; }
};

TEST_F(Bonded, ATumblingChainKeepsMomentumAngularMomentumAndEnergyAcrossWideGaps) {
  add_sphere({0, 0, 0}, radius, {0.3, 0, 0.1}, {20, -5, 3});
  add_sphere({0.05, 0, 0}, 0.006, {-0.2, 1, 0}, {0, 40, 0});
  add_sphere({0.05, 0.06, 0.01}, 0.014, {0, -0.4, 0.6}, {-10, 0, 15});
  run("pair_style gran " + cement());
  set_properties("createDistanceBond 0.065");
  run("compute budget all energy \n run 0");
  ASSERT_EQ(value("numbonds"), 2);
  const Vec3 linear = momentum();
  const Vec3 angular = angular_momentum();
  const double energy = value("c_budget[1]");
  run("run 50000");
  EXPECT_TRUE(near(momentum(), linear, 1e-12 * norm(linear)));
  EXPECT_TRUE(near(angular_momentum(), angular, 1e-10 * norm(angular)));
  EXPECT_GT(value("c_budget[13]"), 0.01 * energy);
  EXPECT_NEAR(value("c_budget[1] + c_budget[13]"), energy, 1e-4 * energy);
}

TEST_F(Bonded, ANewBondCarriesNoLoadEvenBetweenSpinningSpheres) {
  add_sphere({0, 0, 0}, radius, {0, 1, 0}, {300, 200, 100});
  add_sphere({0.03, 0, 0}, radius, {}, {-100, 0, 400});
  run("pair_style gran " + cement() +
      "\n fix when all property/global tsCreateBond scalar 5 \n run 4");
  EXPECT_EQ(value("numbonds"), 0);
  run("run 1");
  EXPECT_LT(bonds().at(0).energy, 1e-25);
}

TEST_F(Bonded, MakingBondsKeepsTheFrictionOfASettledContact) {
  add_sphere({0, 0, 0}, radius);
  add_sphere({0.0199, 0, 0}, radius);
  run("fix still all freeze \n set atom 2 vy 1e-4 \n run 100 \n set atom 2 vy 0 \n run 0");
  const double friction = session().simulation.contacts(true, false).at(0).force.y;
  ASSERT_GT(friction, 1e-4);
  run("pair_style gran " + cement() + "\n run 10");
  EXPECT_EQ(value("numbonds"), 1);
  EXPECT_NEAR(session().simulation.contacts(true, false).at(0).force.y, friction, 1e-9 * friction);
}

TEST_F(Bonded, TheSwitchesTakeSingleLoadsAway) {
  steered_pair("tensionStress off");
  move_second({1e-4, 0, 0});
  EXPECT_EQ(tension(), 0);
  move_second({-2e-4, 0, 0});
  EXPECT_NEAR(tension(), -1e-4 * normal_stiffness, 1e-9);
  run("pair_style gran " + cement("compressionStress off shearStress off"));
  move_second({0, 1e-4, 0});
  EXPECT_TRUE(near(bonds().at(0).loads.force, {}, 0));
  run("pair_style gran " + cement("shearStress off normalTorqueStress off shearTorqueStress off"));
  run("set atom 2 vy 0 omegax 5 omegaz 5 \n run 100");
  EXPECT_TRUE(near(bonds().at(0).loads.torque1, {}, 0));
}

TEST_F(Bonded, FrictionalDampingAddsItsShareAgainstTheMotion) {
  set_properties(
      "dampingNormalForceBond 0.25 dampingTangentialForceBond 0 dampingNormalTorqueBond 0 "
      "dampingTangentialTorqueBond 0");
  steered_pair("dampingBond on");
  move_second({2e-4, 0, 0});
  EXPECT_NEAR(tension(), 1.25 * 2e-4 * normal_stiffness, 1e-9);
  move_second({-1e-4, 0, 0});
  EXPECT_NEAR(tension(), 0.75 * 1e-4 * normal_stiffness, 1e-9);
}

TEST_F(Bonded, SmoothDampingLetsALoadedBondComeToRest) {
  set_properties(
      "dampingNormalForceBond 0.3 dampingTangentialForceBond 0.3 dampingNormalTorqueBond 0.3 "
      "dampingTangentialTorqueBond 0.3");
  add_sphere({0, 0, 0}, radius);
  add_sphere({0.03, 0, 0}, radius);
  run("pair_style gran " + cement("dampingBondSmooth on"));
  run("group root id 1 \n fix pull all addforce 2 0 0 \n fix still root freeze \n run 30000");
  EXPECT_NEAR(tension(), 2, 1e-6);
  EXPECT_NEAR(value("x[2]"), 0.03 + 2 / normal_stiffness, 1e-10);
}

TEST_F(Bonded, EachLoadRelaxesWithItsOwnTime) {
  steered_pair("");
  run("set atom 2 vx 1e-3 vy 1e-3 omegax 0.1 omegay 0.1 \n set atom 1 omegay -0.1 \n run 100");
  run("set group all vx 0 vy 0 omegax 0 omegay 0 \n run 0");
  const ByMode<double> before = bonds().at(0).stresses;
  set_properties(
      "dissipationNormalForceBond 0.01 dissipationTangentialForceBond 0.02 "
      "dissipationNormalTorqueBond 0.005 dissipationTangentialTorqueBond 0.04");
  run("pair_style gran " + cement("dissipationBond on") + "\n run 1000");
  const ByMode<double> after = bonds().at(0).stresses;
  EXPECT_NEAR(after.axial / before.axial, std::exp(-1.0), 1e-3);
  EXPECT_NEAR(after.shear / before.shear, std::exp(-0.5), 1e-3);
  EXPECT_NEAR(after.twist / before.twist, std::exp(-2.0), 1e-3);
  EXPECT_NEAR(after.bending / before.bending, std::exp(-0.25), 1e-3);
}

struct Limit {
  std::string switches;
  /// The second sphere's move at which the bond breaks, and the counter's output for that mode.
  Vec3 way;
  int output;
};

TEST_F(Bonded, EachLimitBreaksItWhereItSays) {
  // The stresses are 1e8 times the stretch, and 4e7 times the shift across.
  const std::vector<Limit> limits{{"stressBreak on", {1e-4, 0, 0}, 10},
                                  {"stressBreak on", {-1e-4, 0, 0}, 11},
                                  {"stressBreak on ratioTensionCompression on", {0.4e-4, 0, 0}, 10},
                                  {"stressBreak on ratioTensionCompression on", {-1e-4, 0, 0}, 11},
                                  {"stressBreak on", {0, 0.5e-4, 0}, 12},
                                  {"stressBreak on druckerPrager on", {-0.25e-4, 1.125e-4, 0}, 12},
                                  {"", {0.003, 0, 0}, 15},
                                  {"relativeDistanceBreak on", {0.006, 0, 0}, 15}};
  for (const auto& [switches, way, output] : limits) {
    SCOPED_TRACE(switches);
    start();
    steered_pair(switches);
    set_properties(
        "maxSigmaBond 1e4 maxTauBond 2e3 ratioTensionCompression 0.4 frictionAngle 45 "
        "maxDistanceBond 0.033 maxRelativeDistanceBond 1.2");
    move_second(0.98 * way);
    EXPECT_EQ(value("c_count[3]"), 1);
    move_second(0.04 * way);
    EXPECT_EQ(value("c_count[3]"), 0);
    EXPECT_EQ(value(fmt::format("c_count[{}]", output)), 1);
  }
  start();
  steered_pair("stressBreak on compressionBreak off");
  set_properties("maxSigmaBond 1e4 maxTauBond 2e3");
  move_second({-5e-3, 0, 0});
  EXPECT_EQ(value("c_count[3]"), 1);
}

TEST_F(Bonded, ABreakIsAnEventWithItsTimePlaceModeAndEnergy) {
  steered_pair("stressBreak on");
  set_properties("maxSigmaBond 1.005e4 maxTauBond 1e9");
  run("dump breaks all bonds/broken 150 breaks.txt \n set atom 2 vx 0.1 \n run 300");
  const std::string text = read("breaks.txt");
  const std::string heading =
      "x y z id1 id2 wall bond_type nx ny nz radius step time mode energy \n";
  std::istringstream row(
      text.substr(text.find(heading, text.find("TIMESTEP\n150\n")) + heading.size()));
  std::array<double, 15> found{};
  for (double& number : found) row >> number;
  const double energy = normal_stiffness * 1.01e-4 * 1.01e-4 / 2;
  const std::array<double, 15> expected{0.0150505, 0, 0,      1,   2,       0, 0,     -1,
                                        0,         0, radius, 101, 1.01e-3, 1, energy};
  for (std::size_t k = 0; k < found.size(); ++k) EXPECT_NEAR(found[k], expected[k], 1e-12) << k;
  EXPECT_THAT(text, HasSubstr("TIMESTEP\n300\nITEM: NUMBER OF ENTRIES\n0\n"));
  EXPECT_NEAR(value("c_count[9]"), energy, 1e-12);
}

TEST_F(Bonded, TheCounterGivesTheChangesSinceItWasLastRead) {
  steered_pair("createBondAlways on");
  set_properties("maxDistanceBond 0.03005");
  run("run 1");
  EXPECT_EQ(value("c_count[1]"), 1);
  EXPECT_EQ(value("c_count[1]"), 1);
  run("run 1");
  EXPECT_EQ(value("c_count[1]"), 0);
  // Beyond 0.03005 each step makes a bond and breaks it, until they are too far apart for that.
  run("set atom 2 vx 10 \n run 100");
  EXPECT_NEAR(value("c_count[2]"), 50, 1);
  EXPECT_EQ(value("c_count[1]"), value("c_count[2]") - 1);
  EXPECT_EQ(value("c_count[3]"), 0);
}

TEST_F(Bonded, SpheresThatOverlapWithoutContactPartGentlyWhenTheirBondBreaks) {
  add_sphere({0, 0, 0}, radius, {-0.1, 0, 0});
  add_sphere({0.012, 0, 0}, radius, {0.1, 0, 0});
  run("pair_style gran " + cement("disableNormalWhenBonded on"));
  set_properties("maxDistanceBond 0.01201");
  const double energy = value("ke");
  run("run 1000");
  EXPECT_EQ(value("numbonds"), 0);
  EXPECT_LT(value("ke"), energy);
  // Driven together again, they meet where they are, and not at the overlap that they began with.
  const double distance = value("x[2] - x[1]");
  run("set atom 1 vx 0.01 \n set atom 2 vx -0.01 \n run 300");
  EXPECT_GT(value("vx[2]"), 0);
  EXPECT_NEAR(value("x[2] - x[1]"), distance, 1e-4);
  // Once they have parted, their contact is the ordinary one.
  run("set atom 1 vx -1 \n set atom 2 vx 1 \n run 500 \n set atom 1 vx 1 \n set atom 2 vx -1 \n "
      "run 500");
  EXPECT_NEAR(value("vx[2]"), 0.5, 0.01);
}

TEST_F(Bonded, OverlappingSpheresConductTheSameHeatWithOrWithoutTheirContact) {
  const auto warming = [&](const std::string& switches) {
    start();
    steered_pair(switches, 0.015);
    run(R"(fix k all property/global thermalConductivity peratomtype 100 100
           fix c all property/global thermalCapacity peratomtype 1 1
           fix heat all heat/gran initial_temperature 300
           set atom 1 property/atom Temp 400
           run 100)");
    return value("f_Temp[2]") - 300;
  };
  const double with_contact = warming("");
  EXPECT_GT(with_contact, 1);
  EXPECT_NEAR(warming("disableNormalWhenBonded on"), with_contact, 1e-9);
}

TEST_F(Bonded, ABondThroughAPeriodicFaceIsInTheStressTheFabricAndTheForceChains) {
  start("p p p");
  add_sphere({0.985, 0, 0}, radius);
  add_sphere({-0.985, 0, 0}, radius);
  run("pair_style gran " + cement() + "\n fix still all freeze");
  move_second({1e-4, 0, 0});
  run("set atom 2 vx 0 \n compute each all stress/atom pair \n compute sum all reduce sum "
      "c_each[1]");
  run("compute fabric all fabric \n run 0");
  const double virial = 1e-4 * normal_stiffness * 0.0301;
  EXPECT_NEAR(value("pxx*vol"), -virial, 1e-9);
  EXPECT_NEAR(value("c_sum"), virial, 1e-9);
  EXPECT_EQ(value("c_fabric[1]"), 1);
  run("fix cell all deform/stress xx 0 max_rate 1 \n run 5000");
  EXPECT_NEAR(value("pxx*vol"), 0, 1e-3 * virial);
}

TEST_F(Bonded, TheEnergyBudgetClosesThroughDampingAndFracture) {
  for (int k = 0; k < 5; ++k)
    add_sphere({0.021 * k, 0, 0.05}, radius, {0, 0, k == 4 ? -3.0 : -1.0});
  set_properties(
      "maxSigmaBond 4e4 maxTauBond 4e4 bondNormalDampingRatio 0.05 bondTangentialDampingRatio "
      "0.05");
  run("pair_style gran " + cement("stressBreak on"));
  run("fix floor all wall/gran model hertz tangential history primitive type 1 zplane 0");
  const double energy = value("ke");
  run("compute budget all energy \n compute count all bond/counter \n run 8000");
  EXPECT_GT(value("c_count[9]"), 0.01 * energy);
  EXPECT_GT(value("c_budget[3]"), value("c_count[9]"));
  EXPECT_NEAR(value("c_budget[6]"), 0, 1e-9 * energy);
  EXPECT_NEAR(value("c_budget[7]"), 0, 1e-3 * energy);
}

TEST_F(Bonded, AParticleHangsFromAWallWhichFeelsItAndTakesItAlong) {
  write_stl("roof.stl", square(0.2));
  add_sphere({0.02, 0.05, -0.015}, radius);
  run("fix roof all mesh/surface/stress file roof.stl type 2");
  run("fix walls all wall/gran " + cement("stressBreak on") + " mesh n_meshes 1 meshes roof");
  set_properties(
      "maxSigmaBond 2e4 maxTauBond 2e4 bondNormalDampingRatio 0.5 bondTangentialDampingRatio 0.5");
  run("fix weight all gravity 9.81 vector 0 0 -1 \n compute count all bond/counter \n run 3000");
  EXPECT_EQ(value("c_count[6]"), 1);
  EXPECT_NEAR(value("z[1]"), -0.015 - mass * 9.81 / normal_stiffness, 1e-11);
  EXPECT_NEAR(value("f_roof[3]"), -mass * 9.81, 1e-7);
  EXPECT_NEAR(value("f_roof[4]"), -0.05 * mass * 9.81, 1e-8);

  run("unfix weight \n fix turn all move/mesh mesh roof rotate origin 0 0 0 axis 1 0 0 period 2 \n "
      "run 50000");
  // The centrifugal force shears the bond, and bends it about the point of the wall.
  const double outwards = mass * pi * pi * 0.05;
  const double give = 1 / (4e7 * area) + 0.015 * 0.015 / (normal_stiffness * radius * radius / 4);
  EXPECT_TRUE(near(vector("", 1), {0.02, 0.015, 0.05 + outwards * give}, 1e-7));
  EXPECT_NEAR(value("omegax[1]"), pi, 1e-6);

  run("fix pull all addforce 0 $(1.05*2e4*PI*1e-4) 0 \n run 1000");
  EXPECT_EQ(value("c_count[6]"), 0);
  EXPECT_EQ(value("c_count[10]"), 1);
}

TEST_F(Bonded, AWallWhoseSurfaceSlidesTakesNoBonds) {
  add_sphere({0, 0, 0.011}, radius);
  EXPECT_THAT(error_of("fix belt all wall/gran " + cement() +
                       " primitive type 1 zplane 0 shear x 1 \n run 1"),
              HasSubstr("whose surface slides"));
}

TEST_F(Bonded, TooLongAStepIsReportedAndAnAutomaticOneIsStable) {
  // The chain of Flexible Fibers' springs is stable below 1.66e-6.
  const auto chain = [&](const std::string& timestep) {
    start();
    for (int k = 0; k <= 20; ++k) add_sphere({0.002 * k, 0, 0}, 0.001, {0, 1e-3 * (k % 3), 0});
    run("set group all density 1000 \n bond_style gran \n bond_coeff 1 1 0 1e9 3.846e8 1 0 1 1e32 "
        "1e32");
    run("fix make all bond/create/gran 1 1 1 0.0021 1 2 \n timestep " + timestep + "\n run 1");
    return screen().find("too long for the stiffness and damping of the bonds") !=
           std::string::npos;
  };
  EXPECT_TRUE(chain("1.7e-6"));
  EXPECT_FALSE(chain("1.55e-6"));
  EXPECT_FALSE(chain("auto"));
  const double energy = value("ke");
  run("run 5000");
  EXPECT_THAT(value("dt"), testing::AllOf(testing::Gt(0.4e-6), testing::Lt(1.2e-6)));
  EXPECT_LE(value("ke + erotate"), 1.01 * energy);
}

TEST_F(Bonded, TheTimeStepOfFlexibleFibersIsStableWithItsHeavyDamping) {
  for (int k = 0; k <= 20; ++k)
    add_sphere({0.002 * k, 0, 0}, 0.001, {1e-3 * (k % 2), 1e-3 * (k % 3), 0}, {0, 1, 1.0 * k});
  run("bond_style gran \n bond_coeff 1 1 0 1e9 3.846e8 1 50 1 1e32 1e32");
  const double step =
      0.95 * std::sqrt(test_mass(0.001) / (1e9 * pi * 1e-6 / 0.002)) / (1 + 2.94 * 50);
  const double energy = value("ke + erotate");
  run(fmt::format("fix make all bond/create/gran 1 1 1 0.0021 1 2 \n timestep {} \n run 5000",
                  step));
  EXPECT_LT(value("ke + erotate"), energy);
  EXPECT_THAT(screen(), Not(HasSubstr("too long")));
}

TEST_F(Bonded, HeatBreaksABond) {
  add_sphere({0, 0, 0}, radius);
  add_sphere({0.03, 0, 0}, radius);
  run(R"(bond_style gran
         bond_coeff 1 1 1e8 1e8 2 1e9 1e9 350
         create_bonds distance 0.04
         compute count all bond/counter)");
  EXPECT_THAT(error_of("run 1"), HasSubstr("needs 'fix heat/gran'"));
  run(R"(fix k all property/global thermalConductivity peratomtype 1 1
         fix c all property/global thermalCapacity peratomtype 1 1
         fix heat all heat/gran initial_temperature 300
         set atom 2 property/atom Temp 399
         run 2)");
  EXPECT_EQ(value("numbonds"), 1);
  run("set atom 2 property/atom Temp 401 \n run 1");
  EXPECT_EQ(value("c_count[16]"), 1);
}

TEST_F(Bonded, ABondFarBeyondTheNeighbourListHoldsOnAnyRanks) {
  write("rope.data",
        "A long bond\n\n2 atoms\n1 atom types\n1 bonds\n\n-1 1 xlo xhi\n-1 1 ylo yhi\n-1 1 zlo "
        "zhi\n\n"
        "Atoms\n\n1 1 0.002 2500 -0.9 -0.8 0\n2 1 0.002 2500 0.9 0.8 0\n\nBonds\n\n1 1 2 1\n");
  write("rope.in", R"script(units si
      boundary f f f
      read_data rope.data
      bond_type 1 youngs_modulus 1e9 radius_multiplier 0.1
      fix move all nve/sphere
      set atom 2 vx 0.1
      timestep 1e-5
      run 500
      print "ends $(vx[1]) $(x[2])")script");
  const auto ends = [](const Outcome& outcome) {
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    const std::size_t start = outcome.output.find("\nends ") + 6;
    return outcome.output.substr(start, outcome.output.find('\n', start) - start);
  };
  const std::string alone = ends(scree("rope.in"));
  EXPECT_GT(std::stod(alone), 0.01);
  EXPECT_EQ(ends(scree("rope.in", {.ranks = 3})), alone);
}

}  // namespace
}  // namespace scree
