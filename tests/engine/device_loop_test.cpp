#include "dialects/session.hpp"
#include "math/exact_sum.hpp"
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
    RunProgress last_run;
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
    return {error, simulation.clock().step, simulation.progress(),
            error.empty() ? read("end.restart") : ""};
  }

  /// Runs a script in both loops, which must end alike.
  End compare(const std::string& script, const std::string& boundary = "f f f") {
    const End host = end_of(script, LoopShape::host, boundary);
    End device = end_of(script, LoopShape::device, boundary);
    EXPECT_EQ(host.last_run.steps_on_device, 0);
    if (device.error.empty()) {
      EXPECT_EQ(device.last_run.steps_on_device, device.step - device.last_run.first_step);
    }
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
    compare(moving + fmt::format("create_atoms 1 random 40 3 NULL \n set group all "
                                 "diameter {} density 10 \n run 400",
                                 diameter),
            "p p p");
  }
}

TEST_F(DeviceLoop, MakesRoomForMorePairs) {
  // Each has fourteen neighbours within the skin.
  compare(moving +
              "lattice bcc 0.4 \n create_atoms 1 box \n set group all diameter "
              "0.35 density 2500 \n set atom 1 vx 1 \n run 100",
          "p p p");
}

TEST_F(DeviceLoop, MakesRoomForTheContactsInACorner) {
  const Vec3 x{0.5, 0, 0};
  const Vec3 y{0, 0.5, 0};
  const Vec3 z{0, 0, 0.5};
  write_stl("m.stl", sheet({}, x, y, 1) + sheet({}, y, z, 1) + sheet({}, z, x, 1));
  compare(moving + "fix m all mesh/surface file m.stl type 1 \n" + at_mesh +
          "create_atoms 1 single 0.051 0.051 0.051 \n set atom 1 diameter 0.1 "
          "density 2500 vx -1 vy -1 vz -1 \n run 1000");
  EXPECT_GT(value("vx[1]"), 0);
}

TEST_F(DeviceLoop, MakesRoomForAVeryFineMesh) {
  write_stl("m.stl", square(0.05, 50));
  compare(moving + "fix m all mesh/surface file m.stl type 1 \n" + at_mesh +
          "fix rise all move/mesh mesh m linear 0 0 2 \n create_atoms 1 single 0 0 "
          "0.051 \n set atom 1 diameter 0.1 density 2500 \n run 1000");
  EXPECT_GT(value("vz[1]"), 2);
}

TEST_F(DeviceLoop, GoesOnThroughManyRebuilds) {
  const End end = compare(
      moving +
          "create_atoms 1 random 30 3 NULL \n set group all diameter 0.5 density 10 \n run 5000",
      "p p p");
  EXPECT_GT(end.last_run.list_builds, 10);
}

