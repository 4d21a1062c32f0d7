#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class Crushing : public Sandbox {
 protected:
  /// A servo presses a sphere against a floor with this force.
  void press_with(double force) {
    start();
    write_stl("lid.stl", square(0.5));
    add_sphere({0, 0, 0.01}, 0.01);
    run(fmt::format(R"(fix floor all wall/gran model hertz primitive type 2 zplane 0
                       fix lid all mesh/surface/stress/servo file lid.stl type 2 move 0 0 0.02 &
                           com 0 0 0.02 ctrlPV force axis 0 0 -1 target_val {} vel_max 0.4 mode stiffness
                       fix wall all wall/gran model hertz mesh n_meshes 1 meshes lid)",
                    force));
  }
};

// The force at an overlap of one radius is 733 N.
TEST_F(Crushing, IsAWarningAtFirstAndAnErrorOnceAWallPassesACentre) {
  press_with(50);
  run("run 10000");
  EXPECT_THAT(screen(), testing::Not(HasSubstr("far beyond")));
  press_with(600);
  run("run 10000");
  EXPECT_THAT(screen(), HasSubstr("at step 2000, particle 1 has an overlap of 40% of a radius"));
  press_with(2000);
  EXPECT_THAT(error_of("run 10000"),
              testing::AllOf(HasSubstr("particle 1 is crushed: a wall has reached its centre"),
                             HasSubstr("too soft")));
}

TEST_F(Crushing, IsAnErrorTooWhereTheFloorIsAFaceOfTheBox) {
  press_with(2000);
  EXPECT_THAT(error_of("change_box all z final 0 1 \n run 10000"), HasSubstr("is crushed"));
}

TEST_F(Crushing, AStrayGrainInAGapDoesNotStopARun) {
  press_with(2000);
  for (int k = 0; k < 50; ++k) add_sphere({0.6, 0.03 * k - 0.75, 0.01}, 0.01);
  run("fix weight all gravity 9.81 vector 0 0 -1 \n run 6000");
  EXPECT_LT(value("f_lid[12]"), 0);
  EXPECT_THAT(screen(), HasSubstr("particle 1 has an overlap of"));
}

TEST_F(Crushing, OutputHasNoPartInWhetherARunStops) {
  start();
  write_stl("lid.stl", square(0.5));
  add_sphere({0, 0, 0.01}, 0.01);
  // The lid passes the centre, and is back before the next look.
  run(R"(fix floor all wall/gran model hertz primitive type 2 zplane 0
         fix lid all mesh/surface file lid.stl type 2 move 0 0 0.02
         fix wall all wall/gran model hertz mesh n_meshes 1 meshes lid
         fix press all move/mesh mesh lid wiggle amplitude 0 0 -0.021 period 0.02
         thermo 10
         run 1000)");
  EXPECT_EQ(value("step"), 1000);
}

class Passing : public Sandbox {
 protected:
  /// One sphere flies at another, off its centre by `offset`.
  static void write_script(const std::string& model, double offset, const std::string& motion) {
    write("in", fmt::format(R"(units si
                 region box block -1 1 -1 1 -1 1
                 create_box 1 box
                 fix young all property/global youngsModulus peratomtype 1e5
                 fix poisson all property/global poissonsRatio peratomtype 0.3
                 fix bounce all property/global coefficientRestitution peratomtypepair 1 0.9
                 pair_style gran model {}
                 create_atoms 1 single -0.05 {} 0
                 create_atoms 1 single 0.0501 0 0
                 set group all diameter 0.02 density 2500
                 set atom 1 vx 100
                 group one id 1
                 group two id 2
                 {}
                 timestep 1e-5
                 run 500)",
                            model, offset, motion));
  }
};

TEST_F(Passing, TwoCentresThatPassEachOtherStopTheRunAtThatStep) {
  for (const auto& [model, offset] :
       {std::pair{"hertz", 0.0}, {"hertz limitForce on", 0.0}, {"hertz", 0.001}}) {
    write_script(model, offset, "fix move all nve/sphere");
    for (const auto& [flags, machine] :
         {std::pair{"", Machine{}}, {"", Machine{.ranks = 2}}, {"--loop device", Machine{}}}) {
      const Outcome outcome = scree(std::string("in ") + flags, machine);
      EXPECT_EQ(outcome.status, 1) << model;
      EXPECT_THAT(outcome.output, HasSubstr("at step 98, the overlap of particle 1 with another"));
    }
  }
}

TEST_F(Passing, SpheresThatRespondToNoForceMayPassAtWill) {
  for (const char* rest : {"", "fix move all nve/sphere \n fix hold two freeze"}) {
    write_script("hertz", 0, std::string("fix piston one move linear 20 0 0 \n") + rest);
    const Outcome outcome = scree("in");
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(outcome.output, testing::Not(HasSubstr("far beyond")));
  }
}

}  // namespace
}  // namespace scree
