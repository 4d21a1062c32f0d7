#include "support/job.hpp"

#include <array>
#include <csignal>
#include <thread>
#include <utility>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/files.hpp"

namespace scree {

namespace {

constexpr const char* output_file = "output.txt";

/// Jobs side by side would share Open MPI's scratch folder.
constexpr const char* launcher_settings =
    "export " SCREE_LAUNCHER_SETTINGS
    " OMPI_MCA_orte_tmpdir_base=\"$PWD\" PRTE_MCA_prte_tmpdir_base=\"$PWD\"";

}  // namespace

Job::Job(const std::string& arguments, Machine machine, const std::string& preamble) {
  OutputFile(output_file).flush();
  const std::string threads = machine.threads > 0
                                  ? fmt::format("export OMP_NUM_THREADS={}", machine.threads)
                                  : "unset OMP_NUM_THREADS";
  const std::string launcher =
      machine.ranks > 1 ? fmt::format("'{}' -n {}", SCREE_MPIEXEC, machine.ranks) : "";
  std::string command =
      fmt::format("{}\n{}\n{}\nexec </dev/null {} '{}' {} >{} 2>&1", launcher_settings, threads,
                  preamble, launcher, program(), arguments, output_file);
  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> words{shell.data(), flag.data(), command.data(), nullptr};
  if (posix_spawn(&process_, words[0], nullptr, nullptr, words.data(), environ) != 0)
    throw Error("cannot start {}", command);
}

std::string Job::program() { return SCREE_PROGRAM; }

std::string Job::with_fake_nfs(const std::string& settings) {
  return "export LD_PRELOAD='" SCREE_FAKE_NFS
         "' ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 " +
         settings;
}

Job::~Job() {
  signal(SIGKILL);
  if (process_ != 0) waitpid(process_, nullptr, 0);
}

bool Job::is_running() {
  if (process_ != 0 && waitpid(process_, &status_, WNOHANG) != 0) process_ = 0;
  return process_ != 0;
}

void Job::wait_for_output(const std::string& text) {
  while (is_running() && read_file(output_file).find(text) == std::string::npos) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void Job::signal(int number) {
  if (is_running()) kill(process_, number);
}

Outcome Job::wait() {
  if (process_ != 0) waitpid(std::exchange(process_, 0), &status_, 0);
  return {WIFEXITED(status_) ? WEXITSTATUS(status_) : -1, read_file(output_file)};
}

}  // namespace scree
