#pragma once

#include <algorithm>

#include "exec/kernels.kokkos.hpp"

namespace scree {

/// Merges neighbouring sorted runs. Each item finds its place by bisecting the other run.
template <class T, class Less>
struct MergeRuns {
  const T* from;
  T* to;
  std::int64_t count;
  std::int64_t run_length;
  Less less;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    const std::int64_t start = i - i % (2 * run_length);
    const std::int64_t middle = std::min(start + run_length, count);
    const bool is_left = i < middle;
    std::int64_t low = is_left ? middle : start;
    std::int64_t high = is_left ? std::min(middle + run_length, count) : middle;
    while (low < high) {
      const std::int64_t probe = (low + high) / 2;
      // Of equal items, those on the left come first.
      if (is_left ? less(from[probe], from[i]) : !less(from[i], from[probe])) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    to[i + low - middle] = from[i];
  }
};

/// Sorts an array where kernels run. Kokkos takes a comparison only from version 4.2 on.
template <class T, class Less>
void sort(const Executor& exec, Mirrored<T>& items, const Less& less) {
  const Index count = items.count();
  T* const own = items.write(exec);
  if (!exec.is_device()) {
    std::sort(own, own + count, less);
    return;
  }
  Mirrored<T> spare(items.label());
  T* from = own;
  T* to = spare.overwrite(exec, count);
  for (std::int64_t run_length = 1; run_length < count; run_length *= 2) {
    for_each(exec, "sort", count, MergeRuns<T, Less>{from, to, count, run_length, less});
    std::swap(from, to);
  }
  if (from != own) Device::copy_within(from, own, count * sizeof(T));
}

}  // namespace scree
