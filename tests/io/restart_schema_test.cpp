#include "support/restart_schema.hpp"

#include <csignal>

#include "io/restart/restart_file.hpp"
#include "io/restart/restart_migration.hpp"
#include "io/vtk/vtk.hpp"
#include "scree/simulation.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// The tolerance leaves room for corrections to the physics, but not for columns that change
/// places.
void expect_like_tables(const State& actual, const State& expected,
                        const std::string& group = "/") {
  for (const auto& [name, table] : expected.tables) {
    SCOPED_TRACE(group + name);
    ASSERT_TRUE(actual.tables.contains(name));
    const auto* wanted = std::get_if<std::vector<double>>(&table.values);
    if (wanted == nullptr) {
      EXPECT_EQ(actual.tables.at(name).values, table.values);
      continue;
    }
    const auto& found = std::get<std::vector<double>>(actual.tables.at(name).values);
    ASSERT_EQ(found.size(), wanted->size());
    for (std::size_t k = 0; k < found.size(); ++k) {
      if (found[k] == (*wanted)[k]) continue;
      EXPECT_NEAR(found[k], (*wanted)[k], 0.01 * std::abs((*wanted)[k]) + 1e-14) << "value " << k;
    }
  }
  for (const auto& [name, child] : expected.children) {
    expect_like_tables(actual.child(name), child, fmt::format("{}{}/", group, name));
  }
}

/// The stored files are from `every_table.in`: the restart file from its end, and the checkpoints
/// from step 1005, by starts with `-log none --resume --walltime 0`.
class RestartFormat : public Sandbox {
 protected:
  RestartFormat() { copy_in("tests/data/restart"); }

  static State end_after_resuming(const std::string& checkpoint) {
    const Outcome outcome = scree("every_table.in --resume --checkpoint " + checkpoint);
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(outcome.output, HasSubstr("at step 1005\n"));
    EXPECT_THAT(outcome.output, Not(HasSubstr("no such fix")));
    return read_restart_file("end.restart");
  }

  RestartSchema schema;
};

TEST_F(RestartFormat, IsAsTheManualSpecifies) {
  write("a.in",
        fmt::format(
            "include every_table.in \n include measures.inc \n {} \n print idle \n run 1000000000",
            has_vtk_library() ? "output_settings" : ""));
  Job job("a.in");
  job.wait_for_output("idle");
  job.signal(SIGUSR1);
  ASSERT_EQ(job.wait().status, 75);
  EXPECT_THAT(schema.violations(read_restart_file("end.restart")), IsEmpty());
  EXPECT_THAT(schema.violations(read_restart_file("a.in.checkpoint")), IsEmpty());

  for (const char* choice : {"timestep auto", "fix pace all dt/reset 10 NULL 1e-5 1e-5"}) {
    write("a.in",
          fmt::format("include every_table.in \n {} \n run 100 \n thermo 1000 \n simulate time 1e3",
                      choice));
    Job varying("a.in --fresh --precision mixed");
    varying.wait_for_output(" 2000 ");
    varying.signal(SIGUSR1);
    const Outcome outcome = varying.wait();
    ASSERT_EQ(outcome.status, 75) << outcome.output;
    EXPECT_THAT(schema.violations(read_restart_file("a.in.checkpoint")), IsEmpty());
  }

  Simulation of_a_program({.log = [](std::string_view) {}});
  of_a_program.command("region ball sphere 0 0 0 1");
  of_a_program.save("saved.h5");
  EXPECT_THAT(schema.violations(read_restart_file("saved.h5")), IsEmpty());

  write("a.in", R"(
      boundary_conditions x periodic y periodic z periodic
      simulation_domain low (0, 0, 0) high (0.1, 0.003, 0.1) tilt (0.01, 0, 0)
      create_atoms 1 single 0.05 0 0.05
      set atom 1 diameter 0.002
      compute budget all energy
      fix shear all deform 1 xy erate 1 remap v
      run 1
      write_restart shear.restart
      unfix shear
      fix cell all deform/stress xx 1 void_ratio 1 max_rate 1
      run 1
      write_restart cell.restart
      unfix cell
      fix body all rigid single infile body.txt
      run 1
      write_restart body.restart)");
  write("body.txt", "1\n1 2 0.05 0 0.05 1 1 1 0 0 0\n");
  ASSERT_EQ(scree("a.in --fresh").status, 0);
  for (const char* file : {"shear.restart", "cell.restart", "body.restart"}) {
    EXPECT_THAT(schema.violations(read_restart_file(file)), IsEmpty());
  }

  copy_in("tests/data/same_bits");
  write_stl("square.stl", square(1));
  std::filesystem::create_directory("out");
  for (const std::string deck : {"shapes.in", "rock.in", "mill.asx"}) {
    ASSERT_EQ(scree(deck + " -var to 500").status, 0);
    EXPECT_THAT(schema.violations(read_restart_file("end.restart")), IsEmpty()) << deck;
  }

  std::set<std::string> unseen = schema.unseen();
  if (!has_vtk_library()) {
    unseen.erase("last_written");
    unseen.erase("path");
  }
  // These mark events that this script does not have.
  EXPECT_THAT(unseen,
              ElementsAre("clock/span_first_step_time", "clock_was_set_back", "finished", "recurs",
                          "repeats", "replaces_another", "restart_time", "taken_over"));
}

