#include <filesystem>

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class Check : public Sandbox {
 protected:
  /// Of a script that starts with ten sound lines.
  static Outcome check(const std::string& rest) {
    write("a.in", R"(units si
boundary f f f
region box block -1 1 -1 1 -1 1
create_box 1 box
fix young all property/global youngsModulus peratomtype 1e7
fix poisson all property/global poissonsRatio peratomtype 0.25
fix bounce all property/global coefficientRestitution peratomtypepair 1 0.5
pair_style gran model hertz
timestep 1e-5
fix move all nve/sphere
)" + rest);
    return scree("--check a.in");
  }

  const std::string grains =
      R"(fix grain all particletemplate/sphere 1 density constant 2500 radius constant 0.001
fix mix all particledistribution/discrete 2 1 grain 1
)";
};

TEST_F(Check, WritesNothingRunsNoShellAndTakesNoStep) {
  write("keep.txt", "kept");
  const Outcome outcome = check(R"(shell touch touched
shell rm keep.txt
shell mkdir made
shell cd made
log other.log
create_atoms 1 single 0 0 0
dump a all custom/vtk 1 post/a.vtkhdf id
dump b all custom/vtk 1 post/b_*.vtk id
fix p all print 1 text file keep.txt
thermo_csv a.csv
restart 5 r
run 1e15
write_restart r.end
write_data d.end
write_dump all custom/vtk c.vtkhdf id
write_dump all contacts contacts.txt)");
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_THAT(outcome.output, HasSubstr("1000000000000000 in 1 run"));
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(".")) {
    names.push_back(entry.path().filename());
  }
  EXPECT_THAT(names, testing::UnorderedElementsAre("a.in", "keep.txt", "output.txt", "screen.txt"));
  EXPECT_EQ(read("keep.txt"), "kept");
}

TEST_F(Check, ReportsEachErrorButNotItsConsequences) {
  const Outcome outcome = check(R"(fix lid all mesh/surface file missing.stl
fix wall all wall/gran model hertz mesh n_meshes 1 meshes lid
fix drag all viscous 1 scael 1 2
fix tell all print 10 "${nobody}"
run 10
run 10
unfix wall
dump d all custom 1 /dev/null/a.txt id)");
  EXPECT_EQ(outcome.status, 1);
  for (const char* text :
       {"a.in:11:31: error: cannot read 'missing.stl'", "a.in:13:24: error: fix viscous has no",
        "error: there is no variable 'nobody'", "a.in:18:21: error: cannot write",
        "a.in: 4 errors"}) {
    EXPECT_THAT(outcome.output, HasSubstr(text));
  }
}

TEST_F(Check, ConsequencesAreToldByWhatIsMissingOnAnyNumberOfRanks) {
  check(R"(dump d all custom 1 a.txt nonsense
dump_modify d first yes
region heap block 0 1 0 1 1 0
group heap region heap
velocity heap set 0 0 1
velocity heep set 0 0 1
write_data later.data
clear
include later.data)");
  for (const int ranks : {1, 2}) {
    const std::string output = scree("--check a.in", {.ranks = ranks}).output;
    for (const char* text : {"a.in:11:", "a.in:13:", "a.in:16:", "a.in: 3 errors",
                             "earlier error: 3 commands", "the script may write this file first"}) {
      EXPECT_THAT(output, HasSubstr(text));
    }
  }
}

TEST_F(Check, FailsExactlyWhereOutputFailsInARealRun) {
  const std::string pairs = "compute p all pair/gran/local delta heatFlux \n";
  const std::vector<std::pair<std::string, bool>> cases{
      {"compute c all reduce sum v_typo \n thermo_style custom c_c", true},
      {"compute c all reduce sum v_typo \n fix a all ave/time 1 1 1 c_c", true},
      {"compute c all reduce sum v_later \n thermo_style custom c_c \n variable later atom x",
       false},
      {"variable v equal 1/step \n thermo_style custom v_v", true},
      {"run 1 \n variable v equal 1/step \n thermo_style custom v_v", false},
      {"run 1 \n variable f equal $(fx[1]) \n variable v equal 1/v_f \n thermo_style custom v_v",
       false},
      {pairs + "dump d all local 1 d.txt c_p[1]", true},
      {"compute p all pair/gran/local delta id \n dump d all local 1 d.txt c_p[5]", true},
      {"compute p all pair/gran/local delta id \n dump d all local 1 d.txt c_p[4]", false},
      {"compute c all com/molecule \n fix a all ave/time 1 1 1 c_c mode vector", true},
      {"group none id 9 \n fix r none rigid single", true}};
  for (const auto& [script, fails] : cases) {
    const Outcome outcome = check("create_atoms 1 single 0 0 0 \n fix push all addforce 1 0 0 \n" +
                                  script + "\n run 1");
    EXPECT_EQ(outcome.status != 0, fails) << script << outcome.output;
    EXPECT_EQ(scree("-in a.in").status != 0, fails) << script;
  }
}

