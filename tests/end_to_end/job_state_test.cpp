#include <csignal>

#include "io/restart/restart_file.hpp"
#include "support/moving_grain.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class JobStart : public MovingGrain {
 protected:
  JobStart() {
    write("dump.inc", "dump d all custom 1000 ${name}.txt id x\n");
    write("a.in", "variable name index frames\nvariable steps index 2000\n" + grain +
                      "include dump.inc\nrun ${steps}\n");
  }

  static void expect_untouched(const std::string& arguments, int status, const std::string& text,
                               Machine machine = {}) {
    const Files before = files();
    const Outcome outcome = scree(arguments);
    EXPECT_EQ(outcome.status, status) << arguments;
    EXPECT_THAT(outcome.output, HasSubstr(text));
    EXPECT_TRUE(files() == before) << arguments;
    if (machine.ranks > 1) {
      EXPECT_EQ(scree(arguments, machine).status, status) << arguments;
      EXPECT_EQ(read("log.liggghts"), before.at("log.liggghts"));
    }
  }

  static void stop_with(int signal, const std::string& arguments, const std::string& cue = "Step") {
    Job job(arguments);
    job.wait_for_output(cue);
    job.signal(signal);
    ASSERT_EQ(job.wait().status, signal == SIGKILL ? -1 : 75);
  }

  const std::string endless = "a.in -var steps 2e9";
};

TEST_F(JobStart, ResumingAFinishedJobTouchesNothing) {
  ASSERT_EQ(scree("a.in --walltime 0").status, 75);
  succeed("a.in --resume");
  EXPECT_FALSE(fs::exists("a.in.checkpoint"));
  expect_untouched("a.in --resume", 0, "the job is done", {.ranks = 2});
}

TEST_F(JobStart, AJobThatFinishedInOneGoIsDoneEvenWithoutALog) {
  succeed("a.in --resume -log none");
  expect_untouched("a.in --resume -log none", 0, "the job is done");
}

TEST_F(JobStart, JobsWithoutAnyOptionForCheckpointsAreDoneToo) {
  for (const std::string name : {"one", "two"}) succeed("a.in -log none -var name " + name);
  for (const std::string name : {"one", "two"}) {
    expect_untouched("a.in --resume -var name " + name, 0, "the job is done");
  }
  EXPECT_THAT(succeed("a.in -var name one").output, HasSubstr("Loop time"));
}

TEST_F(JobStart, AJobIsDoneWhileAnyOfItsFramesIsLeft) {
  write("dump.inc", "dump d all custom 1000 post/d_*.txt id x\n");
  succeed("a.in --resume");
  fs::remove("post/d_0.txt");
  expect_untouched("a.in --resume", 0, "the job is done");
  EXPECT_THAT(scree("a.in --resume -var steps 1").output, HasSubstr("is a result of a.in"));
  fs::remove_all("post");
  EXPECT_THAT(succeed("a.in --resume").output, HasSubstr("Loop time"));
}

TEST_F(JobStart, NoOtherJobReplacesTheFilesOfAStoppedOne) {
  stop_with(SIGTERM, endless + " --checkpoint first");
  const Files before = files();
  write("b.in", read("a.in"));
  for (const std::string other : {"a.in --resume --checkpoint second", "b.in", "b.in --fresh"}) {
    EXPECT_THAT(scree(other).output, HasSubstr("'frames.txt' belongs to another job: a.in"));
  }
  succeed("b.in -var name other");
  for (const std::string path : {"frames.txt", "log.liggghts"}) {
    EXPECT_EQ(read(path), before.at(path));
  }
  fs::remove("first");
  succeed("b.in");
}

TEST_F(JobStart, AJobFromARestartFileSparesStoppedJobsAndOtherCasesFromThatFile) {
  write("b.in", grain + "run 4\nwrite_restart at_4\n");
  succeed("b.in");
  write("c.in",
        "read_restart at_${from}\nfix move all nve/sphere\nthermo_csv t.csv\n"
        "run ${steps}\nwrite_restart at_*\n");
  succeed("c.in --resume -var from 4 -var steps 2");
  EXPECT_THAT(scree("c.in --resume -var from 4 -var steps 3").output,
              HasSubstr("'t.csv' is a result of c.in"));
  stop_with(SIGTERM, "c.in --resume -var from 6 -var steps 2e9");
  const std::string table = read("t.csv");
  EXPECT_THAT(scree("c.in --checkpoint side -var from 4 -var steps 1").output,
              HasSubstr("'t.csv' belongs to another job"));
  EXPECT_EQ(read("t.csv"), table);
}

TEST_F(JobStart, AJobIsNotDoneForAnotherValueInTheEnvironment) {
  write("b.in", "variable task getenv TASK\nprint ${task}\n");
  const auto resume = [](const char* task) {
    return Job("b.in --resume", {}, std::string("export TASK=") + task).wait().output;
  };
  resume("1");
  EXPECT_THAT(resume("1"), HasSubstr("the job is done"));
  EXPECT_THAT(resume("2"), HasSubstr("a different value of the environment variable TASK"));
}

