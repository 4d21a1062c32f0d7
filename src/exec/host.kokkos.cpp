#include <exception>

#include <Kokkos_Core.hpp>
#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include "base/memory_limit.hpp"
#include "exec/array.hpp"
#include "exec/loops.hpp"

namespace scree {

std::shared_ptr<void> allocate(const std::string& label, std::size_t bytes) {
  require_memory(static_cast<double>(bytes), "the array '" + label + "'");
  void* memory = Kokkos::kokkos_malloc<Kokkos::HostSpace>(label, bytes);
#ifdef MADV_HUGEPAGE
  // With small pages, the gathers of a large system keep missing the address cache.
  constexpr std::size_t huge_page = 2U << 20U;
  void* first = memory;
  if (std::align(huge_page, huge_page, first, bytes) != nullptr) {
    madvise(first, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
  return {memory, Kokkos::kokkos_free<Kokkos::HostSpace>};
}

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
  Kokkos::parallel_for(label, Policy(0, count, Kokkos::ChunkSize(1)), [&](int partition) {
    try {
      body(partition);
    } catch (...) {
      failures[partition] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace scree
