#include "parallel/process.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <sched.h>

#include "base/control_groups.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "exec/loops.hpp"
#include "exec/openmp_places.hpp"
#include "parallel/ranks.hpp"
#include "parallel/world.hpp"

namespace scree {
namespace {

constexpr const char* slurm_tasks = "SLURM_STEP_NUM_TASKS";

std::optional<std::int64_t> integer_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? parse_integer(text) : std::nullopt;
}

std::optional<std::int64_t> count_in_environment(const char* name) {
  const std::optional<std::int64_t> count = integer_in_environment(name);
  return count > 0 ? count : std::nullopt;
}

bool has_launcher() {
  // Without one of its MPI plug-ins, srun sets nothing else.
  return count_in_environment(slurm_tasks) > 1 ||
         std::ranges::any_of(
             std::array{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMI_RANK", "PMIX_RANK", "ALPS_APP_PE"},
             [](const char* name) { return std::getenv(name) != nullptr; });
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
  int ranks = 1;
  /// This one's number among those ranks, by which it picks its device.
  int own_rank = 0;
};

Node node_in_communicator() {
  if (ranks::count() == 1) return {allowed_cores()};
  MPI_Comm shared = MPI_COMM_NULL;
  MPI_Comm_split_type(world().work, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &shared);
  cpu_set_t cores = affinity();
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, shared);
  Node node{CPU_COUNT(&cores)};
  MPI_Comm_size(shared, &node.ranks);
  MPI_Comm_rank(shared, &node.own_rank);
  MPI_Comm_free(&shared);
  return node;
}

/// A simulation may have only some ranks of the job. The launcher knows of the others on the node.
Node own_node() {
  Node node = node_in_communicator();
  int job_size = 1;
  if (mpi_is_running()) MPI_Comm_size(MPI_COMM_WORLD, &job_size);
  if (job_size == ranks::count() && world().work != MPI_COMM_NULL) return node;
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"}) {
    if (const std::optional<std::int64_t> rank = integer_in_environment(name); rank >= 0) {
      node.own_rank = static_cast<int>(rank.value_or(0));
      break;
    }
  }
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"}) {
    node.ranks = std::max(node.ranks, static_cast<int>(count_in_environment(name).value_or(1)));
  }
  return node;
}

int fair_share_of_cores(const Node& node) {
  const double share = std::min<double>(node.cores, cpu_quota()) / node.ranks;
  const std::int64_t most = std::min<std::int64_t>(
      allowed_cores(), count_in_environment("SLURM_CPUS_PER_TASK").value_or(node.cores));
  return static_cast<int>(std::clamp<std::int64_t>(static_cast<std::int64_t>(share), 1, most));
}

}  // namespace

std::shared_ptr<Process> Process::shared() {
  static std::weak_ptr<Process> existing;
  std::shared_ptr<Process> process = existing.lock();
  if (!process) existing = process = std::make_shared<Process>();
  return process;
}

void Process::keep_until_thread_ends() {
  thread_local const std::shared_ptr<Process> kept = shared();
}

Process::~Process() {
  if (started_kokkos_) stop_threads();
  if (started_mpi_ && mpi_is_running()) MPI_Finalize();
}

void Process::join_job() {
  int was_started = 0;
  MPI_Initialized(&was_started);
  if (was_started == 0 && !has_launcher()) return;
  if (was_started == 0) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    started_mpi_ = true;
  }
  if (!mpi_is_running()) throw Error("MPI has been finalized");
  join_ranks(MPI_COMM_WORLD);
}

void Process::join_communicator(int handle) {
  if (!mpi_is_running()) throw Error("a communicator needs MPI to be running; call MPI_Init first");
  MPI_Comm communicator = MPI_Comm_f2c(handle);
  if (communicator == MPI_COMM_NULL) throw Error("the communicator is MPI_COMM_NULL");
  join_ranks(communicator);
}

void Process::start_kokkos(std::optional<int> threads) {
  // All ranks take part in this, also those that have started for an earlier simulation.
  const Node node = own_node();
  if (started_kokkos_ && threads.value_or(thread_count()) != thread_count()) {
    throw Error("the first simulation has started {}, and all simulations of a process share those",
                counted(thread_count(), "thread"));
  }
  if (started_kokkos_) return;
  static bool has_started = false;
  if (has_started) {
    throw Error("the thread that made the first simulation has ended, and no other can make one");
  }
  if (!threads && std::getenv("OMP_NUM_THREADS") == nullptr) threads = fair_share_of_cores(node);
  start_threads(threads, node.own_rank);
  has_started = started_kokkos_ = true;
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
        "the launcher has started {} ({}), but MPI has {}. {}. To run the tasks as separate jobs, "
        "unset {}",
        counted(*tasks, "task"), name, counted(ranks::count(), "rank"),
        is_slurm ? "Give srun the --mpi option that this MPI library needs (see 'srun "
                   "--mpi=list'), or use mpirun"
                 : "Use the launcher of the MPI that Scree was built with",
        name);
  }
}

void unbind_from_core() {
  const cpu_set_t cores = affinity();
  sched_setaffinity(0, sizeof cores, &cores);
}

int allowed_cores() {
  const cpu_set_t cores = affinity();
  return std::max(1, CPU_COUNT(&cores));
}

}  // namespace scree