TEST_F(Check, ForecastsCopiesOfInsertedParticlesAndForgetsThoseCleared) {
  const std::string fill = grains + R"(fix fill all insert/pack seed 3 distributiontemplate mix &
    insert_every once region box particles_in_region 100
run 1
)";
  EXPECT_THAT(check(fill + "replicate 2 3 1").output, HasSubstr("about 600,"));
  EXPECT_THAT(check(fill + "replicate 2 1 1 \n run 1 \n run 1").output, HasSubstr("about 200,"));
  const std::string again = "clear \n region box block -1 1 -1 1 -1 1 \n create_box 1 box \n";
  EXPECT_THAT(check(fill + again + fill).output, HasSubstr("about 100,"));
}

TEST_F(Check, LeavesLoopsThatWaitForResultsAndReadsTheBranchesNotTaken) {
  const Outcome outcome = check(R"(label again
run 100
if "ke < 1" then "jump SELF again" else "thermmo 5"
if "step > 0" then "jump SELF end"
timestep soon
label end
quit
These notes are never read.)");
  for (const char* text : {"the check leaves this loop after 100 iterations",
                           "did you mean 'thermo'", "a.in:15:10: error", "a.in: 2 errors"}) {
    EXPECT_THAT(outcome.output, HasSubstr(text));
  }
}

TEST_F(Check, DoesNotCountWhatMayComeRightInARealRun) {
  const Outcome outcome = check(R"(run 100
variable n equal $(count(all))
print $(1/v_n)
write_restart later.restart
clear
read_restart later.restart)");
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_THAT(outcome.output,
              HasSubstr("since it depends on the results of a run: a formula divides by zero"));
  EXPECT_THAT(outcome.output, HasSubstr("since the script may write this file first"));
}

TEST_F(Check, PassesScriptsThatRunButNeedTheirResults) {
  const std::string filled =
      grains + R"(fix friction all property/global coefficientFriction peratomtypepair 1 0.5
fix fill all insert/pack seed 3 distributiontemplate mix region box insert_every once particles_in_region 4
run 2
)";
  for (const char* rest :
       {// What a failed command would have defined.
        "region low block -1 1 -1 1 -1 $(1/atoms)\ngroup low region low\nvelocity low set 0 0 1",
        "variable n equal $(8/atoms)\nclear\nregion b block 0 1 0 1 0 1\ncreate_box ${n} b\nrun 0",
        "unfix bounce\nfix e all property/global coefficientRestitution peratomtypepair 1 "
        "$(1/atoms)\nrun 1",
        "group few id 1\nwrite_restart a.restart\nclear\nread_restart a.restart\nvelocity few set "
        "0 0 1",
        // The check goes another way.
        "if \"atoms > 0\" then \"fix drag all viscous 1\"\nunfix drag",
        "if \"atoms == 0\" then \"unfix move\" \"unfix move\"\nunfix move",
        // A definition that is wrong only for want of particles.
        R"(region r block $(4-atoms) $(4.5-atoms) 0 1 0 1
fix more all insert/pack seed 5 distributiontemplate mix region r insert_every once particles_in_region 9
run 1)"}) {
    const Outcome checked = check(filled + rest);
    EXPECT_EQ(checked.status, 0) << rest << '\n' << checked.output;
    EXPECT_EQ(scree("a.in").status, 0) << rest;
  }
  const Outcome misspelt = check(filled + R"(fix drag all viscous $(1/atoms)
if "atoms > 0" then "print full"
unfix darg)");
  EXPECT_THAT(misspelt.output, HasSubstr("a.in: 1 error"));
}

