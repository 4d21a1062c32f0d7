#pragma once

#include <cstdint>
#include <vector>

#include "exec/loops.hpp"
#include "exec/mirrored.hpp"

// Kernels that move whole items of any type, as words.

namespace scree {

using Word64 = std::uint64_t;

template <class T>  // NOLINTNEXTLINE(bugprone-sizeof-expression): T may be a word
inline constexpr std::size_t words_per = sizeof(T) / sizeof(Word64);

void gather_words(const Executor& exec, const void* rows, std::size_t width,
                  const Mirrored<Index>& indices, void* to_host);
void permute_words(const Executor& exec, void* rows, std::size_t width,
                   const Mirrored<Index>& order, Mirrored<Word64>& scratch);

/// For each of `count` items, its place in `order`, or -1.
void invert_order(const Executor& exec, const Mirrored<Index>& order, Index count,
                  Mirrored<Index>& places);

/// Brings only the items at `indices` to the host.
template <class T>
std::vector<T> fetch_rows(const Executor& exec, const Mirrored<T>& array,
                          const Mirrored<Index>& indices) {
  static_assert(sizeof(T) % sizeof(Word64) == 0);
  std::vector<T> rows(indices.size());
  if (!rows.empty()) gather_words(exec, array.read(exec), words_per<T>, indices, rows.data());
  return rows;
}

/// Keeps the items at the places in `order`, in that order. On the host they go to new memory,
/// which the thread of each partition is the first to touch.
template <class T>
void permute(const Executor& exec, Mirrored<T>& array, const Mirrored<Index>& order,
             const ThreadPartitions& partitions, Mirrored<Word64>& scratch) {
  static_assert(sizeof(T) % sizeof(Word64) == 0);
  if (exec.is_device()) {
    permute_words(exec, array.write(exec), words_per<T>, order, scratch);
    array.resize(order.size());
    return;
  }
  Array<T> sorted(array.label());
  sorted.resize(order.size());
  for_each_index("sort field", partitions,
                 [to = sorted.data(), items = array.read(exec), from = order.data()](Index i) {
                   to[i] = items[from[i]];
                 });
  array.swap_items(sorted);
}

}  // namespace scree
