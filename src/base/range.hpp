#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace scree {

/// A place in this process's arrays. IDs and step numbers, which span processes, have 64 bits.
using Index = std::int32_t;

struct Range {
  Index begin = 0;
  Index end = 0;

  [[nodiscard]] constexpr Index size() const { return end - begin; }
  [[nodiscard]] constexpr bool contains(Index i) const {
    return static_cast<std::uint32_t>(i - begin) < static_cast<std::uint32_t>(end - begin);
  }
};

/// How many threads the loops of this process may use.
int thread_count();

/// Consecutive items cut into one partition per thread. A small system is one partition.
class ThreadPartitions {
 public:
  ThreadPartitions() = default;
  explicit ThreadPartitions(Index items)
      : ThreadPartitions(items, std::clamp(items / least_items_per_thread, 1, thread_count())) {}
  ThreadPartitions(Index items, int count)
      : items_(items), count_(count), stride_(std::max(1, (items + count - 1) / count)) {}
  /// Of unequal counts. `starts` ends with the number of all items, and must outlive this.
  explicit ThreadPartitions(std::span<const Index> starts)
      : items_(starts.back()), count_(static_cast<int>(starts.size()) - 1), starts_(starts) {}

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] int owner(Index item) const {
    if (starts_.empty()) return item / stride_;
    return static_cast<int>(std::ranges::upper_bound(starts_, item) - starts_.begin()) - 1;
  }
  [[nodiscard]] Range operator[](int partition) const {
    if (!starts_.empty()) return {starts_[partition], starts_[partition + 1]};
    return {std::min(items_, partition * stride_), std::min(items_, (partition + 1) * stride_)};
  }

 private:
  /// Below this, starting a thread costs more than it saves.
  static constexpr Index least_items_per_thread = 128;

  Index items_ = 0;
  int count_ = 1;
  Index stride_ = 1;
  std::span<const Index> starts_;
};

}  // namespace scree
