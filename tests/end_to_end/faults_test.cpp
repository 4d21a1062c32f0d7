#include <chrono>
#include <filesystem>
#include <regex>

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "io/restart/restart_file.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;
using testing::Not;

namespace fs = std::filesystem;

class Faults : public Sandbox {
 protected:
  /// A bed that settles on a floor.
  const std::string bed = R"(units si
boundary f f f
region box block 0 0.03 0 0.03 -0.01 0.05
create_box 1 box
fix young all property/global youngsModulus peratomtype 5e6
fix poisson all property/global poissonsRatio peratomtype 0.3
fix bounce all property/global coefficientRestitution peratomtypepair 1 0.5
fix friction all property/global coefficientFriction peratomtypepair 1 0.4
pair_style gran model hertz tangential history
fix floor all wall/gran model hertz tangential history primitive type 1 zplane 0
fix cup all wall/gran model hertz tangential history primitive type 1 zcylinder 0.014 0.015 0.015
fix grain all particletemplate/sphere 1 density constant 2500 radius constant 0.002
fix mix all particledistribution/discrete 2 1 grain 1
region column cylinder z 0.015 0.015 0.014 0 0.04
fix fill all insert/pack seed 3 distributiontemplate mix region column all_in yes insert_every once particles_in_region 150
fix weight all gravity 9.81 vector 0 0 -1
fix move all nve/sphere
timestep 4e-5
)";

  Outcome run_bed(const std::string& rest, const std::string& flags = "", Machine machine = {}) {
    write("a.in", bed + rest);
    return scree("a.in " + flags, machine);
  }
};

TEST_F(Faults, ABlowUpStopsWithItsCauseAndASnapshotAndSparesTheRestartFiles) {
  const std::string script = "run 3000 \n timestep 6e-4 \n restart 1 a b \n run 1000";
  const Outcome outcome = run_bed(script);
  EXPECT_EQ(outcome.status, 1);
  std::smatch found;
  ASSERT_TRUE(std::regex_search(outcome.output, found,
                                std::regex("blown up at step ([0-9]+): particle [0-9]+ moves .*")));
  const int step = std::stoi(found[1]);
  EXPECT_LT(step, 3100);
  EXPECT_THAT(outcome.output,
              HasSubstr("likely cause: the time step of 0.0006 is 2.45 of the Rayleigh time"));
  EXPECT_THAT(read(fmt::format("blow_up_{}.vtp", step)), HasSubstr("Name=\"omega\""));
  for (const char* path : {"a", "b"}) {
    EXPECT_LT(read_restart_file(path).child("clock").integer("step"), step);
  }
  EXPECT_THAT(run_bed(script, "", {.ranks = 3}).output, HasSubstr(found[0]));
}

TEST_F(Faults, AStateThatIsNotFiniteNeverTakesThePlaceOfACheckpoint) {
  const Outcome outcome = run_bed(
      "run 5 \n variable kick equal (step>7)*1e308 \n fix kick all addforce v_kick 0 0 \n run 9",
      "--checkpoint-every 0");
  EXPECT_THAT(outcome.output,
              HasSubstr("blown up at step 8: particle 1 has a position, velocity or"));
  EXPECT_EQ(read_restart_file("a.in.checkpoint").child("clock").integer("step"), 7);
}

TEST_F(Faults, AParticleMayGetFastByDegrees) {
  start("m m m");
  add_sphere({}, 0.001);
  run("fix weight all gravity 1e4 vector 0 0 -1 \n run 5000");
  EXPECT_NEAR(value("vz[1]"), -500, 1e-6);
}

TEST_F(Faults, APathMayBeAsFastAsItLikes) {
  start();
  add_sphere({}, 0.001);
  run("fix path all move linear 250 0 0 \n run 10");
  EXPECT_NEAR(value("x[1]"), 0.025, 1e-12);
}

TEST_F(Faults, CoincidentCentresGiveNoNaNWithAnyWall) {
  start();
  write_stl("square.stl", square(0.5));
  add_sphere({}, 0.01);
  add_sphere({}, 0.01);
  run(R"(fix plane all wall/gran model hertz tangential history primitive type 1 xplane 0
fix tube all wall/gran model hertz tangential history primitive type 1 ycylinder 0.005 0 0
fix mesh all mesh/surface file square.stl
fix sheet all wall/gran model hertz tangential history rolling_friction epsd2 mesh n_meshes 1 meshes mesh
dump d all contacts 1 contacts.txt
run 10)");
  EXPECT_TRUE(std::isfinite(value("ke+erotate+fnorm")));
  EXPECT_THAT(read("contacts.txt"), Not(HasSubstr("nan")));
}

TEST_F(Faults, TheSummaryCountsLostParticlesEvenIfTheyAreIgnored) {
  const std::string output = run_bed(R"(thermo_modify lost ignore
dump d all custom 2000 post/d_*.txt id
run 3000
unfix floor
run 3000)")
                                 .output;
  EXPECT_THAT(output, HasSubstr("6000 steps, up to the time 0.24\n"));
  EXPECT_THAT(output, HasSubstr("0 at the end, 150 inserted, 150 lost\n"));
  EXPECT_THAT(output, testing::ContainsRegex("Wall time .*forces and motion [0-9]+%"));
  EXPECT_THAT(output, HasSubstr("post/d_*.txt (4 files"));
}

