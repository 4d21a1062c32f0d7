#include <fstream>

#include "io/vtk/vtk.hpp"
#include "support/moving_grain.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

/// The first script saves at step 4 and goes on to step 8. The second starts from that file.
class RestatedOutput : public MovingGrain {
 protected:
  void run_first(const std::string& output, const std::string& run = "run") {
    write("first.in",
          fmt::format("{0}{1}\n{2} 4\nwrite_restart half\n{2} 4\n", grain, output, run));
    succeed("first.in");
  }

  static void write_second(const std::string& rest) {
    write("second.in", "read_restart half\nfix move all nve/sphere\n" + rest + '\n');
  }

  static void run_second(const std::string& rest, Machine machine = {}) {
    write_second(rest);
    succeed("second.in", machine);
  }

  static Files results() {
    Files all = files();
    std::erase_if(all, [](const auto& file) {
      return file.first.starts_with("log") || file.first.starts_with(".scree") ||
             file.first.starts_with("second.in");
    });
    return all;
  }

  const std::string csv = "thermo_style custom step atoms\nthermo 2\nthermo_csv t.csv\n";
  const std::string status = "simulation_data_aspherix.csv";
  const std::string simulate = "simulate time_steps";
  const std::string texts = R"(dump d all custom 2 d.txt id x
fix p all print 2 '$(step)' file p.txt
variable s equal step
fix a all ave/time 1 1 2 v_s file a.txt
fix o all ave/time 1 1 2 v_s file o.txt overwrite
thermo_style custom step
thermo_log t.txt
write_to_file file w.txt string id_time write_every_time 0.001953125
)";
};

TEST_F(RestatedOutput, ACsvGoesOnFromTheRestartHoweverOftenThatIsRun) {
  run_first(csv);
  for (const int ranks : {1, 2}) {
    run_second(csv + "run 3", {.ranks = ranks});
    EXPECT_EQ(read("t.csv"), "Step,Atoms\n0,1\n2,1\n4,1\n6,1\n7,1\n");
  }
  EXPECT_FALSE(fs::exists("t_before_restart.csv"));
}

TEST_F(RestatedOutput, ARowThatAKillCutShortIsDropped) {
  run_first(csv);
  write("t.csv", "Step,Atoms\n0,1\n2,");
  run_second(csv + "run 2");
  EXPECT_EQ(read("t.csv"), "Step,Atoms\n0,1\n4,1\n6,1\n");
}

TEST_F(RestatedOutput, OtherColumnsGoIntoTheNextFileAndOnInIt) {
  run_first(csv);
  const std::string first = read("t.csv");
  const std::string other = csv + "thermo_style custom step dt\n";
  run_second(other + "run 2\nwrite_restart half\nrun 2");
  run_second(other + "run 1");
  EXPECT_EQ(read("t.csv"), first);
  EXPECT_EQ(read("t_2.csv"), "Step,Dt\n4,0.0009765625\n6,0.0009765625\n7,0.0009765625\n");
}

TEST_F(RestatedOutput, ACsvWithoutAStepGoesByItsTimeOrElseByItsValues) {
  for (const auto& [column, expected] :
       {std::pair{"time", "Time\n0\n0.001953125\n0.00390625\n0.0048828125\n"},
        {"v_twice", "twice\n0\n4\n8\n10\n"}}) {
    const std::string output = fmt::format(
        "variable twice equal 2*step\nstatus_style all {{{}}}\nstatus 2\nthermo_csv t.csv\n",
        column);
    run_first(output, simulate);
    run_second(output + simulate + " 1");
    EXPECT_EQ(read("t.csv"), expected);
    EXPECT_FALSE(fs::exists("simulation_data_aspherix_before_restart.csv"));
  }
}

TEST_F(RestatedOutput, ATableThatCannotBePlacedInTimeIsKept) {
  const std::string output = "status_style all {v_twice}\nstatus 2\nthermo_csv t.csv\n";
  run_first("variable twice equal 2*step\n" + output, simulate);
  const Files old = files();
  run_second("variable twice equal -1\n" + output + simulate + " 1");
  EXPECT_EQ(read("t_before_restart.csv"), old.at("t.csv"));
  EXPECT_EQ(read("simulation_data_aspherix_before_restart.csv"), old.at(status));
  EXPECT_EQ(read("t.csv"), "twice\n-1\n");
}

TEST_F(RestatedOutput, StatusAndCalculationFilesAreThoseOfOneScript) {
  const std::string output = R"(status_style all {time, atoms} comment_style "# "
status 2
calculate center_of_mass id c file c.txt write_every_time 0.0009765625
calculate massflow id f outlet_shape circle center (0.5025, 0.5, 0.5) radius 0.2 &
  outward_vector (1, 0, 0) file f.txt
)";
  write("whole.in", fmt::format("{0}{1}{2} 4\n{2} 2\n{2} 1\n", grain, output, simulate));
  succeed("whole.in");
  const Files expected = files();
  ASSERT_EQ(std::ranges::count(expected.at("f.txt"), '\n'), 2);
  run_first(output, simulate);
  for (int attempt = 0; attempt < 2; ++attempt) {
    run_second(fmt::format("{0}{1} 2\n{1} 1", output, simulate));
    for (const std::string name : {status.c_str(), "c.txt", "f.txt"}) {
      EXPECT_EQ(read(name), expected.at(name));
    }
  }
}

