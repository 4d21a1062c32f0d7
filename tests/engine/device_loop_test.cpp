#include "dialects/session.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class DeviceLoop : public Sandbox {
 protected:
  struct End {
    std::string error;
    Step step;
    Step steps_on_device;
    std::string restart_file;
  };

  End end_of(const std::string& script, LoopShape shape, const std::string& boundary) {
    start(boundary);
    session().simulation.set_loop_shape(shape);
    std::string error;
    try {
      run(script + "\n write_restart end.restart");
    } catch (const Error& failure) {
      error = failure.what();
    }
    const Engine& simulation = session().simulation;
    return {error, simulation.clock().step, simulation.progress().steps_on_device,
            error.empty() ? read("end.restart") : ""};
  }

  /// Runs a script in both loops, which must end alike.
  End compare(const std::string& script, const std::string& boundary = "f f f") {
    const End host = end_of(script, LoopShape::host, boundary);
    End device = end_of(script, LoopShape::device, boundary);
    EXPECT_EQ(host.steps_on_device, 0);
    EXPECT_EQ(device.error, host.error);
    EXPECT_EQ(device.step, host.step);
    EXPECT_TRUE(device.restart_file == host.restart_file);
    return device;
  }
};

const std::string moving =
    "pair_style gran model hertz tangential history \n fix move all nve/sphere \n";
const std::string at_mesh =
    "fix wall all wall/gran model hertz tangential history mesh n_meshes 1 meshes m \n";

TEST_F(DeviceLoop, FindsPairsOnRingsOfOneTwoAndMoreCells) {
  for (const double diameter : {0.95, 0.7, 0.3}) {
    const End end = compare(moving + fmt::format("create_atoms 1 random 40 3 NULL \n set group all "
                                                 "diameter {} density 10 \n run 400",
                                                 diameter),
                            "p p p");
    EXPECT_EQ(end.steps_on_device, 399);
  }
}

TEST_F(DeviceLoop, MakesRoomForMorePairs) {
  // Each has fourteen neighbours within the skin.
  const End end = compare(moving +
                              "lattice bcc 0.4 \n create_atoms 1 box \n set group all diameter "
                              "0.35 density 2500 \n set atom 1 vx 1 \n run 100",
                          "p p p");
  EXPECT_EQ(end.steps_on_device, 99);
}

TEST_F(DeviceLoop, MakesRoomForTheContactsInACorner) {
  const Vec3 x{0.5, 0, 0};
  const Vec3 y{0, 0.5, 0};
  const Vec3 z{0, 0, 0.5};
  write_stl("m.stl", sheet({}, x, y, 1) + sheet({}, y, z, 1) + sheet({}, z, x, 1));
  const End end = compare(moving + "fix m all mesh/surface file m.stl type 1 \n" + at_mesh +
                          "create_atoms 1 single 0.051 0.051 0.051 \n set atom 1 diameter 0.1 "
                          "density 2500 vx -1 vy -1 vz -1 \n run 1000");
  EXPECT_EQ(end.steps_on_device, 999);
  EXPECT_GT(value("vx[1]"), 0);
}

TEST_F(DeviceLoop, LeavesAVeryFineMeshToTheHost) {
  write_stl("m.stl", square(0.05, 50));
  const End end = compare(moving + "fix m all mesh/surface file m.stl type 1 \n" + at_mesh +
                          "fix rise all move/mesh mesh m linear 0 0 2 \n create_atoms 1 single 0 0 "
                          "0.051 \n set atom 1 diameter 0.1 density 2500 \n run 1000");
  EXPECT_EQ(end.steps_on_device, 0);
  EXPECT_GT(value("vz[1]"), 2);
  EXPECT_THAT(screen(), HasSubstr("does not handle more than 32 triangles within a particle"));
}

TEST_F(DeviceLoop, GoesOnFromLegToLeg) {
  const End end = compare(
      moving +
          "create_atoms 1 random 30 3 NULL \n set group all diameter 0.5 density 10 \n run 5000",
      "p p p");
  EXPECT_EQ(end.steps_on_device, 4999);
}

TEST_F(DeviceLoop, AnEditorReadsTheOutputsOfTheStepBefore) {
  write_stl("m.stl", square(0.5));
  const End end = compare(moving + "fix m all mesh/surface/stress file m.stl type 1 \n" + at_mesh +
                          "create_atoms 1 single 0 0 0.049 \n set atom 1 diameter 0.1 density 2500 "
                          "\n fix push all addforce 0 0 -1 \n"
                          "variable d equal 0.1+1e-7*(f_m[3]+2*f_push[3]) \n fix grow all adapt "
                          "100 atom diameter v_d \n run 1000");
  EXPECT_EQ(end.steps_on_device, 980);
  EXPECT_NE(value("radius[1]"), 0.05);
}

TEST_F(DeviceLoop, AnErrorComesAtItsProperStep) {
  const End end = compare(moving +
                          "create_atoms 1 single 0 0 0 \n variable g equal 1/(step-700) \n fix "
                          "weight all gravity v_g vector 0 0 -1 \n run 1000");
  EXPECT_THAT(end.error, HasSubstr("divides by zero"));
  EXPECT_EQ(end.step, 700);
}

TEST_F(DeviceLoop, SoDoesABlowUp) {
  const End end = compare(moving +
                              "create_atoms 1 single 0 0 0 \n set atom 1 vx 1 \n fix drag all "
                              "viscous 1.3e5 \n run 1000",
                          "s s s");
  EXPECT_THAT(end.error, HasSubstr("has blown up"));
  EXPECT_GT(end.step, 16);
}

TEST_F(DeviceLoop, NamesWhatKeepsItOnTheHost) {
  const End end = compare(moving +
                          "create_atoms 1 single 0 0 0 \n variable pull atom 1-x \n fix spring all "
                          "addforce v_pull 0 0 \n run 100");
  EXPECT_EQ(end.steps_on_device, 0);
  EXPECT_THAT(
      screen(),
      HasSubstr("the host takes the steps, since the device loop does not handle fix spring"));
}

}  // namespace
}  // namespace scree
