#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/range.hpp"

namespace scree {

/// Starts Kokkos. With no count, `OMP_NUM_THREADS` or the number of cores decides.
void start_threads(std::optional<int> count);
void stop_threads();

/// Runs `count` shares through Kokkos, a thread each. If any throw, the first one's error wins.
void run_on_threads(const char* label, int count, const std::function<void(int)>& body);

/// Calls `body(partition)` for `count` shares. A single share needs no threads.
template <class Body>
void for_each_partition(const char* label, int count, const Body& body) {
  if (count == 1) {
    body(0);
  } else {
    run_on_threads(label, count, std::cref(body));
  }
}

/// Calls `body(i)` for every i below `count`.
template <class Body>
void for_each_index(const char* label, Index count, const Body& body) {
  const ThreadPartitions partitions(count);
  for_each_partition(label, partitions.count(), [&](int partition) {
    const Range range = partitions[partition];
    for (Index i = range.begin; i < range.end; ++i) body(i);
  });
}

/// Folds every i below `count` into a `Total` with `add(total, i)`, then merges the threads'
/// totals. For the same bits on any number of threads, `Total::merge` must be exact.
template <class Total, class Add>
Total reduce(const char* label, Index count, const Add& add) {
  const ThreadPartitions partitions(count);
  std::vector<Total> totals(partitions.count());
  for_each_partition(label, partitions.count(), [&](int partition) {
    Total total{};
    const Range range = partitions[partition];
    for (Index i = range.begin; i < range.end; ++i) add(total, i);
    totals[partition] = total;
  });
  for (int partition = 1; partition < partitions.count(); ++partition)
    totals[0].merge(totals[partition]);
  return totals[0];
}

/// So many particles stay in the first-level cache while several passes go over them.
inline constexpr Index chunk_size = 64;

template <class Body>
void for_each_chunk(Range range, const Body& body) {
  for (Index begin = range.begin; begin < range.end; begin += chunk_size) {
    body(Range{begin, std::min(range.end, begin + chunk_size)});
  }
}

}  // namespace scree
