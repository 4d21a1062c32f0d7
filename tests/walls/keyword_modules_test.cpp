#include "dialects/session.hpp"
#include "support/keyword_sandbox.hpp"
#include "walls/mesh.hpp"

namespace scree {

namespace {

using testing::HasSubstr;

class KeywordModules : public KeywordSandbox {
 protected:
  static std::string servo(const std::string& keywords) {
    return "mesh_module servo id press center_of_mass (0, 0, 0.1) maximum_velocity 1 target_val "
           "10 " +
           keywords + '\n';
  }

  static std::string plate(const std::string& modules, const std::string& more = "") {
    return fmt::format(
        "mesh id plate file floor.stl material glass translate (0, 0, 0.1) mesh_modules {{{}}} "
        "{}\n",
        modules, more);
  }

  static std::string free_body(const std::string& keywords) {
    return "mesh_module 6dof id free mass 2 center_of_mass (0, 0, 0.1) moment_of_inertia principal "
           "(1, 1, 2) off_diagonal (0, 0, 0) " +
           keywords + '\n';
  }

  Vec3 centre() { return {value("id_plate.xcm"), value("id_plate.ycm"), value("id_plate.zcm")}; }

  /// Where the mesh has taken a point.
  Vec3 carried(const Vec3& point) {
    return session().simulation.fixes().get<Mesh>("plate", "").surface().pose().to_lab(point);
  }
};

TEST_F(KeywordModules, TheTablesOfStylesGiveCommandsWithKeywords) {
  add_ball({0, 0, 0.5}, {1, 0, 1});
  run("mesh_module orbit id swirl radius 0.02 period 0.1 \n" + plate("swirl") +
      "enforce2d id flat \n simulate time 0.05");
  EXPECT_TRUE(near(carried({0.1, 0, 0.1}), {0.06, 0, 0.1}, 1e-8));
  EXPECT_TRUE(near(vector("v", 1), {1, 0, 0}, 0));
}

TEST_F(KeywordModules, AServoHasItsDefaultsOutputsAndOptions) {
  // Free of particles, the speed is kp times the limit, along -z.
  run(servo("") + plate("press") + "simulate time_steps 101");
  EXPECT_TRUE(near(centre(), {0, 0, 0.1 - 1e-5}, 1e-15));
  EXPECT_EQ(value("id_plate[12]"), value("id_plate.zcm"));
  const auto speed_after = [&](const std::string& option) {
    run("modify_command id plate old_style yes " + option + "\n simulate time_steps 1");
    const double before = centre().z;
    run("simulate time_steps 100");
    return (centre().z - before) / 1e-3;
  };
  EXPECT_NEAR(speed_after("servo/vel_max 3"), -0.03, 1e-10);
  EXPECT_NEAR(speed_after("servo/ctrlParam 0.5 0 0"), -1.5, 1e-10);
  EXPECT_NEAR(speed_after("servo/target_val -1"), 1.5, 1e-10);
  EXPECT_EQ(speed_after("servo/integrate stop"), 0);
  EXPECT_NEAR(speed_after("servo/integrate start"), 1.5, 1e-10);
}

TEST_F(KeywordModules, AServosAxisIsNormalisedAndItsValuesAreThoseAfterScaling) {
  run("mesh module servo id press center_of_mass (1, 2, 3) maximum_velocity 1 target_val 1 mode "
      "auto ratio 0.1 axis (0, 30, 40)\n" +
      plate("press", "scale 0.5 rotate axis (1, 0, 0) angle 30") + "simulate time_steps 101");
  EXPECT_TRUE(near(centre(), {1, 2.0006, 3.0008}, 1e-12));
}

TEST_F(KeywordModules, AStiffnessServoHoldsATorqueAStressAndNothing) {
  for (const auto& [control, force] : {std::pair{"ctrlPV torque axis (0, 1, 0) target_val 3", 10.0},
                                       {"ctrlPV stress area v_area target_val 50", 25.0},
                                       {"target_val 0", 0.0}}) {
    begin();
    add_ball({0.3, 0, 0.0901});
    run("integrator disable yes \n variable area equal 0.5 \n" +
        servo(std::string("mode stiffness ") + control) + plate("press") + "simulate time 0.02");
    EXPECT_NEAR(value("id_plate.fz"), force, 0.01) << control;
  }
}

TEST_F(KeywordModules, AServoNeedsItsRequiredKeywords) {
  const std::vector<std::string> required{"id a", "center_of_mass (0,0,0)", "maximum_velocity 1",
                                          "target_val 1"};
  for (const std::string& missing : required) {
    std::string command = "mesh_module servo";
    for (const std::string& given : required) command += given == missing ? "" : ' ' + given;
    expect_error(command, "needs the keyword '" + missing.substr(0, missing.find(' ')) + "'");
  }
  expect_error(servo("mode auto"), "needs the keyword 'ratio'");
  expect_error(servo("ctrlPV stress"), "needs the keyword 'area'");
  expect_error(servo("axis (0, 0, 0)"), "a direction cannot be zero");
  expect_error(servo("maximum_velocty 1"), "did you mean 'maximum_velocity'?");
}

TEST_F(KeywordModules, AServosSpeedMustBePositive) {
  expect_error(servo("maximum_velocity 0"), "must be positive");
}

TEST_F(KeywordModules, AServosSpeedMustBeUnderHalfASkinInAStep) {
  expect_error(servo("maximum_velocity 100") + plate("press") + "simulate time 0",
               "must be below skin / (2 dt) = 100");
  expect_error(servo("") + plate("press") +
                   "modify_command id plate old_style yes servo/vel_max 200 \n simulate time 0",
               "of 200 must be below");
}

TEST_F(KeywordModules, AServoMayNotLeaveThroughAFixedBoundary) {
  const std::string leaving =
      servo("maximum_velocity 90 kp 1") + plate("press") + "simulate time 0.02";
  expect_error(leaving, "has left the box through a fixed boundary");
  begin();
  run("boundary_conditions z periodic\n" + leaving);
  EXPECT_LT(centre().z, -1.5);
}

TEST_F(KeywordModules, AServoExcludesAMotion) {
  expect_error(
      servo("") + plate("press") +
          "mesh_module motion id m meshes {plate} linear velocity (1, 0, 0) \n simulate time 0",
      "a mesh with a servo cannot have a fix move/mesh or a motion module");
}

TEST_F(KeywordModules, AServoExcludesAFreeBody) {
  expect_error(servo("") + free_body("") + plate("press, free"),
               "a servo cannot have a 6dof module");
}

TEST_F(KeywordModules, AModuleThatWouldDoNothingIsNotPassedOver) {
  expect_error("mesh_module motion id m linear velocity (1, 0, 0) \n simulate time 0",
               "this motion is not applied to any mesh");
  expect_error(servo("") + plate("press") + "disable_command id press",
               "is part of the mesh plate");
  run(servo("") + "simulate time 0");
  EXPECT_THAT(error_of(servo("ratio 1") + "simulate time 0"),
              HasSubstr("the mesh plate still has the earlier module"));
  EXPECT_THAT(screen(), HasSubstr("ratio has no effect without 'mode auto'"));
  run(plate("press") + "simulate time 0 \n disable_command id plate \n simulate time 0");
  for (const std::string& module :
       {servo(""), free_body(""), std::string("mesh_module wear id w model finnie\n")}) {
    expect_error(module + "simulate time 0", "test.in:1:1: error: this module acts on nothing");
  }
}

TEST_F(KeywordModules, ChangingAServoNeedsTheOldStyle) {
  expect_error(servo("") + plate("press") + "modify_command id plate servo/target_val 1",
               "need 'old_style yes'");
}

TEST_F(KeywordModules, MotionsFollowTheirClosedForms) {
  const std::string about_z = " origin (0, 0, 0) axis (0, 0, 1) ";
  const std::vector<std::pair<std::string, Vec3>> cases{
      {"linear velocity (4, v_minus_two, 0)", {1.1, -0.05, 0}},
      {"rotate" + about_z + "period 0.1", {0, 1, 0}},
      {"rotate" + about_z + "omega v_minus_two", {std::cos(0.05), -std::sin(0.05), 0}},
      {"wiggle amplitude (0, 0, 0.2) period 0.1", {1, 0, 0.2}},
      {"riggle" + about_z + "period 0.1 amplitude 30", {std::sqrt(0.75), 0.5, 0}}};
  for (const auto& [motion, end] : cases) {
    begin();
    run("variable minus_two equal -2 \n mesh_module motion id m " + motion + '\n' + plate("m") +
        "simulate time 0.025 \n disable_command id m \n simulate time 0.01");
    EXPECT_TRUE(near(carried({1, 0, 0}), end, 2e-4)) << motion;
  }
}

TEST_F(KeywordModules, AFreeBodyFallsWithinItsConstraints) {
  const double fall = -9.807 * 0.1 * 0.1 / 2;
  const std::vector<std::pair<std::string, Vec3>> cases{
      {"velocity (1, 0, 0) external_force (0, 4, 0)", {0.1, 0.01, fall}},
      {"movement_axis (1, 0, 1)", {fall / 2, 0, fall / 2}},
      {"velocity (1, 1, 0) forceflags (0, 1, 0)", {0.1, 0.1, 0}},
      {"limit_vel 0.1", {0, 0, -0.01 + 0.01 / 2 / 9.807}}};
  for (const auto& [keywords, shift] : cases) {
    begin();
    run("enable_gravity \n" + free_body(keywords) + plate("free") + "simulate time 0.1");
    EXPECT_TRUE(near(centre() - Vec3{0, 0, 0.1}, shift, 1e-6)) << keywords;
  }
}

TEST_F(KeywordModules, AFreeBodyPrecessesSwingsAndStops) {
  // A symmetric top's axis goes round L at the rate |L| / I_xx.
  run(free_body("angular_momentum (30, 0, 40)") + plate("free") + "simulate time 0.1");
  EXPECT_TRUE(
      near(carried({0, 0, 1.1}) - centre(), Rotation::about({0.6, 0, 0.8}, 5)({0, 0, 1}), 1e-6));
  const auto angle_with = [&](const std::string& keywords) {
    begin();
    run(free_body("angular_momentum (0, 0, 20) " + keywords) + plate("free") + "simulate time 0.1");
    return std::atan2(carried({1, 0, 0}).y, carried({1, 0, 0}).x);
  };
  EXPECT_NEAR(angle_with("suspension k_t 0 c_t 0 k_r 800 c_r 0"), 0.5 * std::sin(2), 1e-7);
  EXPECT_NEAR(angle_with("suspension k_t 0 c_t 0 k_r 0 c_r 20"), 1 - std::exp(-1), 1e-4);
  EXPECT_NEAR(angle_with("rotation_axis (0, 0, 1) positive_angle_limit 30"), pi / 6, 1e-12);
  EXPECT_NEAR(angle_with("torqueflags (1, 1, 0) suspension k_t 0 c_t 0 k_r 800 c_r 20"), 1, 1e-12);
  expect_error(free_body("positive_angle_limit 30"), "needs a rotation_axis");
  expect_error(
      free_body("suspension k_t 0 c_t 1e6 k_r 0 c_r 0") + plate("free") + "simulate time 0",
      "too large for this time step");
  expect_error(free_body("suspension k_t 1"), "needs the keyword 'c_t'");
  expect_error(free_body("moment_of_inertia principal (1, 1, 1) off_diagonal (2, 0, 0)"),
               "the moment of inertia must be positive");
}

TEST_F(KeywordModules, AFreeBodyTakesAParticlesMomenta) {
  add_ball({0.25, 0, 0.111}, {0, 0, -1});
  run(free_body("") + plate("free") + "simulate time 0.01");
  const double impulse = test_mass(0.01) * (1 + value("vz[1]"));
  const RigidBody& body = session().simulation.fixes().get<Mesh>("plate", "").surface().body();
  EXPECT_GT(impulse, 0.015);
  EXPECT_NEAR(body.velocity_at(centre()).z, -impulse / 2, 1e-8);
  EXPECT_NEAR(body.spin.y, 0.25 * impulse, 1e-7);
}

TEST_F(KeywordModules, ArchardWearIsLoadTimesDistanceOverHardness) {
  add_ball({0.1, 0, 0.1099});
  run("material_properties glass k_archard 0.01 hardness 1e6 \n integrator disable yes \n"
      "mesh_module wear id w model archard sum_wear_output mass density 7000 \n" +
      plate("w", "surface_velocity (2, 0, 0)") +
      "calculate maximum id deepest meshes all mesh_properties {wear} \n simulate time 0.01");
  const double volume = 0.01 * -value("id_plate.fz") * 0.02 / 1e6;
  EXPECT_GT(volume, 0);
  EXPECT_NEAR(value("id_plate.eroded_volume"), volume, 1e-9 * volume);
  EXPECT_NEAR(value("id_plate.eroded_mass"), 7000 * volume, 1e-5 * volume);
  EXPECT_NEAR(value("id_deepest"), volume / 0.5, 1e-9 * volume);
}

TEST_F(KeywordModules, MeshesComeAsObjAndVtk) {
  write("a.obj", "v 0 0 0\nv 0.5 0 0\nv 0.5 0.25 0\nv 0 0.25 0\nf 1 2 3 4\n");
  const std::string header =
      "# vtk DataFile Version 3.0\n\nASCII\nDATASET POLYDATA\nPOINTS 4 double\n0 0 0 0.5 0 0 0.5 "
      "0.25 0 0 0.25 0\n";
  write("a.vtk", header + "POLYGONS 1 5\n4 0 1 2 3\n");
  run("mesh id a file a.obj solid no \n mesh id b file a.vtk solid no scale_axes (2, 1, 1) \n "
      "write_dump all mesh/vtk both_*.vtu \n"
      "mesh id c file both_0.vtu solid no \n calculate sum id area meshes {c} mesh_properties "
      "{area}");
  EXPECT_DOUBLE_EQ(value("id_area"), 0.375);
  write("bad.vtk", header + "POLYGONS 1 4\n3 0 1 9\n");
  expect_error("mesh file bad.vtk solid no", "refers to a point that does not exist");
  write("bad.vtk", "not a mesh");
  expect_error("mesh file bad.vtk solid no", "cannot read 'bad.vtk'");
}

TEST_F(KeywordModules, BoundedWallsAreMetAtTheirNearestPoint) {
  const std::string rectangle =
      "type plane origin (0, 0, 0) point_1 (0.1, 0, 0) point_2 (0, 0.2, 0)";
  const std::string tube =
      "type cylinder center_bottom (0, 0, 0) center_top (0, 0.2, 0) radius 0.1";
  const std::string ring =
      "type disk center (0, 0, 0) normal (0, 0, 2) radius 0.2 inner_radius 0.1";
  // A centre, and the direction of the force for an overlap of 0.005.
  const std::vector<std::tuple<std::string, Vec3, Vec3>> cases{
      {rectangle, {0.05, 0.1, -0.005}, {0, 0, -1}},
      {rectangle, {0.103, 0.1, 0.004}, {0.6, 0, 0.8}},
      {rectangle, {0.12, 0.1, 0}, {}},
      {tube, {0.095, 0.1, 0}, {-1, 0, 0}},
      {tube, {0, 0.203, 0.104}, {0, 0.6, 0.8}},
      {tube, {0, 0, 0}, {}},
      {ring, {0.15, 0, 0.005}, {0, 0, 1}},
      {ring, {0, 0.097, 0.004}, {0, -0.6, 0.8}},
      {ring, {0, 0, 0}, {}},
      {"type cylinder axis y center (0.1, 0, 0) radius 0.1", {0.195, 0.9, 0}, {-1, 0, 0}}};
  for (const auto& [wall, point, direction] : cases) {
    begin();
    add_ball(point);
    run("primitive_wall id w material glass " + wall + "\n simulate time 0");
    EXPECT_TRUE(
        near(vector("f", 1), 4.0 / 3 * test_young * 0.1 * std::pow(0.005, 1.5) * direction, 1e-8))
        << wall;
  }
}

}  // namespace

}  // namespace scree
