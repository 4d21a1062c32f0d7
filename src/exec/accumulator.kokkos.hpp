#pragma once

#include "exec/warp_atomics.kokkos.hpp"

namespace scree {

/// Adds `lanes` rows of `width` words into `total`, and clears them.
void fold_lanes(const Executor& exec, std::int64_t* rows, int lanes, Index width,
                std::int64_t* total);

/// A total that kernels add to, and that stays where they are. It consists of 64-bit counters, as
/// exact sums do. It has many copies, so that the additions of a GPU's threads seldom collide, and
/// each of the host's threads has its own.
template <class Total>
class Accumulator {
 public:
  /// What a kernel adds to.
  struct Lanes {
    Total* first;
    int mask;
    IncreaseTogether increase;

    KOKKOS_INLINE_FUNCTION Total& operator[](Index item) const {
      return first[lane_of_sum(item, mask)];
    }
  };

  /// Outside a task, and before any use.
  void prepare(const Executor& exec, int host_threads) {
    lanes_.assign(exec.is_device() ? device_lanes : host_threads, Total{});
    total_.assign(1, Total{});
  }

  Lanes lanes(const Executor& exec, int partition) {
    if (exec.is_device()) return {lanes_.write(exec), device_lanes - 1, {true}};
    return {lanes_.data() + partition, 0, {false}};
  }

  /// Makes what has been added since the last time the total.
  void fold(const Executor& exec) {
    fold_lanes(exec, reinterpret_cast<std::int64_t*>(lanes_.write(exec)), lanes_.count(),
               sizeof(Total) / sizeof(std::int64_t),
               reinterpret_cast<std::int64_t*>(total_.overwrite(exec, 1)));
  }

  Mirrored<Total>& total() { return total_; }
  [[nodiscard]] const Mirrored<Total>& total() const { return total_; }

 private:
  static constexpr int device_lanes = 32;

  Mirrored<Total> lanes_{"lanes of a sum"};
  Mirrored<Total> total_{"sum"};
};

}  // namespace scree
