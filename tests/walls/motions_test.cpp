#include "support/keyword_sandbox.hpp"

namespace scree {

namespace {

using testing::HasSubstr;

/// The meshes are far from the one ball, unless a test places another.
class Motions : public KeywordSandbox {
 protected:
  void start_with_mesh(const Vec3& marker, const std::string& more = "") {
    begin();
    run(
        fmt::format("simulation_timestep 1e-3\n"
                    "mesh id m file floor.stl material glass reference_point ({}, {}, {})\n{}",
                    marker.x, marker.y, marker.z, more));
  }

  Vec3 marker(const std::string& mesh = "m") {
    return {value("id_" + mesh + ".x"), value("id_" + mesh + ".y"), value("id_" + mesh + ".z")};
  }

  /// Where a motion takes a point of the mesh.
  Vec3 carried(const Vec3& point, const std::string& motion, double time) {
    start_with_mesh(point, "mesh_module motion id go meshes {m} " + motion);
    run(fmt::format("simulate time {}", time));
    return marker();
  }
};

TEST_F(Motions, AFileGivesDisplacementsAndTurnsAboutACentreThatGoesAlong) {
  write("m.csv",
        "# tend, dx, dy, dz, dPhi, axis\n0,0,0,0,0,0,0,0\n0.0105, 0.2, 0, 0, 0, 0, 0, 0\n"
        "0.03 0 0 0.1 90 0 0 2\n");
  const std::string file = "file m.csv center_of_rotation (0.1, 0, 0)";
  EXPECT_TRUE(near(carried({0.4, 0, 0}, file, 0.007), {0.4 + 0.2 * 7 / 10.5, 0, 0}, 1e-14));
  EXPECT_TRUE(near(carried({0.4, 0, 0}, file, 0.05), {0.3, 0.3, 0.1}, 1e-14));
}

TEST_F(Motions, AFileInLocalFramesSteersLikeAVehicle) {
  // A quarter of a circle of radius 0.2 / pi, and then a quarter turn about the new x axis.
  write("m.csv", "0.01 0.1 0 0 90 0 0 1\n0.02 0.1 0 0 90 1 0 0\n");
  const std::string file =
      "file m.csv use_local_frame_displacement yes use_local_frame_rotation yes";
  const double radius = 0.2 / pi;
  EXPECT_TRUE(near(carried({0, 0, 0}, file, 0.01), {radius, radius, 0}, 1e-14));
  EXPECT_TRUE(near(carried({0, 0.3, 0}, file, 0.03), {radius, radius + 0.1, 0.3}, 1e-14));
  EXPECT_TRUE(near(carried({0, 0.3, 0}, "file m.csv", 0.03), {-0.1, 0, 0}, 1e-14));
}

TEST_F(Motions, AFileGoesByTheSimulationsTimeUnlessItsTimerIsReset) {
  write("m.csv", "0.01 0.1 0 0 0 0 0 0\n0.02 0 0.1 0 0 0 0 0\n");
  for (const auto& [keywords, expected] :
       {std::pair{"", Vec3{0, 0.05, 0}},
        {"reset_motion_timer yes", {0.05, 0, 0}},
        {"time_offset -0.012", {0.03, 0, 0}},
        {"time_offset 0.002 initial_shift yes", {0.1, 0.07, 0}}}) {
    start_with_mesh({}, "simulate time 0.01");
    run(fmt::format("fix go all move/mesh/file mesh m file m.csv {}\nrun 2\nrun 3", keywords));
    EXPECT_TRUE(near(marker(), expected, 1e-14)) << keywords;
  }
}

TEST_F(Motions, AfterARestartAFileGoesOnAndAnotherStartsItsOwnClock) {
  write("first.csv", "0.01 0.1 0 0 0 0 0 0\n");
  write("second.csv", "0.01 0 0.1 0 0 0 0 0\n");
  const std::string motion = "fix go all move/mesh/file mesh m file ";
  const std::string reset_timer = " reset_motion_timer yes \n";
  start_with_mesh({}, motion + "first.csv" + reset_timer + "run 8 \n write_restart a.restart");
  for (const auto& [file, expected] :
       {std::pair{"first.csv", Vec3{0.1, 0, 0}}, {"second.csv", {0.08, 0.05, 0}}}) {
    reset();
    run("read_restart a.restart \n pair_style none \n fix m all mesh/surface/stress file floor.stl "
        "type 1 reference_point 0.08 0 0");
    run(fmt::format("{}{}{}run 5", motion, file, reset_timer));
    EXPECT_TRUE(near(marker(), expected, 1e-14)) << file;
  }
}

TEST_F(Motions, ABadFileIsRefusedAtItsLine) {
  for (const auto& [rows, text] :
       {std::pair{"t,dx\n", "m.csv:1: error: expected a number, not 't'"},
        {"1,0,0,1,0,0,0,0\n#REF!,0,0,1,0,0,0,0\n", "m.csv:2: error: a cell holds the spreadsheet"},
        {"1 0 0 0\n", "expected 8 numbers"},
        {"1 0 0 0 30 0 0 0\n", "a rotation angle needs an axis"},
        {"1 1 0 0 0 0 0 0\n1 1 0 0 0 0 0 0\n",
         "m.csv:2: error: the end time of this row must be later than 1"},
        {"# nothing\n", "holds no motion"}}) {
    write("m.csv", rows);
    expect_error("mesh_module motion id go file m.csv", text);
  }
}

TEST_F(Motions, AnExcenterGoesRoundWithoutTurning) {
  EXPECT_TRUE(near(
      carried({0.3, 0.1, 0}, "excenter axis (0, 0, 2) eccentricity (0.05, 0, 0) period 0.04", 0.01),
      {0.25, 0.15, 0}, 1e-14));
}

TEST_F(Motions, ACoinsNormalGoesRoundAndItsRimComesBack) {
  const std::string coin =
      "coin origin (0, 0, 0) axis (0, 0, 1) tilting_axis (0, 1, 0) initial_tilt 30 period 0.04";
  const double c = std::sqrt(0.75);
  EXPECT_TRUE(near(carried({0.5, 0, c}, coin, 0.01), {0, 0.5, c}, 1e-14));
  // The lowest point of the rim has become its highest.
  EXPECT_TRUE(near(carried({c, 0, -0.5}, coin, 0.02), {c, 0, 0.5}, 1e-14));
}

TEST_F(Motions, ContactsFeelTheVelocityOfTheDisplacement) {
  // A ball that falls onto a rising floor leaves at (1 + e) u + e v.
  write("m.csv", "1 0 0 0.5 0 0 0 0\n");
  for (const char* motion :
       {"file m.csv", "excenter axis (1, 0, 0) eccentricity (0, 50, 0) omega 0.01",
        "coin origin (0, -50, 0) axis (0, 0, 1) tilting_axis (0, 1, 0) initial_tilt -90 omega "
        "0.01"}) {
    begin();
    add_ball({0, 0, 0.0101}, {0, 0, -1});
    run(fmt::format("mesh_module motion id go {}\n", motion));
    run("mesh id m file floor.stl material glass mesh_modules {go}\nsimulate time 0.004");
    EXPECT_NEAR(value("vz[1]"), 1.25, 0.01) << motion;
  }
}

TEST_F(Motions, AFollowerKeepsItsPlaceOnAFreeBodyThatIsDefinedAfterIt) {
  start_with_mesh({0.3, 0, 0}, R"(
      mesh_module motion id ride meshes {m} follow/6dof body
      mesh_module 6dof id free mass 1 center_of_mass (0.1, 0, 0) velocity (0, 0, 1) &
        moment_of_inertia principal (1, 1, 1) off_diagonal (0, 0, 0) angular_momentum (0, 0, 10)
      mesh id body file floor.stl material glass mesh_modules {free}
      simulate time 0.05)");
  EXPECT_TRUE(near(marker(), {0.1 + 0.2 * std::cos(0.5), 0.2 * std::sin(0.5), 0.05}, 1e-5));
  EXPECT_NEAR(norm(marker() - marker("body")), 0.2, 1e-14);
  EXPECT_EQ(value("id_free.center_of_mass_z"), value("id_body.zcm"));
  EXPECT_THAT(error_of("mesh id third file floor.stl material glass\n"
                       "fix tow all move/mesh mesh third follow/6dof m\nsimulate time 0"),
              HasSubstr("cannot follow a wall that itself follows"));
}

TEST_F(Motions, EachHasTheSameBitsInBothDialects) {
  write("m.csv", "0.02 0.1 0 0 90 0 1 1\n");
  const std::string about = "origin 0.1 0 0 axis 0 1 1 ";
  const std::string keyword_about = "origin (0.1, 0, 0) axis (0, 1, 1) ";
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"viblin axis 1 2 0 order 2 amplitude 0.1 0.2 phase 1 2 period 0.03 0.07",
       "viblin axis (1, 2, 0) amplitudes {0.1, 0.2} phases {1, 2} periods {0.03, 0.07}"},
      {"vibrot " + about + "order 1 amplitude 0.1 phase 0 period 0.03",
       "vibrot " + keyword_about + "amplitude 0.1 period 0.03"},
      {"rotate " + about + "omega v_rate", "rotate/variable " + keyword_about + "omega v_rate"},
      {"linear/variable v_rate 0 1", "linear velocity (v_rate, 0, 1)"},
      {"excenter axis 0 1 1 eccentricity 0.1 0 0 period 0.03",
       "excenter axis (0, 1, 1) eccentricity (0.1, 0, 0) period 0.03"},
      {"coin " + about + "tilting_axis 1 0 0 initial_tilt 5 period 0.03",
       "coin " + keyword_about + "tilting_axis (1, 0, 0) initial_tilt 5 period 0.03"},
      {"file m.csv center_of_rotation 0.1 0 0", "file m.csv center_of_rotation (0.1, 0, 0)"}};
  const Vec3 point{0.3, 0.2, 0.1};
  for (const auto& [fix, module] : pairs) {
    std::vector<Vec3> ends;
    for (const std::string& motion : {"fix go all move/mesh/gran mesh m " + fix,
                                      "mesh_module motion id go meshes {m} " + module}) {
      start_with_mesh(point, "variable rate equal 100*time\n" + motion + "\nsimulate time 0.01");
      ends.push_back(marker());
    }
    EXPECT_TRUE(near(ends[0], ends[1], 0)) << module;
    EXPECT_GT(norm(ends[0] - point), 1e-4) << module;
  }
}

}  // namespace

}  // namespace scree
