#include "exec/rows.hpp"

#include "exec/kernels.kokkos.hpp"

namespace scree {
namespace {

/// The items are not words, so the compiler must not be told that they are. With `memcpy`, a GPU
/// would copy single bytes.
template <std::size_t words>
KOKKOS_INLINE_FUNCTION void copy_words(const Word64* from, Word64* to) {
  struct [[gnu::may_alias]] Words {
    std::array<Word64, words> all;
  };
  *reinterpret_cast<Words*>(to) = *reinterpret_cast<const Words*>(from);
}

template <std::size_t words>
void permute_slice(const Executor& exec, Word64* slice, std::size_t width,
                   const Mirrored<Index>& order, Mirrored<Word64>& scratch) {
  const Index* from = order.read(exec);
  Word64* sorted = scratch.overwrite(exec, words * order.size());
  for_each(
      exec, "sort field", order.count(),
      KOKKOS_LAMBDA(Index i) { copy_words<words>(slice + from[i] * width, sorted + i * words); });
  for_each(
      exec, "copy sorted field", order.count(),
      KOKKOS_LAMBDA(Index i) { copy_words<words>(sorted + i * words, slice + i * width); });
}

}  // namespace

void gather_words(const Executor& exec, const void* rows, std::size_t width,
                  const Mirrored<Index>& indices, void* to_host) {
  const auto* words = static_cast<const Word64*>(rows);
  const Index* from = indices.read(exec);
  Mirrored<Word64> packed("packed rows");
  Word64* to = exec.is_device() ? packed.overwrite(exec, width * indices.size())
                                : static_cast<Word64*>(to_host);
  for_each(
      exec, "pack rows", indices.count(), KOKKOS_LAMBDA(Index i) {
        for (std::size_t k = 0; k < width; ++k) {
          copy_words<1>(words + from[i] * width + k, to + i * width + k);
        }
      });
  if (exec.is_device()) exec.device()->copy_to_host(to, to_host, packed.size() * sizeof(Word64));
}

// A slice of each row at a time, so that the scratch stays small.
void permute_words(const Executor& exec, void* rows, std::size_t width,
                   const Mirrored<Index>& order, Mirrored<Word64>& scratch) {
  if (order.size() == 0) return;
  auto* words = static_cast<Word64*>(rows);
  std::size_t done = 0;
  for (; done + 2 <= width; done += 2) permute_slice<2>(exec, words + done, width, order, scratch);
  if (done < width) permute_slice<1>(exec, words + done, width, order, scratch);
}

void invert_order(const Executor& exec, const Mirrored<Index>& order, Index count,
                  Mirrored<Index>& places) {
  const Index* items = order.read(exec);
  Index* place = fill(exec, places, count, -1);
  for_each(exec, "invert order", order.count(), KOKKOS_LAMBDA(Index k) { place[items[k]] = k; });
}

std::int64_t exclusive_scan(const Executor& exec, Mirrored<Index>& counts) {
  Index* items = counts.write(exec);
  if (!exec.is_device()) return scan_on_threads(exec.partitions_of(counts.count()), items);
  std::int64_t total = 0;
  if (counts.size() > 0) {
    Kokkos::parallel_scan(
        "scan", launch::policy(exec, counts.count()),
        KOKKOS_LAMBDA(Index i, std::int64_t& sum, bool is_final) {
          const Index count = items[i];
          if (is_final) items[i] = static_cast<Index>(sum);
          sum += count;
        },
        total);
    exec.device()->fence();
  }
  return total;
}

void list_marked(const Executor& exec, const char* label, Mirrored<Index>& marks,
                 Mirrored<Index>& chosen) {
  Index* out = chosen.overwrite(exec, exclusive_scan(exec, marks));
  const Index* places = marks.read(exec);
  for_each(
      exec, label, marks.count() - 1, KOKKOS_LAMBDA(Index i) {
        if (places[i + 1] > places[i]) out[places[i]] = i;
      });
}

}  // namespace scree
