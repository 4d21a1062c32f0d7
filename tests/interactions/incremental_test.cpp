#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

/// A sphere is led over a plane, a mesh or another sphere that is so large that it is flat.
class HertzSpring : public Sandbox, public testing::WithParamInterface<const char*> {
 protected:
  void start_with(const std::string& law) {
    start("f f m");
    add_sphere({0, 0, 0.01 - shallow}, 0.01);
    run(R"(unfix move
           group ball id 1
           fix bounce all property/global coefficientRestitution peratomtypepair 2 1 1 1 1)");
    use(law);
    if (std::string(GetParam()) == "sphere") add_sphere({0, 0, -1e4}, 1e4);
    run("run 0");
  }

  void use(const std::string& law) {
    const std::string laws = "model hertz tangential " + law;
    const std::string ground = GetParam();
    run("pair_style gran " + laws);
    if (ground == "plane") run("fix wall all wall/gran " + laws + " primitive type 2 zplane 0");
    if (ground != "mesh") return;
    write_stl("floor.stl", square(0.5));
    run("fix floor all mesh/surface file floor.stl type 2");
    run("fix wall all wall/gran " + laws + " mesh n_meshes 1 meshes floor");
  }

  /// Returns the work that this takes.
  double lead(double along, double down) {
    constexpr int steps = 200;
    const Vec3 move = Vec3{along, 0, -down} / steps;
    run(fmt::format("fix path ball move linear {} 0 {}", move.x / 1e-5, move.z / 1e-5));
    double work = 0;
    for (int step = 0; step < steps; ++step) {
      const Vec3 before = vector("f", 1);
      run("run 1");
      work -= dot(0.5 * (before + vector("f", 1)), move);
    }
    return work;
  }

  static constexpr double shallow = 2e-5;
  static constexpr double shift = 4e-6;
};

TEST_P(HertzSpring, PressingAddsNoShearForceAndUnloadingTakesItsShare) {
  for (const char* law : {"incremental_history", "stick_slip", "history"}) {
    start_with(law);
    lead(shift, 0);
    const double shear_modulus = 1e7 / (4 * (2 - 0.3) * (1 + 0.3));
    const double sheared = -8 * shear_modulus * std::sqrt(0.01 * shallow) * shift;
    EXPECT_NEAR(value("fx[1]") / sheared, 1, 1e-5) << law;
    // The contact's radius doubles, and halves again.
    const double expected = std::string(law) == "history" ? 2 : 1;
    lead(0, 3 * shallow);
    EXPECT_NEAR(value("fx[1]") / sheared, expected, 1e-5) << law;
    lead(0, -3 * shallow);
    EXPECT_NEAR(value("fx[1]") / sheared, expected / 2, 1e-5) << law;
  }
}

TEST_P(HertzSpring, NoClosedPathGivesOutEnergy) {
  const auto work_of_cycles = [&](const char* law, bool shears_first) {
    start_with(law);
    double work = 0;
    for (int cycle = 0; cycle < 3; ++cycle) {
      for (const double sign : {1.0, -1.0}) {
        if (shears_first) work += lead(sign * shift, 0);
        work += lead(0, sign * 3 * shallow);
        if (!shears_first) work += lead(sign * shift, 0);
      }
    }
    return work;
  };
  for (const char* law : {"incremental_history", "stick_slip"}) {
    EXPECT_GT(work_of_cycles(law, true), 0) << law;
    EXPECT_GT(work_of_cycles(law, false), 0) << law;
  }
  EXPECT_LT(work_of_cycles("history", true), 0);
}

INSTANTIATE_TEST_SUITE_P(Grounds, HertzSpring, testing::Values("plane", "mesh", "sphere"),
                         [](const auto& test) { return test.param; });

using History = Sandbox;

TEST_F(History, GoesOnUnderANewModelThatHasTheSameSpring) {
  start();
  write_stl("floor.stl", square(0.5));
  add_sphere({0, 0, 0.0099}, 0.01, {}, {0, 1, 0});
  add_sphere({0.5, 0, 0.5}, 0.01, {}, {0, 1, 0});
  add_sphere({0.5, 0, 0.4801}, 0.01);
  const auto use = [&](const char* laws) {
    run(
        fmt::format("pair_style gran model hertz {0} \n"
                    "fix wall all wall/gran model hertz {0} mesh n_meshes 1 meshes floor \n run 1",
                    laws));
    return Vec3{value("fx[1]"), value("fx[2]"), 0};
  };
  run("unfix move \n fix floor all mesh/surface file floor.stl type 2");
  use("tangential history");
  run("run 100 \n set group all omegay 0");
  const Vec3 sheared = use("tangential history");
  ASSERT_GT(std::min(sheared.x, sheared.y), 0.01);
  EXPECT_TRUE(near(use("tangential history rolling_friction epsd2"), sheared, 1e-9));
  EXPECT_TRUE(near(use("tangential stick_slip rolling_friction epsd2"), sheared, 1e-9));
  EXPECT_TRUE(near(use("tangential history"), sheared, 1e-9));
  use("tangential no_history");
  EXPECT_EQ(use("tangential history"), Vec3{});
}

/// The files hold a sheared pair, and a sheared contact with a mesh that has a reference point.
TEST_F(History, OfStickSlipInAFileOfAnyFormatGoesOnWithItsForces) {
  copy_in("tests/data/restart");
  for (const char* file : {"sheared_1.restart", "sheared_2.restart"}) {
    reset();
    run(fmt::format("read_restart {} \n include sheared.inc", file));
    const std::array<Vec3, 2> saved{vector("f", 1), vector("f", 2)};
    const double torque = value("f_floor[5]");
    ASSERT_GT(std::min(saved[0].x, saved[1].x), 0.01);
    // The force acts half the overlap below the floor.
    EXPECT_NEAR(torque, 0.5e-4 * saved[0].x, 1e-12);
    run("run 100");
    EXPECT_TRUE(near(vector("f", 1), saved[0], 1e-9)) << file;
    EXPECT_TRUE(near(vector("f", 2), saved[1], 1e-9)) << file;
  }
}

}  // namespace
}  // namespace scree
