#include <chrono>
#include <ctime>
#include <exception>

#include "base/error.hpp"
#include "exec/kokkos_versions.kokkos.hpp"
#include "exec/loops.hpp"
#include "exec/thread_governor.hpp"

namespace scree {
namespace {

int threads = 1;
bool owns_kokkos = false;
thread_local bool is_worker = false;
thread_local ThreadGovernor governor;

double seconds_now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// It stands still while another process has the core.
double seconds_worked() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

struct alignas(64) Outcome {
  std::exception_ptr failure;
  double seconds = 0;
};

}  // namespace

void start_threads(std::optional<int> count, int rank_on_node) {
  // A program that links the library may have started Kokkos itself, and will then end it.
  owns_kokkos = !Kokkos::is_initialized();
#ifdef KOKKOS_ENABLE_CUDA
  // Kokkos would abort.
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    throw Error(
        "this build of Scree needs a GPU to run, and none was found; --check works without one");
  }
#endif
  if (owns_kokkos) initialise_kokkos(count, rank_on_node);
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): not static in Kokkos 4
  threads = Kokkos::DefaultHostExecutionSpace().concurrency();
}

void stop_threads() {
  if (owns_kokkos && Kokkos::is_initialized()) Kokkos::finalize();
  threads = 1;
}

int thread_count() { return threads; }

bool is_in_parallel_region() { return is_worker; }

void run_on_threads(const char* label, int count, const std::function<void(int)>& body) {
  if (is_worker) {
    for (int partition = 0; partition < count; ++partition) body(partition);
    return;
  }
  std::vector<Outcome> outcomes(count);
  const auto run = [&](int partition) {
    const double start = seconds_worked();
    is_worker = true;
    try {
      body(partition);
    } catch (...) {
      outcomes[partition].failure = std::current_exception();
    }
    is_worker = false;
    outcomes[partition].seconds = seconds_worked() - start;
  };
  if (const double start = seconds_now(); governor.allows_threads(start)) {
    using Policy = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<int>>;
    Kokkos::parallel_for(label, Policy(0, count, Kokkos::ChunkSize(1)), run);
    double busy = 0;
    for (const Outcome& outcome : outcomes) busy += outcome.seconds;
    governor.note(start, seconds_now(), busy);
  } else {
    for (int partition = 0; partition < count; ++partition) run(partition);
  }
  for (const Outcome& outcome : outcomes) {
    if (outcome.failure) std::rethrow_exception(outcome.failure);
  }
}

}  // namespace scree
