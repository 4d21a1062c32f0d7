#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

/// Of a ball of radius 0.01 on a wall.
double hertz_overlap(double force) {
  return std::pow(force / (4.0 / 3 * test_young * std::sqrt(0.01)), 2.0 / 3);
}

class Drives : public KeywordSandbox {
 protected:
  static std::string driven(const std::string& freedoms, const std::string& wall) {
    return fmt::format(
        "mesh_module drive id d {} \n {} id lid material glass mesh_modules {{d}} \n", freedoms,
        wall);
  }
  Vec3 place() { return {value("id_lid.x"), value("id_lid.y"), value("id_lid.z")}; }
  /// Four balls that stay where they are, with their tops at z = 0.1.
  void add_fixed_balls() {
    for (const Vec3& p : {Vec3{0.2, 0, 0}, {-0.2, 0, 0}, {0, 0.2, 0}, {0, -0.2, 0}}) {
      add_ball(p + Vec3{0, 0, 0.09});
    }
    run("integrator disable yes");
  }
};

const char* const mesh_lid =
    "mesh file floor.stl translate (0, 0, 0.1) reference_point (0, 0, 0.1)";
const char* const plane_lid = "primitive_wall type plane normal_axis z offset 0.1";
const char* const disk_lid =
    "primitive_wall type disk center (0, 0, 0.1) normal (0, 0, 1) radius 0.5";
const char* const rectangle_lid =
    "primitive_wall type plane origin (-0.5, -0.5, 0.1) point_1 (0.5, -0.5, 0.1) point_2 (-0.5, "
    "0.5, 0.1)";

class DrivenLids : public Drives, public testing::WithParamInterface<const char*> {};

TEST_P(DrivenLids, HoldAStressWhileTheyAreDragged) {
  add_fixed_balls();
  run("variable area equal 0.5 \n" +
      driven("z stress -80 area v_area x velocity 0.1 maximum_velocity 0.1", GetParam()) +
      "simulate time 0.05");
  EXPECT_NEAR(value("id_d.fz"), 40, 1e-4);
  EXPECT_NEAR(value("id_d.fx"), -0.4 * 40, 1e-4);
  EXPECT_TRUE(near(place(), {0.005, 0, 0.1 - hertz_overlap(10)}, 1e-8));
  EXPECT_NEAR(value("id_d.dz"), -hertz_overlap(10), 1e-8);
  EXPECT_EQ(value("id_lid.fx"), value("id_d.fx"));
  const double before = value("id_d.work");
  run("simulate time 0.05");
  EXPECT_NEAR(value("id_d.work") - before, 0.4 * 40 * 0.005, 1e-6);
}

TEST_P(DrivenLids, HoldAForceWhileTheyTurn) {
  add_fixed_balls();
  run(driven("z force -40 rz velocity 0.5 maximum_velocity 0.1", GetParam()) + "simulate time 0.1");
  EXPECT_NEAR(value("id_d.fz"), 40, 1e-4);
  EXPECT_NEAR(value("id_d.tz"), -0.4 * 40 * 0.2, 1e-4);
  EXPECT_NEAR(value("id_d.rz"), 0.05, 1e-12);
}

TEST_P(DrivenLids, HoldAForceAndATorqueAtOnce) {
  add_fixed_balls();
  run(driven("z force -40 rz torque 1.5 maximum_velocity 0.1 maximum_angular_velocity 0.05",
             GetParam()) +
      "simulate time 0.1");
  EXPECT_NEAR(value("id_d.fz"), 40, 1e-4);
  EXPECT_NEAR(value("id_d.tz"), -1.5, 1e-5);
  EXPECT_NEAR(value("id_d.wz"), 0, 1e-6);
}

TEST_P(DrivenLids, StrikeABallFromBeyondTheSkin) {
  add_ball({0.1, 0, 0.05});
  run("material_properties glass coefficientRestitution 1 \n" +
      driven("z velocity -1", GetParam()) + "simulate time 0.05");
  EXPECT_TRUE(near(vector("v", 1), {0, 0, -2}, 1e-3));
  EXPECT_NEAR(value("id_d.work") / (test_mass(0.01) * 2), 1, 1e-3);
}

INSTANTIATE_TEST_SUITE_P(All, DrivenLids,
                         testing::Values(mesh_lid, plane_lid, disk_lid, rectangle_lid));

TEST_F(Drives, AFreeLidRestsOnItsWeightAndItsLoad) {
  add_fixed_balls();
  run("enable_gravity magnitude 10 \n" + driven("z load -3.9 mass 0.01", plane_lid) +
      "simulate time 0.05");
  EXPECT_NEAR(value("id_lid.fz"), 4, 1e-4);
  EXPECT_NEAR(value("id_d.dz"), -hertz_overlap(1), 1e-8);
  EXPECT_EQ(value("id_d.pull_z"), -3.9);
}

