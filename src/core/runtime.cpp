#include "core/runtime.hpp"

#include <exception>

#include <Kokkos_Core.hpp>
#include <sys/resource.h>

#include "core/loops.hpp"

namespace scree {

Runtime::Runtime() {
  // The only place where Kokkos 3 and Kokkos 4 differ for Scree.
#if KOKKOS_VERSION >= 30700
  Kokkos::initialize(Kokkos::InitializationSettings().set_disable_warnings(true));
#else
  Kokkos::InitArguments arguments;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
#endif
}

Runtime::~Runtime() { Kokkos::finalize(); }

double peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024 * static_cast<double>(usage.ru_maxrss);
}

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
