#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

/// A fix is restated after `read_restart` with its old ID and new arguments.
class RestatedFix : public Sandbox {
 protected:
  RestatedFix() { write_stl("plate.stl", square(0.1)); }

  void save_and_read(const std::string& script) {
    reset();
    run(R"(units si
           boundary p p p
           region box block -0.5 0.5 -0.5 0.5 -0.5 0.5
           create_box 1 box
           timestep 1e-3
           create_atoms 1 single 0 0 0.3
           set atom 1 diameter 0.01
           )" +
        script + "\n write_restart saved");
    reset();
    run("read_restart saved");
  }

  Vec3 mesh_output(int first) {
    const auto at = [&](int k) { return value(fmt::format("f_m[{}]", first + k)); };
    return {at(0), at(1), at(2)};
  }

  const std::string plate =
      "fix m all mesh/surface/stress file plate.stl reference_point 0.1 0 0\n";
};

TEST_F(RestatedFix, DeformStartsFromThePresentBox) {
  const std::string squeeze = "fix cell all deform 1 x erate -0.1 y erate -0.1 z erate -0.1\n";
  save_and_read(squeeze + "run 1000");
  run("fix cell all deform 1 z erate -0.01 x volume y volume \n run 1000");
  EXPECT_NEAR(value("vol"), 0.729, 1e-12);
  EXPECT_NEAR(value("lz"), 0.9 * 0.99, 1e-12);
  save_and_read(squeeze + "run 1000");
  run(squeeze + "run 1000");
  EXPECT_NEAR(value("lz"), 0.8, 1e-12);
  run("change_box all z scale 0.5 \n run 1000");
  EXPECT_NEAR(value("lz"), 0.36, 1e-12);
}

TEST_F(RestatedFix, WhatAVariableHasChangedAlreadyIsNotAppliedAgain) {
  const std::string variables = "variable d equal -0.1*time \n variable rate equal -0.1 \n";
  save_and_read(variables + "fix cell all deform 1 z variable v_d v_rate \n run 1000");
  run(variables + "fix cell all deform 1 z variable v_d v_rate x erate -0.1 \n run 1000");
  EXPECT_NEAR(value("lz"), 0.8, 1e-12);
  run("change_box all z scale 0.5 \n run 1000");
  EXPECT_NEAR(value("lz"), 0.3, 1e-12);

  save_and_read(variables + "fix p all move variable v_d NULL NULL NULL NULL NULL \n run 1000");
  run(variables + "fix p all move variable v_d v_d NULL NULL NULL NULL \n run 1000");
  EXPECT_TRUE(near(vector("", 1), {-0.2, -0.1, 0.3}, 1e-12));
}

TEST_F(RestatedFix, DeformKnowsItsOwnStateInAFileOfFormatOne) {
  copy_in("tests/data/restart");
  for (const auto& [rule, length] :
       {std::pair{"x erate -0.1 z erate -0.1", 0.8}, {"x volume z erate -0.01", 0.9 * 0.99}}) {
    reset();
    run(fmt::format("read_restart deformed_1.restart \n fix cell all deform 1 {} \n run 1000",
                    rule));
    EXPECT_NEAR(value("lz"), length, 1e-12) << rule;
  }
}

TEST_F(RestatedFix, APathStartsFromWhereTheParticlesAre) {
  save_and_read(
      "variable dx equal 0.1*time \n fix p all move variable v_dx NULL NULL NULL NULL NULL \n run "
      "1000");
  run("variable more equal 0.2*(time-1) \n fix p all move variable v_more NULL NULL NULL NULL NULL "
      "\n run 1000");
  EXPECT_NEAR(value("x[1]"), 0.3, 1e-12);
  save_and_read("fix p all move wiggle 0.1 0 0 4 \n run 1000");
  run("fix p all move wiggle 0 0.1 0 2 \n run 500");
  EXPECT_TRUE(near(vector("", 1), {0.1, 0.1, 0.3}, 1e-12));
}

TEST_F(RestatedFix, AMeshMotionTakesItsNewOriginAndStartsItsNewWave) {
  save_and_read(plate +
                "fix go all move/mesh mesh m rotate origin 0 0 0 axis 0 0 1 period 4 \n run 1000");
  run(plate + "fix go all move/mesh mesh m rotate origin 0 0.2 0 axis 0 0 1 period 4 \n run 1000");
  EXPECT_TRUE(near(mesh_output(7), {0.1, 0.2, 0}, 1e-12));
  save_and_read(plate + "fix go all move/mesh mesh m linear 0.1 0 0 \n run 500");
  run(plate + "fix go all move/mesh mesh m wiggle amplitude 0 0.1 0 period 2 \n run 500");
  EXPECT_TRUE(near(mesh_output(7), {0.15, 0.1, 0}, 2e-4));
}