TEST_F(Check, FindsContactsThatAreReadWhereTheyAreNotKnown) {
  write_stl("plate.stl", square(0.5));
  const std::string pair = R"(create_atoms 1 single 0 0 0.1
compute touching all contact/atom
compute most all reduce max c_touching
variable most equal c_most
variable size atom 0.01+0*c_touching
)";
  const std::vector<std::pair<std::string, bool>> cases{
      {"run 0\nprint ${most}", true},
      {"fix push all addforce v_most 0 0\nrun 2", true},
      {"print ${most}", false},
      {"run 0\ndisplace_atoms all move 0.1 0 0\nprint ${most}", false},
      {"run 2\ndisplace_atoms all move 0.1 0 0\nprint ${most}", false},
      {"fix grow all adapt 1 atom diameter v_size\nrun 2", false},
      {"fix grow all adapt 1 atom diameter 0.02 reset yes\nrun 2\nprint ${most}", false},
      {"run 0\nregion ball sphere 0 0 0 1 move v_most NULL NULL\n"
       "fix push all addforce 1 0 0 region ball\nrun 2",
       false},
      {"fix plate all mesh/surface file plate.stl type 1\n"
       "fix lift all move/mesh mesh plate linear 0 0 v_most\nrun 2",
       false}};
  for (const auto& [rest, runs] : cases) {
    for (const Outcome& outcome : {check(pair + rest), scree("a.in")}) {
      EXPECT_EQ(outcome.status, runs ? 0 : 1) << rest << '\n' << outcome.output;
      EXPECT_EQ(outcome.output.find("contacts are not known") == std::string::npos, runs) << rest;
    }
  }
}

TEST_F(Check, FindsReflectingWallsInTheWrongOrder) {
  EXPECT_THAT(check("fix walls all wall/reflect zlo 0.5 zhi 0.1\nrun 2").output,
              HasSubstr("lies above the upper one"));
}

TEST_F(Check, ForecastsTheTimeStepAndTheMemoryOfParticlesThatDoNotExistYet) {
  const std::string output =
      check(grains + R"(fix feed all insert/rate/region seed 3 distributiontemplate mix region box &
  insert_every 1000 nparticles 1e9 particlerate 1e8 vel constant 0 0 -1
run 50000
run 50000)")
          .output;
  const double rayleigh = pi * 0.001 * std::sqrt(2500 / (1e7 / 2.5)) / (0.1631 * 0.25 + 0.8766);
  EXPECT_THAT(output, HasSubstr(fmt::format("{:.3g}% of the Rayleigh time ({:.3g})",
                                            1e-3 / rayleigh, rayleigh)));
  EXPECT_THAT(output, testing::ContainsRegex("of the Hertz time .* at 2\n"));
  EXPECT_THAT(output, HasSubstr("about 100000000,"));
  EXPECT_THAT(output, testing::ContainsRegex("Memory +about [5-7][0-9.]+ GB"));
}

TEST_F(Check, AScriptThatIncludesItselfTwiceEnds) {
  write("self.in", "include self.in\ninclude self.in");
  const Outcome outcome = scree("self.in --check");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("nested more than 64 deep"));
}

TEST_F(Check, CountsATypoBesideAnUnknownResultAndAnInsertionOutsideTheBox) {
  const Outcome outcome = check(grains + R"(run 10
fix drag all viscous $(1+ke) scael 1 2
region away block 2 3 2 3 2 3
fix fill all insert/pack seed 3 distributiontemplate mix region away insert_every once particles_in_region 5
run 10)");
  EXPECT_THAT(outcome.output, HasSubstr("a.in: 2 errors"));
}

TEST_F(Check, FollowsTheScriptIntoItsOwnFoldersAndBack) {
  write("more.in", "variable every equal 0");
  const Outcome outcome = check(R"(shell mkdir sub
shell cd sub
shell cd ..
include more.in
if "${every} > 0" then "dump d all custom ${every} a.txt id")");
  EXPECT_EQ(outcome.output, "a.in: 0 errors, 0 warnings\n");
}

}  // namespace
}  // namespace scree