TEST_F(RestatedOutput, OtherTextStartsAnewAndEveryOldFileIsKept) {
  run_first(texts);
  const Files first = files();
  run_second(texts + "run 2");
  const Files second = files();
  run_second(texts + "run 2");
  for (const std::string stem : {"d", "p", "a", "o", "t", "w"}) {
    EXPECT_NE(second.at(stem + ".txt"), first.at(stem + ".txt"));
    EXPECT_EQ(read(stem + ".txt"), second.at(stem + ".txt"));
    EXPECT_EQ(read(stem + "_before_restart.txt"), first.at(stem + ".txt"));
    EXPECT_EQ(read(stem + "_before_restart_2.txt"), second.at(stem + ".txt"));
  }
}

TEST_F(RestatedOutput, OnlyWhatWasThereBeforeIsSetAsideAndAppendingIsLeftAlone) {
  run_first("print old file p.txt\nprint old file q.txt");
  run_second(
      "print a file p.txt\nprint b file p.txt\nprint new append q.txt\nclear\n"
      "print c file first.in");
  EXPECT_EQ(read("p_before_restart.txt"), "old\n");
  EXPECT_EQ(read("q.txt"), "old\nnew\n");
  EXPECT_FALSE(fs::exists("p_before_restart_2.txt"));
  EXPECT_FALSE(fs::exists("first_before_restart.in"));
}

TEST_F(RestatedOutput, WithTheClockSetBackAllIsKeptUnderOtherNames) {
  const std::string output =
      csv + "calculate center_of_mass id c file c.txt\ndump d all custom 2 d_*.txt id x\n";
  run_first(output, simulate);
  const Files old = files();
  run_second(output + "reset_timestep 0\n" + simulate + " 2");
  EXPECT_EQ(read("t.csv"), "Step,Atoms\n0,1\n2,1\n");
  for (const fs::path name : {"t.csv", "c.txt", status.c_str()}) {
    EXPECT_EQ(read(name.stem().string() + "_before_restart" + name.extension().string()),
              old.at(name));
    EXPECT_NE(read(name), old.at(name));
  }
  for (const std::string name : {"d_0.txt", "d_8.txt"}) {
    EXPECT_EQ(read("before_restart/" + name), old.at(name));
  }
  EXPECT_NE(read("d_0.txt"), old.at("d_0.txt"));
  EXPECT_THAT(read("c.txt"), testing::StartsWith("# time x y z\n0.00195"));
}

TEST_F(RestatedOutput, AllIsKeptIfTheClockWasSetBackBeforeTheRestartFileWasWritten) {
  const std::string output = csv + "dump v all custom/vtk 2 v.vtkhdf id x\n" +
                             (has_vtk_library() ? "output_settings write_every_time 0.002\n" : "");
  write("first.in", grain + output + "run 8\nreset_timestep 0\nwrite_restart half\n");
  succeed("first.in");
  const Files old = files();
  for (int attempt = 0; attempt < 2; ++attempt) run_second(output + "run 2");
  EXPECT_EQ(read("t_before_restart.csv"), old.at("t.csv"));
  EXPECT_TRUE(read("v_before_restart.vtkhdf") == old.at("v.vtkhdf"));
  for (const auto& [path, bytes] : old) {
    if (!path.starts_with("post/") || path.starts_with("post/open_in_paraview.")) continue;
    EXPECT_TRUE(read("post/before_restart/" + path.substr(5)) == bytes) << path;
  }
  EXPECT_EQ(fs::exists("post/before_restart_2/aspherix_simulation.pvd"), has_vtk_library());
}

TEST_F(RestatedOutput, TheStatusFileKeepsEverySimulationOfOneJob) {
  run_first("");
  const std::string once = "clear\nread_restart half\nfix move all nve/sphere\nstatus 2\n" +
                           std::string("status_style all {step}\n") + simulate + " 2\n";
  write("second.in", once + once);
  succeed("second.in");
  EXPECT_EQ(read(status), "Step\n4\n6\nStep\n4\n6\n");
}

TEST_F(RestatedOutput, ACheckChangesNothing) {
  const std::string output = csv + texts + "calculate center_of_mass id c file c.txt\n";
  run_first(output, simulate);
  write_second(output + simulate + " 2");
  const Files before = files();
  succeed("second.in --check");
  EXPECT_TRUE(files() == before);
}

TEST_F(RestatedOutput, StopsAndFailuresBetweenCheckpointsChangeNothing) {
  const std::string output = texts +
                             "thermo_csv t.csv.gz\nstatus 1\nstatus_style file {time, ke}\n" +
                             "calculate center_of_mass id c file c.txt\n";
  run_first(output, simulate);
  const Files first = results();
  const auto put_back = [&] {
    for (const auto& [name, bytes] : files()) {
      if (!first.contains(name) && name != "second.in") fs::remove(name);
    }
    for (const auto& [name, bytes] : first) std::ofstream(name) << bytes;
  };
  for (const std::string reset : {"", "reset_timestep 0\n"}) {
    write_second(fmt::format("{}dump n all custom 1 new.txt id\n{}{} 3\ninclude last.inc", output,
                             reset, simulate));
    const auto finish = [](const auto& start) {
      write("last.inc", "");
      start();
      return results();
    };
    put_back();
    const Files expected = finish([] { succeed("second.in"); });
    put_back();
    EXPECT_EQ(finish([] { succeed_by_steps("second.in"); }), expected);
    put_back();
    ASSERT_EQ(scree("second.in --walltime 0").status, 75);
    ASSERT_THAT(scree("second.in --resume").output, HasSubstr("last.inc"));
    EXPECT_EQ(finish([] { succeed("second.in --resume"); }), expected);
  }
}

}  // namespace
}  // namespace scree
