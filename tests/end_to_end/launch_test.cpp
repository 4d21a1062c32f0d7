#include <cmath>
#include <csignal>

#include "base/control_groups.hpp"
#include "base/error.hpp"
#include "parallel/process.hpp"
#include "parallel/ranks.hpp"
#include "support/moving_grain.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class Launch : public MovingGrain {
 protected:
  Launch() { write("a.in", "print hello"); }

  static Outcome with(const std::string& variables, Machine machine = {}) {
    return Job("a.in", machine, "export " + variables).wait();
  }
};

TEST_F(Launch, TasksThatMpiHasNotJoinedAreRefused) {
  for (const char* variables :
       {"SLURM_PROCID=5 SLURM_STEP_NUM_TASKS=64", "PMI_SIZE=64 PMI_RANK=5"}) {
    const Outcome outcome = with(variables);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("has started 64 tasks"));
    EXPECT_FALSE(fs::exists("log.liggghts"));
  }
}

TEST_F(Launch, OneTaskABatchShellAndMpirunInsideAStepAreFine) {
  EXPECT_EQ(with("SLURM_STEP_NUM_TASKS=1").status, 0);
  EXPECT_EQ(with("SLURM_NTASKS=64 SLURM_NPROCS=64 SLURM_PROCID=0").status, 0);
  EXPECT_THAT(with("SLURM_STEP_NUM_TASKS=3", {.ranks = 2}).output, HasSubstr("on 2 ranks"));
}

TEST_F(Launch, BindingThreadsDoesNotHideCores) {
  if (std::min<double>(allowed_cores(), cpu_quota()) < 2) GTEST_SKIP() << "needs two cores";
  const std::string unbound = with("OMP_PROC_BIND=false", {.threads = 0}).output;
  EXPECT_THAT(unbound, Not(HasSubstr("on 1 thread")));
  EXPECT_EQ(with("OMP_PROC_BIND=true", {.threads = 0}).output, unbound);
  EXPECT_THAT(with("OMP_PROC_BIND=true", {.threads = 2, .ranks = 2}).output,
              Not(HasSubstr("more threads than cores")));
}

TEST_F(Launch, SlurmsCoresForATaskBoundTheDefaultThreads) {
  EXPECT_THAT(with("SLURM_CPUS_PER_TASK=1", {.threads = 0}).output, HasSubstr("on 1 thread\n"));
  EXPECT_THAT(with("SLURM_CPUS_PER_TASK=1", {.threads = 3}).output, HasSubstr("on 3 threads\n"));
}

TEST_F(Launch, OnlyARunStartsKokkos) {
  // Kokkos complains of this as it starts.
  const auto output_of = [](const char* arguments) {
    return Job(arguments, {}, "export KOKKOS_PROFILE_LIBRARY=/absent_tool.so").wait().output;
  };
  EXPECT_THAT(output_of("a.in"), HasSubstr("absent_tool"));
  for (const char* arguments : {"--help", "--version", "help run", "--check a.in"}) {
    EXPECT_THAT(output_of(arguments), Not(HasSubstr("absent_tool"))) << arguments;
  }
}

TEST_F(Launch, TheEnvironmentSaysWhetherMpiTakesDeviceMemory) {
  const char* name = "SCREE_GPU_AWARE_MPI";
  setenv(name, "1", 1);
  EXPECT_TRUE(ranks::accepts_device_memory());
  setenv(name, "0", 1);
  EXPECT_FALSE(ranks::accepts_device_memory());
  setenv(name, "maybe", 1);
  EXPECT_THROW(ranks::accepts_device_memory(), Error);
  unsetenv(name);
}