TEST_F(JobStart, ASignalThatEndsAShellCommandStopsTheJobBeforeThatCommand) {
  write("b.in", "shell 'sh step.sh $PPID'\nprint 'the end'\n");
  write("step.sh", "kill -TERM $1 $PPID $$\n");
  ASSERT_EQ(scree("b.in").status, 75);
  write("step.sh", "echo again\n");
  EXPECT_THAT(succeed("b.in --resume").output, testing::ContainsRegex("again.*the end"));
}

TEST_F(JobStart, AFinishedJobWhoseScriptHasChangedNeedsFresh) {
  succeed("a.in --resume");
  for (const std::string script : {"dump.inc", "a.in"}) {
    write(script, read(script) + "print more\n");
    expect_untouched("a.in --resume", 1, "'" + script + "' has changed since");
    EXPECT_THAT(succeed("a.in --fresh").output, HasSubstr("Loop time"));
    expect_untouched("a.in --resume", 0, "the job is done");
  }
}

TEST_F(JobStart, EachJobOfASweepIsDoneByItself) {
  for (const std::string name : {"one", "two"}) {
    EXPECT_THAT(succeed("a.in --resume -var name " + name).output, HasSubstr("Loop time"));
  }
  for (const std::string name : {"one", "two"}) {
    expect_untouched("a.in --resume -var name " + name, 0, "the job is done");
  }
  EXPECT_THAT(read("log.liggghts"), HasSubstr("one.txt"));
  EXPECT_THAT(read("log_2.liggghts"), HasSubstr("two.txt"));
}

TEST_F(JobStart, ResumingWithOtherVariablesDoesNotReplaceFinishedResults) {
  succeed("a.in");
  const std::string frames = read("frames.txt");
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Outcome outcome = scree("a.in --resume -var steps 1");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("'frames.txt' is a result of a.in with no -var"));
    EXPECT_EQ(read("frames.txt"), frames);
  }
}

TEST_F(JobStart, AJobIsNoLongerDoneOnceItsResultsAreGoneOrItHasBeenStartedAgain) {
  succeed("a.in --resume");
  fs::remove("frames.txt");
  EXPECT_THAT(succeed("a.in --resume").output, HasSubstr("Loop time"));
  ASSERT_EQ(scree("a.in --walltime 0").status, 75);
  EXPECT_THAT(succeed("a.in --resume").output, HasSubstr("resuming"));
}

TEST_F(JobStart, AJobThatFailedIsNotDone) {
  write("a.in", read("a.in") + "include last.inc\n");
  ASSERT_EQ(scree("a.in --resume").status, 1);
  write("last.inc", "print 'the end'");
  EXPECT_THAT(succeed("a.in --resume").output, HasSubstr("the end"));
}

TEST_F(JobStart, BesideACheckpointAStartNeedsResumeOrFresh) {
  stop_with(SIGTERM, endless);
  expect_untouched(endless, 1, "Give --resume to continue that job, or --fresh", {.ranks = 2});
  expect_untouched("a.in", 1, "--fresh");
  expect_untouched("a.in --resume --fresh", 2, "not both");
  succeed("a.in --fresh");
  EXPECT_FALSE(fs::exists("a.in.checkpoint"));
}

TEST_F(JobStart, AMisspeltVariableIsRefusedBeforeAnythingIsTouched) {
  stop_with(SIGTERM, endless);
  for (const std::string flag : {"--fresh", "--check"}) {
    expect_untouched("a.in -var stepps 5 " + flag, 1, "did you mean 'steps'?", {.ranks = 2});
    EXPECT_THAT(succeed("a.in -var colour 5 " + flag).output, HasSubstr("WARNING: -var colour"));
    stop_with(SIGTERM, endless + " --fresh");
  }
}

TEST_F(JobStart, ADamagedCheckpointIsGuardedToo) {
  write("a.in.checkpoint", "rubbish");
  expect_untouched("a.in", 1, "--fresh");
}

TEST_F(JobStart, ATrialThatCtrlCEndedNeedsNoFlag) {
  stop_with(SIGINT, endless);
  EXPECT_THAT(succeed("a.in").output, Not(HasSubstr("resuming")));
  EXPECT_FALSE(fs::exists("a.in.checkpoint"));
}

TEST_F(JobStart, AJobIsNoTrialAfterAMinuteOverAllItsStarts) {
  stop_with(SIGINT, endless);
  State state = read_restart_file("a.in.checkpoint");
  state.children["checkpoint"].put("seconds", 60.0);
  write_restart_file("a.in.checkpoint", state);
  stop_with(SIGINT, endless + " --resume", "resuming");
  expect_untouched("a.in", 1, "--fresh");
}

TEST_F(JobStart, ATrialThatWentOnAndWasKilledIsGuarded) {
  stop_with(SIGINT, endless);
  stop_with(SIGKILL, endless + " --resume --progress 1e-3", "steps/s");
  EXPECT_THAT(scree("a.in").output, HasSubstr("--fresh"));
}

}  // namespace
}  // namespace scree
