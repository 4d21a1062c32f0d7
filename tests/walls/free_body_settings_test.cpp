#include <cmath>

#include "dialects/session.hpp"
#include "support/keyword_sandbox.hpp"
#include "walls/mesh.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class FreeBodySetting : public KeywordSandbox {
 protected:
  static std::string body(const std::string& keywords) {
    return "mesh_module 6dof id free mass 2 center_of_mass (0, 0, 0) moment_of_inertia principal "
           "(1, 3, 2) off_diagonal (0, 0, 0) " +
           keywords + "\n mesh id plate file floor.stl material glass mesh_modules {free}\n";
  }

  const RigidBody& plate() {
    return session().simulation.fixes().get<Mesh>("plate", "").surface().body();
  }
  Vec3 velocity() { return plate().velocity_at(plate().pose.to_lab({})); }

  /// Runs for 0.01, restarts, and takes one step.
  void restate(const std::string& before, const std::string& after) {
    begin();
    run(body(before) + "simulate time 0.01 \n write_restart a.restart");
    begin();
    run("read file a.restart \n" + body(after) + "simulate time_steps 1");
  }
};

TEST_F(FreeBodySetting, ALockedAxisKeepsItsVelocityWhateverTheForce) {
  run(body("velocity (0.6, 0, 0) forceflags (0, 1, 1) external_force (-50, 0, -50) limit_vel 1") +
      "simulate time 0.1");
  EXPECT_NEAR(value("id_plate.xcm"), 0.06, 1e-12);
  EXPECT_TRUE(near(velocity(), {0.6, 0, -0.8}, 1e-12));
}

TEST_F(FreeBodySetting, ALockedAxisKeepsItsSpinWhileTheOthersKeepTheirMomentum) {
  run(body("angular_momentum (5, 0, 20) torqueflags (1, 1, 0)") + "simulate time 0.1");
  const Rotation turn = plate().pose.rotation;
  const Vec3 momentum = turn(scaled({1, 3, 2}, turn.inverse()(plate().spin)));
  EXPECT_NEAR(plate().spin.z, 10, 1e-12);
  EXPECT_NEAR(momentum.x, 5, 1e-3);
  EXPECT_NEAR(momentum.y, 0, 1e-3);
}

TEST_F(FreeBodySetting, AMotionThatItsAxesRuleOutIsRefused) {
  expect_error(body("velocity (1, 1, 0) movement_axis (1, 0, 0)"), "along the axis of movement");
  expect_error(body("angular_momentum (1, 0, 1) rotation_axis (0, 0, 1)"), "about the axis");
  expect_error(body("velocity (2, 0, 0) forceflags (0, 1, 1) limit_vel 1"),
               "above the speed limit");
}

TEST_F(FreeBodySetting, ANewInertiaAfterARestartKeepsTheSpin) {
  restate(
      "angular_momentum (0, 0, 20)",
      "angular_momentum (0, 0, 20) moment_of_inertia principal (4, 4, 8) off_diagonal (0, 0, 0)");
  EXPECT_TRUE(near(plate().spin, {0, 0, 10}, 1e-12));
}

TEST_F(FreeBodySetting, ANewVelocityAfterARestartActsAndTheOldOneDoesNot) {
  const std::string pushed = "external_force (200, 0, 0) velocity (1, 0, 0)";
  for (const auto& [after, speed] :
       {std::pair{"velocity (1, 0, 0)", 2}, {"", 2}, {"velocity (5, 0, 0)", 5}}) {
    restate(pushed, after);
    EXPECT_NEAR(velocity().x, speed, 1e-9) << after;
  }
}

TEST_F(FreeBodySetting, NewAxesAndStopsAfterARestartMakeNoJump) {
  const std::string turning = "angular_momentum (0, 0, 20) rotation_axis (0, 0, 1)";
  for (const std::string& after :
       {turning + " positive_angle_limit 1",
        std::string("rotation_axis (1, 0, 0) suspension k_t 0 c_t 0 k_r 1e6 c_r 0")}) {
    restate(turning, after);
    EXPECT_TRUE(near(plate().pose.to_lab({1, 0, 0}), {std::cos(0.1), std::sin(0.1), 0}, 1e-9))
        << after;
    EXPECT_TRUE(near(plate().spin, {}, 1e-9)) << after;
  }
}

TEST_F(FreeBodySetting, ItsCentreCannotBeMovedByARestart) {
  restate("velocity (1, 0, 0)", "center_of_mass (0.01, 0, 0)");
  EXPECT_NEAR(value("id_plate.xcm"), 0.01001, 1e-12);
  begin();
  EXPECT_THAT(error_of("read file a.restart \n" + body("center_of_mass (0, 0.2, 0)")),
              HasSubstr("has its center_of_mass at (0, 0, 0)"));
}

}  // namespace
}  // namespace scree