TEST_F(Drives, ASpringPullsAsADampedOscillator) {
  // Both have ω² = 10⁴ and a damping ratio of 0.1.
  run(driven("x spring 2e4 damping 40 velocity 0.3 rz spring 5e3 damping 10 velocity 2 mass 2 "
             "moment_of_inertia 0.5",
             disk_lid) +
      "simulate time 0.05");
  const double rate = std::sqrt(1e4 - 100);
  const double lag = std::exp(-10 * 0.05) * std::sin(rate * 0.05) / rate;
  const double lag_rate = std::exp(-10 * 0.05) * std::cos(rate * 0.05) - 10 * lag;
  EXPECT_NEAR(value("id_d.dx"), 0.3 * (0.05 - lag), 1e-6);
  EXPECT_NEAR(value("id_d.rz"), 2 * (0.05 - lag), 1e-5);
  EXPECT_NEAR(value("id_d.vx"), 0.3 * (1 - lag_rate), 2e-4);
  EXPECT_NEAR(value("id_d.pull_x"), 0.3 * (2e4 * lag + 40 * lag_rate), 0.05);
}

TEST_F(Drives, ASpringSliderSettlesAtTheFrictionOfItsNormalForce) {
  add_fixed_balls();
  run(driven("z force -40 x spring 1e4 damping 60 velocity 0.1 mass 0.1 maximum_velocity 0.1",
             plane_lid) +
      "simulate time 0.1");
  EXPECT_NEAR(value("id_d.pull_x"), 16, 1e-3);
  EXPECT_NEAR(value("id_d.dx"), 0.01 - 16 / 1e4, 1e-6);
}

TEST_F(Drives, ALidThatMayTiltComesToLieOnUnevenBalls) {
  add_ball({0.2, 0, 0.088});
  add_ball({-0.2, 0, 0.09});
  run("integrator disable yes \n material_properties glass coefficientFriction 0 \n" +
      driven("z force -20 ry torque 0 maximum_velocity 0.1 maximum_angular_velocity 0.5",
             disk_lid) +
      "simulate time 0.1");
  EXPECT_NEAR(value("id_d.ry"), std::atan(0.002 / 0.4), 1e-6);
  EXPECT_NEAR(value("id_d.fz"), 20, 1e-4);
}

TEST_F(Drives, ACylinderHoldsAPressureWithItsRadius) {
  for (const char* shape :
       {"axis z center (0, 0, 0)", "center_bottom (0,0,0) center_top (0,0,1)"}) {
    begin();
    add_fixed_balls();
    run(driven("radius pressure 300 height 0.1 maximum_velocity 0.5",
               fmt::format("primitive_wall type cylinder radius 0.22 {}", shape)) +
        "simulate time 0.05");
    const double radius = value("id_lid.radius");
    const double force = 300 * 2 * pi * radius * 0.1;
    EXPECT_NEAR(value("id_lid.fr"), force, 1e-4) << shape;
    EXPECT_NEAR(radius, 0.21 - hertz_overlap(force / 4), 1e-8) << shape;
    // That of loading a Hertz spring, and a little for the dampers.
    EXPECT_GT(value("id_d.work"), 0.4 * force * hertz_overlap(force / 4)) << shape;
    EXPECT_NEAR(value("id_d.dr"), radius - 0.22, 1e-12);
  }
}

TEST_F(Drives, AShrinkingCylinderGivesABallItsVelocity) {
  add_ball({0.2, 0, 0});
  run("material_properties glass coefficientRestitution 0.5 \n" +
      driven("radius velocity -1",
             "primitive_wall type cylinder radius 0.23 axis z center (0,0,0)") +
      "simulate time 0.03");
  EXPECT_TRUE(near(vector("v", 1), {-1.5, 0, 0}, 5e-3));
}

TEST_F(Drives, VelocitiesMayBeFormulasAndANewDriveTakesOverTheMotion) {
  run("variable speed equal 2*time \n variable follow equal id_d.vx \n" +
      driven("x velocity v_speed y velocity v_follow", disk_lid) + "simulate time 0.1");
  EXPECT_NEAR(value("id_lid.x"), 0.01 + 1e-6, 1e-12);
  EXPECT_NEAR(value("id_lid.y"), 0.01 - 1e-6, 1e-12);
  run("mesh_module drive id d x free mass 1 \n simulate time 0.1");
  EXPECT_NEAR(value("id_d.dx"), 0.02, 1e-12);
  EXPECT_NEAR(value("id_lid.y"), 0.01 - 1e-6, 1e-12);
}

