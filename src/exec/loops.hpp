#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/range.hpp"

namespace scree {

// The host's threads.

/// Starts Kokkos. With no count, `OMP_NUM_THREADS` or the number of cores decides. The rank on the
/// node picks a GPU. Until then there is one thread, and no GPU is needed.
void start_threads(std::optional<int> count, int rank_on_node = 0);
void stop_threads();

/// Runs `count` partitions through Kokkos, a thread each. If any throw, the first one's error wins.
/// Such a thread that calls this again takes all by itself.
void run_on_threads(const char* label, int count, const std::function<void(int)>& body);
/// Whether the caller is such a thread.
bool is_in_parallel_region();

/// Calls `body(partition)` for `count` partitions. A single one needs no threads.
template <class Body>
void for_each_partition(const char* label, int count, const Body& body) {
  if (count == 1) {
    body(0);
  } else if (count > 1) {
    run_on_threads(label, count, std::cref(body));
  }
}

/// Calls `body(i)` for every item.
template <class Body>
void for_each_index(const char* label, const ThreadPartitions& partitions, const Body& body) {
  for_each_partition(label, partitions.count(), [&](int partition) {
    const Range range = partitions[partition];
    for (Index i = range.begin; i < range.end; ++i) body(i);
  });
}

template <class Body>
void for_each_index(const char* label, Index count, const Body& body) {
  for_each_index(label, ThreadPartitions(count), body);
}

template <class T>
void fill_on_threads(const ThreadPartitions& partitions, T* items, const T& value) {
  for_each_partition("fill", partitions.count(), [&](int partition) {
    std::fill(items + partitions[partition].begin, items + partitions[partition].end, value);
  });
}

/// Folds every item into a `Total` with `add(total, i)`, then merges the threads' totals.
template <class Total, class Add>
Total reduce(const char* label, const ThreadPartitions& partitions, const Add& add) {
  std::vector<Total> totals(partitions.count());
  for_each_partition(label, partitions.count(), [&](int partition) {
    Total total{};
    const Range range = partitions[partition];
    for (Index i = range.begin; i < range.end; ++i) add(total, i);
    totals[partition] = total;
  });
  for (int k = 1; k < partitions.count(); ++k) totals[0].merge(totals[k]);
  return totals[0];
}

/// Replaces each count by the sum of those before it, and returns the sum of all.
std::int64_t scan_on_threads(const ThreadPartitions& partitions, Index* counts);

/// So many particles stay in the first-level cache while several passes go over them.
inline constexpr Index chunk_size = 64;

template <class Body>
void for_each_chunk(Range range, const Body& body) {
  for (Index begin = range.begin; begin < range.end; begin += chunk_size) {
    body(Range{begin, std::min(range.end, begin + chunk_size)});
  }
}

}  // namespace scree
