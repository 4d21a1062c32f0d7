#include <iterator>
#include <sstream>

#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {

namespace {

using testing::HasSubstr;

/// A sphere of 1 kg under a load of 10 N, on a floor, a mesh, or a sphere so large that it is flat.
class StickSlip : public Sandbox, public testing::WithParamInterface<const char*> {
 protected:
  void start_with(const std::string& properties, const std::string& law = "stick_slip") {
    reset();
    write_stl("floor.stl", square(5));
    const std::string laws =
        fmt::format("model hooke/stiffness tangential {} absolute_damping on", law);
    run(R"(units si
           boundary f f f
           region box block -5 5 -5 5 -2e5 1
           create_box 2 box
           timestep 1e-4
           fix kn all property/global kn peratomtypepair 2 1e6 1e6 1e6 1e6
           fix kt all property/global kt peratomtypepair 2 1e6 1e6 1e6 1e6
           fix gn all property/global gamman_abs peratomtypepair 2 2e3 2e3 2e3 2e3
           fix gt all property/global gammat_abs peratomtypepair 2 2e3 2e3 2e3 2e3
           fix mu all property/global coefficientFriction peratomtypepair 2 0.3 0.3 0.3 0.3
           create_atoms 1 single 0 0 0.09999
           set atom 1 diameter 0.2 mass 1
           group ball id 1
           fix weight ball gravity 10 vector 0 0 -1
           fix move ball nve
           compute state all contact/state all
           )" +
        properties);
    const std::string ground = GetParam();
    if (ground == "plane")
      run(fmt::format("fix wall all wall/gran {} primitive type 2 zplane 0", laws));
    if (ground == "mesh") {
      run(
          fmt::format("fix floor all mesh/surface file floor.stl type 2 \n fix wall all wall/gran "
                      "{} mesh n_meshes 1 meshes floor",
                      laws));
    }
    if (ground == "sphere") {
      run(fmt::format(
          "create_atoms 2 single 0 0 -1e5 \n set atom 2 diameter 2e5 \n pair_style gran {}", laws));
    }
  }

  /// Pushes for 0.1 s, and returns the mean acceleration along x of the second half.
  double push(double fx, double fy = 0) {
    run(fmt::format("fix push ball addforce {} {} 0 \n run 500", fx, fy));
    const double before = value("vx[1]");
    run("run 500");
    return (value("vx[1]") - before) / 0.05;
  }

  const std::string static_friction =
      "fix mus all property/global coefficientStaticFriction peratomtypepair 2 0.5 0.5 0.5 0.5\n";
};

TEST_P(StickSlip, HoldsToTheStaticLimitSlidesAtTheKineticOneAndSticksAgain) {
  start_with(static_friction);
  EXPECT_NEAR(push(4.9), 0, 1e-6);
  EXPECT_EQ(value("c_state[2]"), 1);
  EXPECT_NEAR(value("c_state[4]"), 0.98, 1e-4);
  EXPECT_NEAR(push(5.1), 2.1, 1e-3);
  EXPECT_NEAR(push(4), 1, 1e-3);
  EXPECT_EQ(value("c_state[3]"), 1);
  EXPECT_NEAR(push(0), -3, 1e-3);
  push(0);
  EXPECT_NEAR(push(4.9), 0, 1e-6);
}

TEST_P(StickSlip, SticksUnderTheStickVelocity) {
  for (const double stick_speed : {0.0, 0.05}) {
    start_with(static_friction +
               fmt::format("fix stick all property/global stickVelocity scalar {}", stick_speed));
    run("velocity ball set 0.06 0 0");
    // Friction takes 0.2 m/s^2 off, so it is under 0.05 m/s after 0.05 s, and would stop after 0.3.
    push(2.8);
    push(2.8);
    EXPECT_EQ(value("vx[1]") < 1e-4, stick_speed > 0) << value("vx[1]");
  }
}

TEST_P(StickSlip, WithOneCoefficientAndALinearLawItIsHistoryToTheLastBit) {
  std::vector<Vec3> ends;
  for (const char* law : {"history", "stick_slip", "incremental_history"}) {
    start_with("", law);
    for (const double force : {2.0, 4.0, -5.0, 0.0}) push(force, 1);
    ends.push_back(vector("", 1));
  }
  EXPECT_THAT(ends, testing::Each(ends[0]));
}

TEST_P(StickSlip, CreepsAtAnyComplianceAndWithAnyDirection) {
  const auto creep = [&](double primary, double secondary, const char* direction) {
    start_with(
        fmt::format("fix c1 all property/global slipCompliancePrimary peratomtype {0} {0} \n"
                    "fix c2 all property/global slipComplianceSecondary peratomtype {1} -1 \n"
                    "fix d all property/global firstFrictionDirection vector {2}",
                    primary / 2, secondary, direction));
    push(1, 2);
    return vector("v", 1);
  };
  EXPECT_TRUE(near(creep(1e-3, 3e-3, "1 0 5"), {1e-3, 6e-3, 0}, 1e-7));
  EXPECT_TRUE(near(creep(1e-3, 0, "1 1 0"), {1.5e-3, 1.5e-3, 0}, 1e-7));
  EXPECT_TRUE(near(creep(1e-3, -1, "0 0 0"), {1e-3, 2e-3, 0}, 1e-7));
  EXPECT_TRUE(near(creep(1e-3, 3e-3, "0 0 1"), {2e-3, 4e-3, 0}, 1e-7));
  // An explicit scheme would blow up. The sphere is as good as free.
  EXPECT_TRUE(near(creep(1e9, 1e9, "1 0 0"), {0.1, 0.2, 0}, 1e-5));
}

TEST_P(StickSlip, RefusesPropertiesThatContradictEachOther) {
  start_with(
      "fix mus all property/global coefficientStaticFriction peratomtypepair 2 0.5 0.2 0.2 0.5");
  EXPECT_THAT(error_of("run 1"),
              HasSubstr("coefficientStaticFriction is 0.2 for types 1 and 2, which is below"));
  start_with("fix c2 all property/global slipComplianceSecondary peratomtype 1 0");
  EXPECT_THAT(error_of("run 1"), HasSubstr("firstFrictionDirection must be given"));
}

TEST_P(StickSlip, ItsStateIsDumped) {
  start_with(static_friction + "dump d all contacts 1000 c_*.txt");
  push(4);
  std::istringstream text(read("c_1000.txt").substr(read("c_1000.txt").find("mobilised") + 9));
  const std::vector<double> row(std::istream_iterator<double>(text), {});
  ASSERT_EQ(row.size(), 17U);
  EXPECT_THAT(
      std::vector(row.begin() + 9, row.end()),
      testing::Pointwise(testing::DoubleNear(1e-4), {-4.0, 0.0, 10.0, 10.0, 4.0, 1e-5, 0.0, 0.8}));
}

INSTANTIATE_TEST_SUITE_P(Grounds, StickSlip, testing::Values("plane", "mesh", "sphere"),
                         [](const auto& test) { return test.param; });

using StickSlipOnAMesh = Sandbox;

TEST_F(StickSlipOnAMesh, TheDirectionTurnsWithTheMesh) {
  copy_in("input/verification");
  std::string deck = read("slip_compliance.in");
  deck.insert(deck.find("fix      wall"),
              "fix turn all move/mesh mesh ground rotate origin 0 0 0 axis 0 0 1 period 0.0008 \n "
              "run 1 \n unfix turn \n");
  run(deck);
  EXPECT_NEAR(value("vx[1]"), 10 * 0.03, 1e-6);
}

}  // namespace

}  // namespace scree
