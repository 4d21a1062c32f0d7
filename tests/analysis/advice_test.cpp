#include <gmock/gmock.h>

#include "base/error.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;
using testing::Not;

class Advice : public Sandbox {
 protected:
  Advice() {
    start();
    write_stl("square.stl", square(0.5));
    add_sphere({0.1, 0.2, 0.01}, 0.01);
  }

  /// A lid on the sphere, which lies on a floor.
  void press(const std::string& control, int steps = 3000) {
    run(fmt::format(R"(fix floor all wall/gran model hertz primitive type 1 zplane 0
fix lid all mesh/surface/stress/servo file square.stl move 0 0 0.0201 com 0 0 0.0201 target_val 5 {}
fix wall all wall/gran model hertz mesh n_meshes 1 meshes lid
run {})",
                    control, steps));
  }
};

TEST_F(Advice, ASoundScriptGetsNone) {
  run(R"(fix face all mesh/surface file square.stl move 0 0 0.5
fix meter all massflow/mesh mesh face vec_side 0 0 1)");
  press("axis 0 0 -1 vel_max 0.05 kp 1", 10000);
  run("unfix lid \n unfix wall \n run 10");
  EXPECT_THAT(screen(), Not(HasSubstr("WARNING")));
}

TEST_F(Advice, OnATimeStepThatIsTooLargeComesOnce) {
  run("timestep 4e-4 \n run 1 \n run 1");
  const double rayleigh = pi * 0.01 * std::sqrt(2500 / (1e7 / 2.6)) / (0.1631 * 0.3 + 0.8766);
  EXPECT_THAT(screen(),
              HasSubstr(fmt::format("0.0004 is {:.3g} of the Rayleigh time", 4e-4 / rayleigh)));
  EXPECT_EQ(screen().find("WARNING"), screen().rfind("WARNING"));
}

TEST_F(Advice, OnAMeshInMillimetresThatNoWallUses) {
  run("fix part all mesh/surface file square.stl scale 1000 \n run 1");
  EXPECT_THAT(screen(), HasSubstr("mesh part is 1000 long, but the box is only 2 long;"));
  EXPECT_THAT(
      screen(),
      HasSubstr("no wall uses mesh part in this run, so particles pass through its 2 triangles"));
}

TEST_F(Advice, OnParticlesThatNothingMovesOrHolds) {
  add_sphere({0.5, 0, 0}, 0.01);
  add_sphere({-0.5, 0, 0}, 0.01);
  run("group one id 1 \n group two id 2 \n fix move one nve/sphere \n fix hold two freeze \n run "
      "2");
  EXPECT_THAT(screen(), HasSubstr("1 of 3 particles have no integrator"));
}

TEST_F(Advice, OnAServoThatHeadsAway) {
  press("axis 0 0 1 vel_max 0.05 kp 1");
  EXPECT_THAT(screen(), HasSubstr("servo lid cannot settle at step 1000: it moves away from all "
                                  "particles at a speed of 0.05"));
}

TEST_F(Advice, OnAServoThatChattersNamesAGainThatSettles) {
  press("axis 0 0 -1 vel_max 0.5 kp 100");
  const std::string label = "lower kp to ";
  ASSERT_THAT(screen(), HasSubstr(label));
  run(fmt::format("fix_modify lid ctrlParam {} 0 0 \n run 3000",
                  std::stod(screen().substr(screen().find(label) + label.size()))));
  EXPECT_NEAR(value("f_lid[3]"), 5, 0.01);
}

TEST_F(Advice, OnAServoThatHunts) {
  press("axis 0 0 -1 vel_max 0.5 kp 0 ki 20", 60000);
  EXPECT_THAT(screen(), HasSubstr("keeps swinging through the target of 5"));
}

TEST_F(Advice, DoesNotTripOverAPropertyThatNoLawReads) {
  run(R"(fix young all property/global youngsModulus peratomtype 1e7
fix kn all property/global kn peratomtypepair 2 1e3 1e3 1e3 1e3
fix kt all property/global kt peratomtypepair 2 1e3 1e3 1e3 1e3
fix gn all property/global gamman peratomtypepair 2 1 1 1 1
fix gt all property/global gammat peratomtypepair 2 1 1 1 1
pair_style gran model hooke/stiffness
run 10)");
  EXPECT_EQ(value("step"), 10);
}

}  // namespace
}  // namespace scree
