#include <cstring>

#include "exec/kernels.kokkos.hpp"

namespace scree {
namespace {

template <class Item, class Space>
auto view_of(Item* first, std::size_t count) {
  return Kokkos::View<Item*, Space, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(first, count);
}

template <class From, class To>
void copy(const void* from, void* to, std::size_t bytes) {
  if (is_in_parallel_region()) throw std::logic_error("a thread has asked for a copy");
  if (bytes == 0) return;
  Kokkos::deep_copy(DeviceSpace(), view_of<char, To>(static_cast<char*>(to), bytes),
                    view_of<const char, From>(static_cast<const char*>(from), bytes));
}

}  // namespace

bool has_gpu() { return !std::is_same_v<DeviceSpace, Kokkos::DefaultHostExecutionSpace>; }

Device::Device(std::int64_t& step)
    : signal_(allocate_view<HaltSignal>("halt signal", 1)),
      counters_(allocate_view<std::int64_t>("counters of sums", counter_count)),
      step_(&step) {
  Kokkos::deep_copy(view_of<std::int64_t, DeviceMemory>(counters_.get(), counter_count), 0);
  const HaltSignal clear;
  copy_to_device(&clear, signal_.get(), sizeof clear);
}

void Device::fence() {
  if (std::exchange(is_busy_, false)) ++traffic_.waits;
  DeviceSpace().fence();
  uploads_.clear();
}

void Device::copy_to_host(const void* from, void* to, std::size_t bytes) {
  copy<DeviceMemory, Kokkos::HostSpace>(from, to, bytes);
  fence();
  traffic_.bytes_to_host += static_cast<std::int64_t>(bytes);
}

// The caller may change its memory at once, and a copy may read that much later. A small one
// therefore goes from a buffer, and a large one is waited for.
void Device::copy_to_device(const void* from, void* to, std::size_t bytes) {
  constexpr std::size_t most_buffered = 1 << 16;
  const auto* first = static_cast<const std::byte*>(from);
  if (bytes <= most_buffered) first = uploads_.emplace_back(first, first + bytes).data();
  copy<Kokkos::HostSpace, DeviceMemory>(first, to, bytes);
  if (bytes > most_buffered) fence();
  traffic_.bytes_to_device += static_cast<std::int64_t>(bytes);
}

void Device::copy_within(const void* from, void* to, std::size_t bytes) {
  copy<DeviceMemory, DeviceMemory>(from, to, bytes);
}

void Device::poison(void* stale, std::size_t bytes) {
  // As a double this is not a number, and as an index it is -1.
  if (!has_gpu() && bytes > 0) std::memset(stale, 0xFF, bytes);
}

void halt_task(const Executor& task) { once(task, "halt", task.halt()); }

SCREE_DEVICE_ARRAYS_OF(double);
SCREE_DEVICE_ARRAYS_OF(std::int32_t);
SCREE_DEVICE_ARRAYS_OF(std::int64_t);
SCREE_DEVICE_ARRAYS_OF(std::uint64_t);

}  // namespace scree
