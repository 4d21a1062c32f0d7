#include "exec/accumulator.kokkos.hpp"

namespace scree {
namespace {

struct FoldWord {
  std::int64_t* rows;
  int lanes;
  Index width;
  std::int64_t* total;

  KOKKOS_INLINE_FUNCTION void operator()(Index word) const {
    std::int64_t sum = 0;
    // In two loops, so that no load has to wait for a store.
    for (int lane = 0; lane < lanes; ++lane) sum += rows[lane * width + word];
    for (int lane = 0; lane < lanes; ++lane) rows[lane * width + word] = 0;
    total[word] = sum;
  }
};

}  // namespace

void fold_lanes(const Executor& exec, std::int64_t* rows, int lanes, Index width,
                std::int64_t* total) {
  const FoldWord fold{rows, lanes, width, total};
  if (exec.is_device()) {
    for_each(exec, "fold sums", width, fold);
    return;
  }
  for (Index word = 0; word < width; ++word) fold(word);
}

}  // namespace scree