TEST_F(RestartFormat, TheSchemaNoticesANewAChangedAndAMissingTable) {
  State state = read_restart_file("format_2.restart");
  state.children["clock"].put("leap_seconds", 1.0);
  state.children["particles"].children["fields"].put("omega_type", 1.0);
  state.children["parts"].children["pour"].tables.erase("events");
  EXPECT_THAT(schema.violations(state),
              ElementsAre("/clock/leap_seconds (real) is not specified",
                          "/particles/fields/omega_type (real) is not specified",
                          "/parts/pour/events is absent"));
}

TEST_F(RestartFormat, AllStoredFilesAreBroughtToTheSchema) {
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator(".")) {
    const std::string extension = file.path().extension();
    if (extension != ".restart" && extension != ".checkpoint") continue;
    EXPECT_THAT(schema.violations(read_restart_file(file.path())), IsEmpty()) << file.path();
    ++files;
  }
  EXPECT_GE(files, 8);
}

TEST_F(RestartFormat, ColumnsAreWhereTheStoredFileHasThem) {
  ASSERT_EQ(scree("every_table.in").status, 0);
  expect_like_tables(read_restart_file("end.restart"), read_restart_file("format_2.restart"));
}

TEST_F(RestartFormat, AStoredCheckpointOfFormat2GoesOnToTheSameEnd) {
  expect_like_tables(end_after_resuming("format_2.checkpoint"),
                     read_restart_file("format_2.restart"));
}

TEST_F(RestartFormat, AStoredCheckpointOfFormat1GoesOnWithEveryFix) {
  const State end = end_after_resuming("every_table_1.checkpoint");
  EXPECT_THAT(schema.violations(end), IsEmpty());
  const State expected = read_restart_file("format_2.restart");
  expect_like_tables(end.child("setup"), expected.child("setup"));
  for (const char* id : {"floor", "lid", "flap", "turn", "carry", "squeeze", "pack", "mean"}) {
    expect_like_tables(end.child("parts").child(id), expected.child("parts").child(id), id);
  }
}

TEST_F(RestartFormat, ACheckpointOfFormat1StillKnowsItsOutputFiles) {
  const std::string table = read("every_table_1.csv");
  write("thermo.csv", std::string(table.size(), 'x'));
  EXPECT_THAT(scree("every_table.in --resume --checkpoint every_table_1.checkpoint").output,
              HasSubstr("'thermo.csv' has been rewritten"));
  write("thermo.csv", table + "after the checkpoint\n");
  end_after_resuming("every_table_1.checkpoint");
  EXPECT_THAT(read("thermo.csv"), testing::StartsWith(table + "1010,"));
}

TEST_F(RestartFormat, TheFramesThatFormat1ListsAreDropped) {
  State state = read_restart_file("format_2.restart");
  State& output = state.children["parts"].children["output_settings"];
  output.texts = {{"style", "output_settings"}, {"frames", "a_0.vtm"}};
  output.put("times", 0.0);
  output.put_integer("last_written", 0);
  migrate(state, 1);
  EXPECT_THAT(schema.violations(state), IsEmpty());
}

}  // namespace
}  // namespace scree