TEST_F(Launch, TheTightestControlGroupGivesTheQuota) {
  write("two/proc/self/cgroup", "0::/job/step\n");
  write("two/sys/fs/cgroup/job/step/cpu.max", "max 100000\n");
  write("two/sys/fs/cgroup/job/step/memory.max", "max\n");
  EXPECT_TRUE(std::isinf(cpu_quota("two")));
  write("two/sys/fs/cgroup/job/cpu.max", "250000 100000\n");
  write("two/sys/fs/cgroup/cpu.max", "800000 100000\n");
  write("two/sys/fs/cgroup/job/memory.max", "4096\n");
  EXPECT_EQ(cpu_quota("two"), 2.5);
  EXPECT_EQ(memory_quota("two"), 4096);

  write("one/proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/job\n3:memory:/job\n");
  write("one/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write("one/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  write("one/sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "150000\n");
  write("one/sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "50000\n");
  write("one/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "8192\n");
  EXPECT_EQ(cpu_quota("one"), 3);
  EXPECT_EQ(memory_quota("one"), 8192);
}

/// The example's job script, with stand-ins for the scheduler's commands.
class SlurmScript : public MovingGrain {
 protected:
  SlurmScript() {
    write("a.in", grain + "run ${steps}");
    write("bin/srun", R"(#!/bin/sh
echo "$@" > srun.txt
echo $$ > task.txt
while [ "$1" != scree ]; do shift; done
shift
exec "$SCREE" "$@"
)");
    write("bin/scontrol", "#!/bin/sh\necho \"$@\" >> requests.txt\n");
    write("requests.txt", "");
    for (const char* command : {"bin/srun", "bin/scontrol"}) {
      fs::permissions(command, fs::perms::owner_all);
    }
  }

  static std::string sbatch(const std::string& arguments, const std::string& variables = "") {
    return fmt::format(
        "export PATH=\"$PWD/bin:$PATH\" SLURM_JOB_ID=42 SCREE='{}' {}\n"
        "exec bash '{}' a.in {} >output.txt 2>&1",
        Job::program(), variables, in_project("examples/cluster/job.slurm").string(), arguments);
  }

  static Outcome stop(int signal, const std::string& variables = "") {
    Job job("", {}, sbatch("-var steps 2e9", variables));
    job.wait_for_output("Step");
    job.signal(signal);
    return job.wait();
  }
};

TEST_F(SlurmScript, RequeuesItselfWhenTimeRunsOut) {
  EXPECT_THAT(stop(SIGUSR1).output, HasSubstr("stopped at step"));
  EXPECT_EQ(read("requests.txt"), "requeue 42\n");
  EXPECT_THAT(read("srun.txt"), HasSubstr("--kill-on-bad-exit=0"));
}

TEST_F(SlurmScript, RequeuesItselfUntilTheScriptIsDoneAndThenDoesNothing) {
  EXPECT_EQ(Job("", {}, sbatch("-var steps 5 --walltime 0")).wait().status, 0);
  for (const char* text : {"resuming", "the job is done"}) {
    const Outcome outcome = Job("", {}, sbatch("-var steps 5")).wait();
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.output, HasSubstr(text));
  }
  EXPECT_EQ(read("requests.txt"), "requeue 42\n");
}

TEST_F(SlurmScript, StartsAfreshInItsFirstAllocationAlone) {
  for (const auto& [variables, text] : {std::pair{"", "Loop time"},
                                        {"", "Loop time"},
                                        {"SLURM_RESTART_COUNT=1", "the job is done"}}) {
    EXPECT_THAT(Job("", {}, sbatch("-var steps 5 --fresh", variables)).wait().output,
                HasSubstr(text));
  }
}

TEST_F(SlurmScript, StaysCancelled) {
  EXPECT_EQ(stop(SIGTERM).status, 75);
  EXPECT_TRUE(fs::exists("a.in.checkpoint"));
  EXPECT_EQ(read("requests.txt"), "");
}

TEST_F(SlurmScript, StaysCancelledIfOnlyItsTasksGetTheSignal) {
  Job job("", {}, sbatch("-var steps 2e9"));
  job.wait_for_output("Step");
  kill(std::stoi(read("task.txt")), SIGTERM);
  EXPECT_EQ(job.wait().status, 75);
  EXPECT_EQ(read("requests.txt"), "");
}

TEST_F(SlurmScript, RequeuesOnlyItsOwnTaskOfAnArray) {
  stop(SIGUSR1, "SLURM_ARRAY_JOB_ID=42 SLURM_ARRAY_TASK_ID=7");
  EXPECT_EQ(read("requests.txt"), "requeue 42_7\n");
  EXPECT_TRUE(fs::exists("task_7_a.in.checkpoint"));
}

}  // namespace
}  // namespace scree