TEST_F(DeviceLoop, AnEditorReadsTheOutputsOfTheStepBefore) {
  write_stl("m.stl", square(0.5));
  compare(moving + "fix m all mesh/surface/stress file m.stl type 1 \n" + at_mesh +
          "create_atoms 1 single 0 0 0.049 \n set atom 1 diameter 0.1 density 2500 "
          "\n fix push all addforce 0 0 -1 \n"
          "variable d equal 0.1+1e-7*(f_m[3]+2*f_push[3]) \n fix grow all adapt "
          "100 atom diameter v_d \n run 1000");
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

TEST_F(DeviceLoop, EvaluatesFormulasOfEachParticle) {
  const std::string pull =
      "create_atoms 1 single 0 0 0 \n variable pull atom {} \n"
      "fix spring all addforce v_pull 0 0 \n run 400";
  const End plain = compare(moving + fmt::format(fmt::runtime(pull), "1-x*sqrt(2+vx)"));
  EXPECT_LT(plain.last_run.traffic.waits, 100);
  // The host does this one, since a GPU's sine may differ in the last place.
  compare(moving + fmt::format(fmt::runtime(pull), "1-sin(x)"));
  EXPECT_GT(value("vx[1]"), 0);
}

TEST_F(DeviceLoop, KernelsReadWhereAWallIs) {
  write_stl("m.stl", square(0.5));
  const End end =
      compare(moving + "fix m all mesh/surface/stress file m.stl type 1 \n" + at_mesh +
              "fix sink all move/mesh mesh m linear 0 0 -1 \n create_atoms 1 single 0 0 0.6 \n"
              "variable pull atom f_m[9]-z \n fix spring all addforce 0 0 v_pull \n run 400");
  EXPECT_LT(value("vz[1]"), 0);
  EXPECT_LT(end.last_run.traffic.waits, 100);
}

/// A few spinning grains that collide with each other and with a floor.
const std::string on_floor =
    moving + "fix m all mesh/surface/stress file m.stl type 1 \n" + at_mesh +
    "lattice sc 0.1 origin 0.5 0.5 0.5 \n region bed block 0 0.3 0 0.3 0 0.2 \n"
    "create_atoms 1 region bed \n set group all diameter 0.101 density 2500 \n"
    "set atom 1 vx 0.2 omegay 3 \n set atom 7 vy 0.1 \n region low block INF INF INF INF INF 0.1 "
    "\n";

class StateInAFormula : public DeviceLoop, public testing::WithParamInterface<std::string> {};

TEST_P(StateInAFormula, IsReadByKernelsWithoutAWait) {
  write_stl("m.stl", square(0.5));
  const std::string script =
      on_floor +
      "compute top all reduce max z \n compute mean all reduce/region low ave vx \n"
      "fix mark all property/atom mark scalar yes no no 0.1 \n compute marks all reduce sum f_mark "
      "\n"
      "calculate center_of_mass id centre \n calculate maximum id high quantity z \n"
      "variable flow atom mass*vcm(all,z) \n compute nested all reduce sum v_flow \n"
      "compute spin all erotate/sphere \n fix seen all addforce 0 0 0 \n"
      "variable pull equal {} \n fix pull all addforce v_pull 0 0 \n"
      "variable rise equal 1e-6*v_pull \n fix rise all move/mesh mesh m linear/variable 0 0 v_rise "
      "\n"
      "run 400";
  compare(fmt::format(fmt::runtime(script), 0));
  const double undisturbed = value("vcm(all,x)");
  const End end = compare(fmt::format(fmt::runtime(script), GetParam()));
  EXPECT_EQ(end.error, "");
  EXPECT_NE(value("vcm(all,x)"), undisturbed);
  EXPECT_LT(end.last_run.traffic.waits - end.last_run.waits_in_rebuilds, 100);
}

INSTANTIATE_TEST_SUITE_P(DeviceLoop, StateInAFormula,
                         testing::Values("1e-3*f_m[3]", "f_m[5]", "1e-3*f_seen[3]", "ke/atoms",
                                         "erotate", "1e-3*fnorm", "c_spin", "c_top", "c_mean",
                                         "c_nested", "c_marks", "ramp(1,2)", "id_centre.z",
                                         "id_high", "count(all,low)/mass(all)", "xcm(all,z)",
                                         "vcm(all,x,low)", "1e-3*fcm(all,z)"));

TEST_F(DeviceLoop, APathFollowsATotalWithoutAWait) {
  write_stl("m.stl", square(0.5));
  const End end = compare(on_floor +
                          "group led id 18 \n variable speed equal ke \n"
                          "fix lead led move variable NULL NULL NULL 0 0 v_speed \n run 400");
  EXPECT_GT(value("vz[18]"), 0);
  EXPECT_LT(end.last_run.traffic.waits - end.last_run.waits_in_rebuilds, 100);
}

TEST_F(DeviceLoop, TheHostReadsStateThatGoesIntoAnInexactFunction) {
  write_stl("m.stl", square(0.5));
  const End end = compare(on_floor +
                          "variable pull atom x*exp(-ke) \n fix pull all addforce v_pull 0 0 \n"
                          "run 10 \n run 100");
  // Only the exact sum comes back in each step, and not even one number for each of 18 particles.
  EXPECT_LT(end.last_run.traffic.bytes_to_host, 100 * (sizeof(ExactSum) + 18 * sizeof(double)));
}

TEST_F(DeviceLoop, AFaultInTheStateIsAnErrorEvenWithoutParticles) {
  const End end = compare(moving +
                          "variable pull equal 1/(ke+30-step) \n"
                          "fix pull all addforce v_pull 0 0 \n run 100");
  EXPECT_THAT(end.error, HasSubstr("divides by zero"));
  EXPECT_EQ(end.step, 30);
}

TEST_F(DeviceLoop, AFaultInAMotionIsReportedAtThatFix) {
  write_stl("m.stl", square(0.5));
  const End end = compare(
      "fix m all mesh/surface file m.stl type 1 \n variable v equal 1/(ke+30-step) \n"
      "fix sink all move/mesh mesh m linear/variable 0 0 v_v \n run 100");
  EXPECT_THAT(end.error, testing::AllOf(HasSubstr("divides by zero"), HasSubstr(":3")));
}

TEST_F(DeviceLoop, ClearsMomentumWithoutAWait) {
  write_stl("m.stl", square(0.5));
  const End end = compare(on_floor + "fix still all momentum 1 linear 1 1 0 \n run 400");
  EXPECT_NEAR(value("vcm(all,x)"), 0, 1e-4);
  EXPECT_LT(end.last_run.traffic.waits - end.last_run.waits_in_rebuilds, 100);
}

TEST_F(DeviceLoop, ClearingMomentumDoesNotPassABlowUpOnToOthers) {
  const End end = compare(
      moving +
          "create_atoms 1 single 0 0 0 \n create_atoms 1 single 0.5 0.5 0 \n"
          "set atom 1 diameter 0.1 density 2500 \n set atom 2 diameter 0.002 density 2500 \n"
          "group big id 1 \n variable blow equal 1e10*(step==50) \n"
          "fix blow big addforce 0 0 v_blow \n"
          "fix still all momentum 1 linear 1 1 1 \n run 100",
      "s s s");
  EXPECT_THAT(end.error, HasSubstr("particle 1 moves"));
}

TEST_F(DeviceLoop, ClearsTheMomentumOfFastParticlesInTheStepOfTheirInsertion) {
  compare(moving +
          "region all_over block -1 1 -1 1 -1 1 \n"
          "fix grain all particletemplate/sphere 11 density constant 2500 radius constant 1e-5 \n"
          "fix mix all particledistribution/discrete 12 1 grain 1 \n"
          "fix pour all insert/pack seed 13 distributiontemplate mix region all_over insert_every "
          "once particles_in_region 5 vel constant 20 0 0 \n"
          "fix still all momentum 1 linear 1 1 1 \n run 1");
  EXPECT_EQ(value("atoms"), 5);
  EXPECT_NEAR(value("vcm(all,x)"), 0, 1e-12);
}

TEST_F(DeviceLoop, RebuildsTheListsInAStepThatClearsMomentum) {
  const End end =
      compare(moving +
                  "create_atoms 1 random 30 3 NULL \n set group all diameter 0.5 density 10 \n"
                  "fix still all momentum 1 linear 1 1 1 \n run 3000",
              "p p p");
  EXPECT_GT(end.last_run.list_builds, 5);
}

const std::string at_gate =
    "fix gate all mesh/surface file m.stl type 1 \n create_atoms 1 single 0.1 0.2 -0.005 \n"
    "set atom 1 diameter 0.002 density 2500 \n"
    "fix flow all massflow/mesh mesh gate vec_side 0 0 1 count once ";

TEST_F(DeviceLoop, AMeterDoesNotRemoveAParticleThatHasBlownUp) {
  write_stl("m.stl", square(0.5));
  const End end = compare(moving + at_gate +
                          "delete_atoms yes \n variable blow equal 1e4*(step>50) \n"
                          "fix blow all addforce 0 0 v_blow \n run 100");
  EXPECT_THAT(end.error, HasSubstr("blown up"));
}

TEST_F(DeviceLoop, AMetersFileHasItsRowsWhenARunFails) {
  write_stl("m.stl", square(0.5));
  const End end =
      end_of(moving + at_gate +
                 "file flow.txt \n set atom 1 vz 10 \n variable a atom 1e-9/((step-90)*(1+x)) \n"
                 "fix fail all addforce v_a 0 0 \n run 100",
             LoopShape::device, "f f f");
  EXPECT_THAT(end.error, HasSubstr("divides by zero"));
  reset();
  EXPECT_EQ(std::ranges::count(read("flow.txt"), '\n'), 2);
}

TEST_F(DeviceLoop, RunsAForceFromTheTableOfStyles) {
  compare(moving +
          "create_atoms 1 single 0 0 0 \n set atom 1 vx 1 vz 1 \n fix flat all enforce2d "
          "\n run 100");
  EXPECT_EQ(value("vz[1]"), 0);
  EXPECT_EQ(value("vx[1]"), 1);
}

/// A bed at rest between a floor and a servo, with a thermo line of totals and averages.
class DeviceTrafficOfABed : public DeviceLoop {
 protected:
  RunProgress steady_run(double spacing, int thermo, const std::string& more = "") {
    write_stl("m.stl", square(1));
    const std::string bed = fmt::format(
        "lattice sc {0} origin 0.5 0.5 0.5 \n region bed block -1 1 -1 1 0 0.4 \n"
        "create_atoms 1 region bed \n set group all diameter {1} density 2500 \n"
        "fix m all mesh/surface/stress/servo file m.stl type 1 move 0 0 0.4 com 0 0 0.4 ctrlPV "
        "force axis 0 0 -1 target_val 100 vel_max 0.01 \n",
        spacing, 1.001 * spacing);
    const std::string outputs = fmt::format(
        "fix floor all wall/gran model hertz tangential history primitive type 1 zplane 0 \n"
        "fix weight all gravity 10 vector 0 0 -1 \n compute spin all erotate/sphere \n"
        "compute top all reduce max z vz \n compute mean all reduce ave vx fz \n"
        "thermo_style custom step atoms ke c_spin c_top[1] c_top[2] c_mean[2] f_m[3] \n"
        "thermo {} \n run 10 \n run 800",
        thermo);
    const End end = end_of(moving + bed + at_mesh + more + outputs, LoopShape::device, "p p f");
    EXPECT_EQ(end.error, "");
    return end.last_run;
  }
};

TEST_F(DeviceTrafficOfABed, AThermoLineCopiesNoArrayOfTheParticles) {
  const auto bytes_per_line = [&](double spacing) {
    const DeviceTraffic traffic = steady_run(spacing, 10).traffic - steady_run(spacing, 0).traffic;
    EXPECT_GT(traffic.bytes_to_host, 0);
    return (traffic.bytes_to_host + traffic.bytes_to_device) / 80;
  };
  // With 200 and with 3125 particles. The smallest array has four bytes for each.
  const std::int64_t few = bytes_per_line(0.2);
  const std::int64_t many = bytes_per_line(0.08);
  EXPECT_EQ(many, few);
  EXPECT_LT(many, 4 * 3125);
}

TEST_F(DeviceTrafficOfABed, WithoutOutputTheHostWaitsOnceInManySteps) {
  const RunProgress run = steady_run(0.2, 0);
  EXPECT_EQ(run.steps_on_device, 800);
  EXPECT_LT(run.traffic.waits, 800 / 16);
}

TEST_F(DeviceTrafficOfABed, WearIsAddedUpOnTheDevice) {
  const std::string belt =
      "fix k all property/global k_finnie peratomtypepair 2 1 1 1 1 \n"
      "fix belt all mesh/surface/stress file m.stl type 1 surface_vel 1 0 0 wear finnie \n"
      "fix rub all wall/gran model hertz tangential history mesh n_meshes 1 meshes belt \n";
  const DeviceTraffic traffic = steady_run(0.2, 0, belt).traffic;
  EXPECT_GT(value("f_belt[10]"), 0);
  // A record of each of the 100 contacts in each step would be 16 bytes.
  EXPECT_LT(traffic.bytes_to_host, 800 * 100);
}

TEST_F(DeviceLoop, AdvanceGoesOnWithTheListsAndTheArraysWhereTheyAre) {
  end_of(moving +
             "lattice sc 0.2 \n create_atoms 1 box \n set group all diameter 0.201 density "
             "2500 \n run 0",
         LoopShape::device, "p p p");
  session().advance(1);
  session().advance(20);
  const RunProgress& progress = session().simulation.progress();
  EXPECT_EQ(progress.steps_on_device, 20);
  EXPECT_EQ(progress.list_builds, 0);
  EXPECT_LT(progress.traffic.bytes_to_host + progress.traffic.bytes_to_device, 4 * 1000);
}

}  // namespace
}  // namespace scree
