#pragma once

#include <memory>
#include <optional>
#include <thread>

namespace scree {

/// What all simulations of a process share, since it can start only once: MPI and Kokkos. It ends
/// what it has started.
class Process {
 public:
  /// The one that exists, or a new one that lasts as long as somebody holds it.
  static std::shared_ptr<Process> shared();
  /// Holds it for simulations that come later. Kokkos and MPI must end on the thread that started
  /// them, which need not be the main one.
  static void keep_until_thread_ends();

  Process() = default;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// Gives the current context all ranks of the job. It starts MPI if a launcher such as `mpirun`
  /// or `srun` started the process.
  void join_job();
  /// Gives it those of a communicator, by its Fortran handle.
  static void join_communicator(int handle);

  /// All ranks of the context call this. Only the first call in a process starts anything. With no
  /// count, `OMP_NUM_THREADS` gives it; without that, the ranks on a node share its cores, within
  /// any CPU quota and `SLURM_CPUS_PER_TASK`.
  void start_kokkos(std::optional<int> threads = {});

  /// Kokkos and MPI take calls only from the thread that started them.
  [[nodiscard]] bool is_on_own_thread() const { return std::this_thread::get_id() == thread_; }

 private:
  bool started_mpi_ = false;
  bool started_kokkos_ = false;
  std::thread::id thread_ = std::this_thread::get_id();
};

/// Throws if the launcher has started tasks that MPI has not joined into one job. Each would run
/// the whole script by itself.
void check_launch();

/// For a process that is to become another program: undoes what `OMP_PROC_BIND` has done to it.
void unbind_from_core();

/// How many cores this process may run on.
int allowed_cores();

}  // namespace scree