TEST_F(Faults, TheSummaryHasTheLargestOverlap) {
  EXPECT_THAT(run_bed(R"(unfix fill
create_atoms 1 single 0.015 0.015 0.0018
create_atoms 1 single 0.015 0.015 0.02
create_atoms 1 single 0.015 0.015 0.0235
set group all diameter 0.004
run 0)")
                  .output,
              HasSubstr("25% of a radius, of particle 2 at step 0"));
}

TEST_F(Faults, ProgressIsPlainInABatchAndStaysOutOfTheLog) {
  const std::string output = run_bed("run 100", "--progress 1e-9").output;
  EXPECT_THAT(output, testing::ContainsRegex(
                          "\nscree: 50% of the run, step 50, [0-9]+ steps/s, 0:00:0. left\n"));
  EXPECT_THAT(output + read("log.liggghts"), Not(HasSubstr("\r")));
  EXPECT_THAT(read("log.liggghts"), Not(HasSubstr("steps/s")));
}

TEST_F(Faults, ProgressIsABarOnATerminal) {
  write("a.in", bed + "run 100");
  const Outcome outcome =
      Job("", {},
          fmt::format(
              R"(exec script -qec "'{}' a.in --progress 1e-9" /dev/null </dev/null >output.txt)",
              Job::program()))
          .wait();
  EXPECT_THAT(outcome.output, HasSubstr("\r[##########          ] 50% of the run, step 50"));
  EXPECT_THAT(outcome.output, HasSubstr("\r\x1b[K     100      150"))
      << "the bar makes way for a line";
}

TEST_F(Faults, AnUnwritablePathIsFoundBeforeTheFirstStep) {
  write("plain", "");
  for (const char* line :
       {"dump d all custom 500 plain/d.txt id", "dump d all custom/vtk 500 plain/d.vtkhdf id",
        "dump d all custom 500 . id", "restart 500 plain/r", "write_restart plain/r",
        "write_data plain/${n}", "thermo_csv plain/t.csv", "output_settings file plain/o_*.vtm",
        "print a file plain/p", "dump d all custom ${n} plain/d.txt id",
        "calculate center_of_mass id c file plain/c",
        "fix a all ave/time 1 1 500 v_n file plain/a overwrite"}) {
    for (const char* before : {"", "run 1\n"}) {
      const Outcome outcome = run_bed(fmt::format("variable n equal 1\n{}{}\nrun 1", before, line));
      EXPECT_EQ(outcome.status, 1) << line;
      EXPECT_THAT(outcome.output,
                  testing::ContainsRegex("a.in:2[01]:[0-9]+: error: cannot [a-z ]+ '(plain|\\.)"));
      EXPECT_THAT(outcome.output, Not(HasSubstr("Loop time"))) << line;
    }
  }
}

TEST_F(Faults, AFullDiskIsAnErrorWithThePathInEveryFormat) {
  // Otherwise this would be the first file that is too large.
  write("open_in_paraview.py", "");
  for (const char* path : {"d.txt", "d_*.vtk", "d_*.vtp", "d.vtkhdf"}) {
    const std::string name = path;
    write(
        "a.in",
        bed + fmt::format("dump d all custom{} 1 {} id x y z vx vy vz fx fy fz radius mass\nrun 20",
                          name == "d.txt" ? "" : "/vtk", path));
    const Outcome outcome =
        Job("a.in -log none", {}, name == "d.vtkhdf" ? "ulimit -f 1000" : "ulimit -f 12").wait();
    EXPECT_EQ(outcome.status, 1) << path;
    EXPECT_THAT(outcome.output,
                testing::ContainsRegex("cannot write 'd[._][a-z0-9.]+': File too large"));
  }
  write("a.in", "print hello");
  EXPECT_THAT(Job("", {}, fmt::format("exec '{}' a.in >/dev/full 2>output.txt", Job::program()))
                  .wait()
                  .output,
              HasSubstr("cannot write to standard output: No space left on device"));
}

TEST_F(Faults, AFileThatVanishesIsAnErrorUnlessTheScriptRemovesIt) {
  start();
  run("dump a all custom 1 a.txt id \n dump b all custom/vtk 1 b.vtkhdf id \n run 1");
  fs::remove("b.vtkhdf");
  EXPECT_THAT(error_of("run 1"), HasSubstr("cannot write 'b.vtkhdf': No such file"));
  fs::remove("a.txt");
  EXPECT_THAT(error_of("undump b \n run 1"),
              HasSubstr("cannot write 'a.txt': it has been removed"));
  EXPECT_EQ(error_of("undump a \n fix p all print 1 x file p.txt \n shell rm p.txt \n run 2"),
            "(no error)");
}

}  // namespace
}  // namespace scree
