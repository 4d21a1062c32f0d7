#include <map>
#include <sstream>

#include "io/restart_file.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

/// Runs a deck in different ways, none of which may change a bit.
class SameBits : public Sandbox {
 protected:
  /// Every output at a multiple of 500 steps, by name, and the final restart file.
  using Results = std::map<std::string, std::string>;

  SameBits() {
    copy_in("tests/data/same_bits");
    write_stl("square.stl", square(1, 4));
  }

  struct Leg {
    std::string flags;
    int threads = 1;
  };

  static Results results_of(const std::vector<Leg>& legs) {
    std::filesystem::remove_all("out");
    Results results;
    for (const auto& [flags, threads] : legs) {
      const Outcome outcome = scree("mixer.in " + flags, threads);
      EXPECT_EQ(outcome.status, 0) << outcome.output;
      std::istringstream lines(outcome.output);
      for (std::string line; std::getline(lines, line);) {
        int step = -1;
        if (std::istringstream(line) >> step && step % 500 == 0 && step > 0) {
          results[fmt::format("thermo {}", step)] = line;
        }
      }
    }
    for (int step = 500; step <= 3000; step += 500) {
      for (const std::string& name :
           {fmt::format("particles_{}.txt", step), fmt::format("meshes_{}.vtk", step)}) {
        results[name] = read("out/" + name);
      }
    }
    State state = read_restart_file("end.restart");
    // Some runs change the skin on purpose, and the check's third output is measured in skins.
    state.children["setup"].tables.erase("skin");
    std::get<0>(state.children["parts"].children["check"].tables["fractions"].values).at(2) = 0;
    write_restart_file("end.restart", state);
    results["restart file"] = read("end.restart");
    return results;
  }

  static void expect_as_in_one_run(const std::vector<Leg>& legs) {
    const Results expected = results_of({Leg{}});
    Results actual = results_of(legs);
    ASSERT_EQ(expected.size(), 19U);
    for (const auto& [name, bytes] : expected)
      EXPECT_TRUE(actual[name] == bytes) << name << " differs";
  }
};

TEST_F(SameBits, TheDeckExercisesWhatItShould) {
  ASSERT_EQ(scree("mixer.in").status, 0);
  const State state = read_restart_file("end.restart");
  const auto rows = [](const State& parent, const std::string& table) {
    return std::visit([](const auto& values) { return values.size(); },
                      parent.tables.at(table).values) /
           parent.tables.at(table).columns;
  };
  EXPECT_GT(rows(state.child("particles").child("fields"), "id"), 900U) << "too few for 3 threads";
  EXPECT_GT(rows(state.child("pair_contacts"), "ids"), 300U);
  EXPECT_GT(state.integer("lost"), 5);
  const State& parts = state.child("parts");
  for (const char* wall : {"floor", "side", "paddle", "lid"}) {
    EXPECT_GT(rows(parts.child(wall).child("contacts"), "particle_triangle"), 0U) << wall;
  }
  for (const char* inserter : {"rain", "pour"})
    EXPECT_GT(parts.child(inserter).integer("inserted"), 50);
  EXPECT_THAT(parts.child("paddle").rows<double>("wear"), testing::Contains(testing::Gt(0)));
  EXPECT_NE(parts.child("lid").child("servo").get("integral"), 0);
}

TEST_F(SameBits, OnTwoThreads) { expect_as_in_one_run({{"", 2}}); }
TEST_F(SameBits, OnThreeThreads) { expect_as_in_one_run({{"", 3}}); }
TEST_F(SameBits, WithARunSplitInTwo) { expect_as_in_one_run({{"-var split 1234"}}); }
TEST_F(SameBits, WithMoreOutput) { expect_as_in_one_run({{"-var every 125"}}); }

TEST_F(SameBits, WithAnotherSkin) { expect_as_in_one_run({{"-var skin 0.0002"}}); }

TEST_F(SameBits, AcrossARestartOntoOtherThreadsAndSkin) {
  expect_as_in_one_run(
      {{"-var to 1777 -var save half.restart", 3}, {"-var from 1777 -var skin 0.0005", 2}});
}

/// The file was written with `-var scale 0.1 -var to 1777`, and the line by the run that went on.
TEST_F(SameBits, FromAStoredRestartOfFormat1) {
  copy_in("tests/data/restart");
  const Outcome outcome =
      scree("mixer.in -var scale 0.1 -var from 1777 -var to 1800 -var load format_1.restart");
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_THAT(outcome.output, testing::Not(testing::HasSubstr("WARNING")));
  std::istringstream expected(read("format_1.thermo"));
  std::istringstream actual(outcome.output.substr(outcome.output.find("\n    1800 ")));
  int columns = 0;
  // Another machine's sine may differ in the last place.
  for (double wanted = 0, found = 0; expected >> wanted && actual >> found; ++columns) {
    EXPECT_NEAR(found, wanted, 1e-9 * std::abs(wanted)) << "column " << columns + 1;
  }
  EXPECT_EQ(columns, 14);
}

}  // namespace
}  // namespace scree
