#include "exec/loops.hpp"

#include <numeric>
#include <utility>

namespace scree {

std::int64_t scan_on_threads(const ThreadPartitions& partitions, Index* counts) {
  std::vector<std::int64_t> sums(partitions.count());
  if (partitions.count() > 1) {
    for_each_partition("sum counts", partitions.count(), [&](int k) {
      sums[k] =
          std::reduce(counts + partitions[k].begin, counts + partitions[k].end, std::int64_t{0});
    });
    std::exclusive_scan(sums.begin(), sums.end(), sums.begin(), std::int64_t{0});
  }
  for_each_partition("scan", partitions.count(), [&](int k) {
    std::int64_t sum = sums[k];
    for (Index& count : std::span(counts + partitions[k].begin, counts + partitions[k].end)) {
      sum += std::exchange(count, static_cast<Index>(sum));
    }
    sums[k] = sum;
  });
  return sums.back();
}

}  // namespace scree
