#pragma once

#include <bit>

#include "exec/accumulator.kokkos.hpp"
#include "math/exact_sums.hpp"

// The loops that fold items into a total, in either place.

namespace scree {

struct Count {
  std::int64_t value = 0;

  constexpr void merge(const Count& other) { value += other.value; }
};

/// What the functor of a reduction to `ExactSums` adds its terms to. A copy of such sums for each
/// thread would not fit into a GPU's shared memory, so there the threads share a few copies.
template <std::size_t count>
class PartialSums {
 public:
  KOKKOS_INLINE_FUNCTION PartialSums(ExactSums<count>& sums, bool is_shared = false)
      : sums_(sums), increase_{is_shared} {}

  /// The key is a number, or an enumerator that stands for one.
  template <class Key>
  KOKKOS_INLINE_FUNCTION void add_to(Key key, double term) const {
    if (term != 0) sums_.sums[static_cast<std::size_t>(key)].add(term, increase_);
  }

 private:
  ExactSums<count>& sums_;
  IncreaseTogether increase_;
};

namespace launch {

template <class Total>
inline constexpr bool is_exact_sums = false;
template <std::size_t count>
inline constexpr bool is_exact_sums<ExactSums<count>> = true;

template <std::size_t count, class Add>
struct AddToLane {
  ExactSums<count>* lanes;
  Index mask;
  Add add;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    const PartialSums<count> sums(lanes[lane_of_sum(i, mask)], true);
    add(sums, i);
  }
};

/// Thread t takes the items t, t + threads, and so on.
template <class Total, class Add>
struct Reduction : Merging<Total> {
  Halt halt;
  Index items;
  Index threads;
  Add add;

  KOKKOS_INLINE_FUNCTION void operator()(Index thread, Total& total) const {
    if (halt.skips()) return;
    for (std::int64_t i = thread; i < items; i += threads) add(total, static_cast<Index>(i));
  }
};

/// The result is a total on the host, or a View of one on the device.
template <class Total, class Add, class Result>
void reduction(const Executor& exec, const char* label, Index items, const Add& add,
               Result&& result) {
  // A GPU keeps a total for each thread of a warp in 48 KB, and one warp merges those of all
  // others.
  static_assert(sizeof(Total) <= 1400, "use ExactSums");
  constexpr Index most_threads = (1 << 24) / sizeof(Total);
  const Index threads = std::min(items, most_threads);
  Kokkos::parallel_reduce(label, policy(exec, threads),
                          Reduction<Total, Add>{{}, exec.halt(), items, threads, add}, result);
}

template <std::size_t count, class Add>
void sums(const Executor& exec, const char* label, Index items, const Add& add,
          ExactSums<count>* result) {
  constexpr Index width = sizeof(ExactSums<count>) / sizeof(std::int64_t);
  constexpr unsigned most_lanes = 64;
  constexpr unsigned items_per_lane = 1024;
  static_assert(most_lanes * width <= Device::counter_count);
  const auto lanes = static_cast<int>(std::min(std::bit_ceil(items / items_per_lane), most_lanes));
  std::int64_t* counters = exec.device()->counters();
  for_each(exec, label, items,
           AddToLane<count, Add>{reinterpret_cast<ExactSums<count>*>(counters), lanes - 1, add});
  fold_lanes(exec, counters, lanes, width, reinterpret_cast<std::int64_t*>(result));
}

}  // namespace launch

/// Folds each i below `count` into a total with `add(total, i)`, and waits for that. For the same
/// bits on any number of threads, `Total::merge` must be exact.
template <class Total, class Add>
Total reduce(const Executor& exec, const char* label, Index count, const Add& add) {
  if (!exec.is_device()) return reduce<Total>(label, exec.partitions_of(count), add);
  Total total{};
  if (count == 0) return total;
  if constexpr (launch::is_exact_sums<Total>) {
    Mirrored<Total> sums("exact sums");
    Total* result = sums.overwrite(exec, 1);
    launch::sums(exec, label, count, add, result);
    exec.device()->copy_to_host(result, &total, sizeof total);
  } else {
    launch::reduction<Total>(exec, label, count, add, total);
    exec.device()->fence();
  }
  return total;
}

/// The same within a device's task, without a wait. The task's later kernels can read the total.
template <class Total, class Add>
const Total* reduce_on_device(const Executor& task, const char* label, Index count, const Add& add,
                              Mirrored<Total>& total) {
  Total* result = total.overwrite(task, 1);
  if constexpr (launch::is_exact_sums<Total>) {
    launch::sums(task, label, count, add, result);
  } else {
    launch::reduction<Total>(task, label, count, add,
                             Kokkos::View<Total, DeviceMemory, Kokkos::MemoryUnmanaged>(result));
  }
  return result;
}

}  // namespace scree
