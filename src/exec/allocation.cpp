#include <atomic>
#include <new>

#include <sys/mman.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/memory_limit.hpp"
#include "exec/array.hpp"
#include "exec/lean.hpp"

// Host memory does not come from Kokkos, which cannot allocate before it has started, or on its own
// threads.

namespace scree {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::size_t huge_page = 2U << 20U;

/// Pages that nobody has touched, so that each comes to lie with the thread that first writes to
/// it. They are huge, since the gathers of a sweep would keep missing the address cache.
std::shared_ptr<void> map_pages(std::size_t bytes) {
  // Arrays that all start at the same place in a page would compete for the same sets of a cache.
  static std::atomic<std::size_t> turn = 0;
  const std::size_t offset = turn++ % 61 * 17 * cache_line;
  // A last page that is mostly empty stays small.
  const std::size_t huge_bytes = (offset + bytes + huge_page * 3 / 4) / huge_page * huge_page;
  const std::size_t mapped = std::max(offset + bytes, huge_bytes) + huge_page;
  void* const memory =
      mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();
  void* first = memory;
  std::size_t room = mapped;
  std::align(huge_page, offset + bytes, first, room);
#ifdef MADV_HUGEPAGE
  madvise(first, huge_bytes, MADV_HUGEPAGE);
#endif
  return {static_cast<std::byte*>(first) + offset,
          [=](void* /*items*/) { munmap(memory, mapped); }};
}

}  // namespace

std::shared_ptr<void> allocate(const std::string& label, std::size_t bytes) {
  if (bytes > huge_page / 2)
    require_memory(static_cast<double>(bytes), "the array '" + label + "'");
  if (bytes > huge_page / 4) return map_pages(bytes);
  static constexpr std::align_val_t alignment{cache_line};
  return {operator new(bytes, alignment), [](void* items) { operator delete(items, alignment); }};
}

void trim_heap() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace scree