TEST_F(Drives, AnAutomaticTimeStepResolvesASpring) {
  add_ball({0, 0, 0.5});
  run("simulation_timestep auto \n" +
      driven("x spring 1e10 damping 0 velocity 1 mass 1e-2", plane_lid) + "simulate time 1e-5");
  EXPECT_NEAR(value("id_d.dx"), 1e-5 - 1e-6 * std::sin(10.0), 2e-8);
}

TEST_F(Drives, ServeTheLiggghtsDialectAndSoDoMotions) {
  start();
  add_sphere({0, 0, 0.01}, 0.01);
  run(R"(fix floor all wall/gran model hertz tangential history primitive type 1 zplane 0
         fix lid all wall/gran model hertz tangential history primitive type 1 zplane 0.021
         fix sink all move/mesh mesh floor linear 0 0 -0.01
         fix press all drive mesh lid z force -5 maximum_velocity 0.1
         run 5000
         unfix sink
         run 5000)");
  EXPECT_NEAR(value("f_lid[3]"), 5, 1e-4);
  EXPECT_NEAR(value("f_floor[3]"), -5, 1e-4);
  EXPECT_NEAR(value("f_floor[9]"), -5e-4, 1e-12);
  EXPECT_NEAR(value("f_lid[9]"), 0.0195 - 2 * hertz_overlap(5), 1e-8);
}

TEST_F(Drives, APrimitiveKeepsItsPlaceAcrossARestartUnlessItIsStatedAnew) {
  add_ball({0, 0, 0.5});
  run(driven("z velocity -1", plane_lid) + "simulate time 0.01 \n write_restart a.restart");
  for (const auto& [offset, expected] : {std::pair{0.1, 0.09}, {0.2, 0.2}}) {
    reset();
    run(fmt::format(
        "read_restart a.restart \n primitive_wall id lid material glass type plane normal_axis z "
        "offset {}",
        offset));
    EXPECT_NEAR(value("id_lid.z"), expected, 1e-12);
  }
}

TEST_F(Drives, WarnOfATargetWithTheWrongSign) {
  const std::string tube = "primitive_wall type cylinder radius 0.3 axis z center (0,0,0)";
  for (const auto& [freedom, wall] : {std::pair<std::string, std::string>{"z force ", plane_lid},
                                      {"z force ", mesh_lid},
                                      {"radius force ", tube}}) {
    for (const int target : {-40, 40}) {
      begin();
      add_fixed_balls();
      run(driven(fmt::format("{}{} maximum_velocity 0.1", freedom, target), wall) +
          "simulate time_steps 1001");
      EXPECT_EQ(screen().find("moves away from all particles") != std::string::npos, target > 0)
          << wall << ", " << target;
    }
  }
}

TEST_F(Drives, RefuseWhatTheyCannotDo) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"z force -1", "'z force' needs the keyword 'maximum_velocity'"},
      {"rz torque 1", "needs the keyword 'maximum_angular_velocity'"},
      {"x free", "'x free' needs the keyword 'mass'"},
      {"rz free", "needs the keyword 'moment_of_inertia'"},
      {"x velocity 1 mass 2", "this is only for a translation or radius that is free"},
      {"x velocity 1 x locked", "this degree of freedom is given twice"},
      {"radius velocity 1", "only a primitive cylinder has a radius"},
      {"rx velocity 1", "an infinite wall can rotate only about its own normal"},
      {"z stress 1 area 0 maximum_velocity 1", "the area or height for 'z' is 0"},
      {"x spring -1 damping 0 velocity 0 mass 1", "neither may be negative"},
      {"x spring 1e11 damping 0 velocity 0 mass 1", "too stiff for this time step"}};
  for (const auto& [freedoms, message] : cases) {
    expect_error(driven(freedoms, plane_lid) + "simulate time_steps 2", message);
  }
  expect_error(driven("radius velocity -1",
                      "primitive_wall type cylinder radius 0.001 axis z "
                      "center (0,0,0)") +
                   "simulate time 0.01",
               "has shrunk to zero");
  expect_error(driven("z force 1 maximum_velocity 1", "mesh file floor.stl solid no") +
                   "simulate time_steps 1",
               "this drive cannot measure a load");
}

TEST_F(Drives, AreNamedWhereAServoIsRefused) {
  const std::string servo =
      "mesh_module servo id d center_of_mass (0,0,0) maximum_velocity 1 target_val 1 \n";
  expect_error(servo + "mesh_module motion id m linear velocity (1,0,0) \n" + mesh_lid +
                   " material glass mesh_modules {d, m} \n simulate time_steps 1",
               "'mesh_module drive'");
  expect_error(servo + mesh_lid + " material glass mesh_modules {d} surface_velocity (1,0,0)",
               "'mesh_module drive'");
  expect_error(servo + plane_lid + " material glass mesh_modules {d}", "'mesh_module drive'");
}

}  // namespace
}  // namespace scree
