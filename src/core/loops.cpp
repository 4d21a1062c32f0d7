#include "core/loops.hpp"

#include <exception>

#include <Kokkos_Core.hpp>

namespace scree {

void start_threads(std::optional<int> count) {
  // The only place where Kokkos 3 and Kokkos 4 differ for Scree.
#if KOKKOS_VERSION >= 30700
  Kokkos::InitializationSettings settings;
  settings.set_disable_warnings(true);
  if (count) settings.set_num_threads(*count);
#else
  Kokkos::InitArguments settings;
  settings.disable_warnings = true;
  if (count) settings.num_threads = *count;
#endif
  Kokkos::initialize(settings);
}

void stop_threads() { Kokkos::finalize(); }

int thread_count() {
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): not static in Kokkos 4
  static const int count = Kokkos::DefaultHostExecutionSpace().concurrency();
  return count;
}

void run_on_threads(const char* label, int count, const std::function<void(int)>& body) {
  std::vector<std::exception_ptr> failures(count);
  using Policy = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::IndexType<int>>;
  Kokkos::parallel_for(label, Policy(0, count, Kokkos::ChunkSize(1)), [&](int share) {
    try {
      body(share);
    } catch (...) {
      failures[share] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace scree