TEST_F(RestatedFix, AMeshTakesANewReferencePointOrShapeAndOtherwiseKeepsItsPlace) {
  const std::string moved = plate + "fix go all move/mesh mesh m linear 0.1 0 0 \n run 1000";
  save_and_read(moved);
  run("fix m all mesh/surface/stress file plate.stl move 0 0.3 0 reference_point 0.1 0 0 \n run 0");
  EXPECT_TRUE(near(mesh_output(7), {0.2, 0, 0}, 1e-12));
  EXPECT_THAT(screen(), testing::HasSubstr("WARNING: mesh m keeps its position and size"));
  save_and_read(moved);
  run("fix m all mesh/surface/stress file plate.stl reference_point 0 0.3 0 \n run 0");
  EXPECT_TRUE(near(mesh_output(7), {0, 0.3, 0}, 1e-12));
  save_and_read(moved);
  write_stl("plate.stl", sheet({}, {0.1, 0, 0}, {0, 0.3, 0}));
  run(plate + "run 0");
  EXPECT_TRUE(near(mesh_output(7), {0.1, 0, 0}, 1e-12));
}

TEST_F(RestatedFix, AMirrorImageIsANewMesh) {
  const auto corner = [](double up) {
    return sheet({}, {0.1, 0, 0}, {0, 0.2, 0}) + sheet({}, {0.1, 0, 0}, {0, 0, up});
  };
  write_stl("plate.stl", corner(0.05));
  save_and_read(plate + "run 0");
  write_stl("plate.stl", corner(-0.05));
  run(plate);
  EXPECT_THAT(screen(), testing::HasSubstr("Reinitialising: the mesh"));
}

TEST_F(RestatedFix, ACheckpointKeepsItsMeshWhateverHasBecomeOfTheFile) {
  write("a.in", "region box block -1 1 -1 1 -1 1 \n create_box 1 box \n timestep 1e-3 \n" + plate +
                    R"x(fix go all move/mesh mesh m linear 0.1 0 0
                       run 1000
                       shell 'kill -TERM $PPID'
                       run 1000
                       print "at $(f_m[7])")x");
  ASSERT_EQ(scree("a.in").status, 75);
  write_stl("plate.stl", sheet({}, {0.1, 0, 0}, {0, 0.3, 0}));
  EXPECT_THAT(scree("a.in --resume").output, testing::ContainsRegex("at 0\\.(3|29999)"));
}

TEST_F(RestatedFix, ALongPeriodicFloorStillRepeatsWithANewReferencePoint) {
  write_stl("plate.stl", square(0.75));
  const auto floor = [](double x) {
    return fmt::format(R"(fix kn all property/global kn peratomtypepair 1 1000
                          fix kt all property/global kt peratomtypepair 1 1
                          fix gn all property/global gamman peratomtypepair 1 0
                          fix gt all property/global gammat peratomtypepair 1 0
                          fix m all mesh/surface/stress file plate.stl move 0 0 0.296 reference_point {} 0 0
                          fix w all wall/gran model hooke/stiffness mesh n_meshes 1 meshes m
                          )",
                       x);
  };
  save_and_read(floor(0) + "fix go all move/mesh mesh m linear 3 0 0 \n run 1000");
  run(floor(0.1) + "run 1");
  EXPECT_NEAR(value("fz[1]"), 1, 1e-6);
}

TEST_F(RestatedFix, AServoKeepsOnlyWhatFitsItsNewAxisAndTarget) {
  const auto servo = [](const char* axis, double target) {
    return fmt::format(R"(fix kn all property/global kn peratomtypepair 1 1
                          fix kt all property/global kt peratomtypepair 1 1
                          fix gn all property/global gamman peratomtypepair 1 0
                          fix gt all property/global gammat peratomtypepair 1 0
                          fix m all mesh/surface/stress/servo file plate.stl com 0 0 0 ctrlPV force &
                              axis {} target_val {} vel_max 0.1 kp 0 ki 0.1
                          fix w all wall/gran model hooke/stiffness mesh n_meshes 1 meshes m
                          )",
                       axis, target);
  };
  // With no load, the speed is 0.01 times the time since the integral was cleared.
  const auto way_after = [&](const char* axis, double target) {
    save_and_read(servo("1 0 0", 1) + "run 1000");
    run(servo(axis, target));
    const Vec3 before = mesh_output(10);
    run("run 1000");
    return mesh_output(10) - before;
  };
  EXPECT_TRUE(near(way_after("1 0 0", 1), {0.015, 0, 0}, 2e-5));
  EXPECT_TRUE(near(way_after("1 0 0", 0.1), {0.005, 0, 0}, 2e-5));
  EXPECT_TRUE(near(way_after("0 1 0", 1), {0, 0.005, 0}, 6e-6));
}

}  // namespace
}  // namespace scree
