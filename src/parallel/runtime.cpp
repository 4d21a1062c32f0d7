#include "parallel/runtime.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <thread>

#include <sched.h>
#include <sys/resource.h>

#include "base/control_groups.hpp"
#include "base/files.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "exec/loops.hpp"
#include "exec/openmp_places.hpp"
#include "parallel/ranks.hpp"
#include "parallel/world.hpp"

namespace scree {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// Most errors strike all ranks alike. They get this long to arrive at theirs, and to end in order.
constexpr std::chrono::seconds grace{2};

World the_world;
Runtime::Report report_failure;
bool started_mpi = false;
bool failed = false;
double waited = 0;

constexpr const char* slurm_tasks = "SLURM_STEP_NUM_TASKS";

std::optional<std::int64_t> count_in_environment(const char* name) {
  const char* text = std::getenv(name);
  const std::optional<std::int64_t> count = text != nullptr ? parse_integer(text) : std::nullopt;
  return count > 0 ? count : std::nullopt;
}

bool has_launcher() {
  // Without one of its MPI plug-ins, srun sets nothing else.
  return count_in_environment(slurm_tasks) > 1 ||
         std::ranges::any_of(
             std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMI_RANK", "PMIX_RANK", "ALPS_APP_PE"},
             [](const char* name) { return std::getenv(name) != nullptr; });
}

void join_world() {
  int running = 0;
  MPI_Initialized(&running);
  started_mpi = running == 0 && has_launcher();
  if (started_mpi) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  } else if (running == 0) {
    return;
  }
  MPI_Comm_dup(MPI_COMM_WORLD, &the_world.work);
  MPI_Comm_dup(MPI_COMM_WORLD, &the_world.alarm);
  MPI_Comm_rank(the_world.work, &the_world.rank);
  MPI_Comm_size(the_world.work, &the_world.size);
}

cpu_set_t affinity() {
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  // With OMP_PROC_BIND, OpenMP has tied this thread to one of them before `main`.
  for (const int core : cores_in_openmp_places()) CPU_SET(core, &cores);
  return cores;
}

struct Node {
  int cores;
  int ranks;
};

Node own_node() {
  if (the_world.size == 1) return {allowed_cores(), 1};
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(the_world.work, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  int neighbours = 1;
  MPI_Comm_size(node, &neighbours);
  cpu_set_t cores = affinity();
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node);
  MPI_Comm_free(&node);
  return {CPU_COUNT(&cores), neighbours};
}

int fair_share_of_cores() {
  const Node node = own_node();
  const double share = std::min<double>(node.cores, cpu_quota()) / node.ranks;
  const std::int64_t most = std::min<std::int64_t>(
      allowed_cores(), count_in_environment("SLURM_CPUS_PER_TASK").value_or(node.cores));
  return static_cast<int>(std::clamp<std::int64_t>(static_cast<std::int64_t>(share), 1, most));
}

std::optional<std::string> take_alarm() {
  int arrived = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, the_world.alarm, &arrived, &status);
  if (arrived == 0) return std::nullopt;
  int size = 0;
  MPI_Get_count(&status, MPI_CHAR, &size);
  std::string message(size, '\0');
  MPI_Recv(message.data(), size, MPI_CHAR, status.MPI_SOURCE, 0, the_world.alarm,
           MPI_STATUS_IGNORE);
  return message;
}

[[noreturn]] void abort_all() {
  MPI_Abort(the_world.alarm, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

void listen_for_alarm() {
  static std::optional<std::string> message;
  static SteadyClock::time_point heard;
  if (!message) {
    message = take_alarm();
    heard = SteadyClock::now();
  } else if (SteadyClock::now() > heard + grace) {
    report_failure(*message);
    abort_all();
  }
}

}  // namespace

const World& world() { return the_world; }

void wait_for(std::span<MPI_Request> requests) {
  const Stopwatch waiting(waited);
  constexpr int eager_polls = 200;
  for (int polls = 0, done = 0;; polls = std::min(polls + 1, eager_polls)) {
    MPI_Testall(static_cast<int>(requests.size()), requests.data(), &done, MPI_STATUSES_IGNORE);
    if (done != 0) return;
    if (polls < eager_polls) continue;
    if (ranks::is_root()) listen_for_alarm();
    std::this_thread::yield();
  }
}

Runtime::Runtime(Report report) {
  report_failure =
      report ? std::move(report) : [](const std::string& text) { std::cerr << text << '\n'; };
  join_world();
  if (!ranks::is_root()) leave_output_to_another_process();
  std::optional<int> threads = fair_share_of_cores();
  if (std::getenv("OMP_NUM_THREADS") != nullptr) threads.reset();
  start_threads(threads);
}

Runtime::~Runtime() {
  if (!failed) ranks::barrier();
  stop_threads();
  if (started_mpi) MPI_Finalize();
}

void Runtime::fail(const std::string& message) {
  failed = true;
  if (ranks::is_root()) report_failure(message);
  if (ranks::count() == 1) return;
  std::array<MPI_Request, 2> requests{MPI_REQUEST_NULL, MPI_REQUEST_NULL};
  if (!ranks::is_root()) {
    MPI_Isend(message.data(), static_cast<int>(message.size()), MPI_CHAR, 0, 0, the_world.alarm,
              &requests[1]);
  }
  MPI_Ibarrier(the_world.alarm, requests.data());
  const SteadyClock::time_point deadline = SteadyClock::now() + grace;
  for (int done = 0, unheard = ranks::is_root() ? ranks::count() - 1 : 0;
       done == 0 || unheard > 0;) {
    MPI_Testall(requests.size(), requests.data(), &done, MPI_STATUSES_IGNORE);
    while (unheard > 0 && take_alarm()) --unheard;
    if (ranks::is_root() && SteadyClock::now() > deadline) abort_all();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void check_launch() {
  // An mpirun that srun has started inherits SLURM's count, so its own comes first.
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", slurm_tasks}) {
    const std::optional<std::int64_t> tasks = count_in_environment(name);
    if (!tasks) continue;
    const bool is_slurm = std::string_view(name) == slurm_tasks;
    // SLURM counts the tasks of only one part of a heterogeneous job.
    if (ranks::count() == *tasks || (is_slurm && ranks::count() > *tasks)) return;
    throw Error(
        "the launcher has started {} ({}), but MPI has {}. {}. For separate jobs, unset {}",
        counted(*tasks, "task"), name, counted(ranks::count(), "rank"),
        is_slurm ? "Give srun the --mpi that this MPI needs (see 'srun --mpi=list'), or use mpirun"
                 : "Use the launcher of the MPI that Scree was built with",
        name);
  }
}

int allowed_cores() {
  const cpu_set_t cores = affinity();
  return std::max(1, CPU_COUNT(&cores));
}

double seconds_waited() { return waited; }

double peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace scree
