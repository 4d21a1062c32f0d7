#include <exception>

#include "base/error.hpp"
#include "exec/kokkos_versions.kokkos.hpp"
#include "exec/loops.hpp"

namespace scree {
namespace {

int threads = 1;
bool owns_kokkos = false;
thread_local bool is_worker = false;

}  // namespace

void start_threads(std::optional<int> count, int rank_on_node) {
  // A program that links the library may have started Kokkos itself, and will then end it.
  owns_kokkos = !Kokkos::is_initialized();
#ifdef KOKKOS_ENABLE_CUDA
  // Kokkos would abort.
  if (int gpus = 0; cudaGetDeviceCount(&gpus) != cudaSuccess || gpus == 0) {
    throw Error("this build needs a GPU for any run, and finds none; --check works without one");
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
  std::vector<std::exception_ptr> failures(count);
  using Policy = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<int>>;
  Kokkos::parallel_for(label, Policy(0, count, Kokkos::ChunkSize(1)), [&](int partition) {
    is_worker = true;
    try {
      body(partition);
    } catch (...) {
      failures[partition] = std::current_exception();
    }
    is_worker = false;
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace scree
