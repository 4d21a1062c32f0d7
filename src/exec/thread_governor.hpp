#pragma once

#include <algorithm>

namespace scree {

/// Threads wait for each other several times in a step, so one that another process keeps off its
/// core holds up all. This notices when they get less done than one would alone, and then leaves
/// the work to that one for a while. The partitions stay as they are, so no result depends on it.
class ThreadGovernor {
 public:
  /// All times are in seconds.
  [[nodiscard]] bool allows_threads(double now) const { return now >= alone_until_; }

  /// The threads have run from `start` to `end`, and have worked for `busy` between them.
  void note(double start, double end, double busy) {
    wall_ += end - start;
    busy_ += busy;
    if (wall_ < trial) return;
    if (busy_ < least_yield * wall_) {
      alone_until_ = end + pause_;
      pause_ = std::min(2 * pause_, longest_pause);
    } else {
      pause_ = std::max(pause_ / 2, shortest_pause);
    }
    wall_ = busy_ = 0;
  }

 private:
  /// A few of the system's time slices.
  static constexpr double trial = 0.02;
  static constexpr double least_yield = 0.8;
  static constexpr double shortest_pause = 0.05;
  static constexpr double longest_pause = 2;

  double wall_ = 0;
  double busy_ = 0;
  double pause_ = shortest_pause;
  double alone_until_ = 0;
};

}  // namespace scree
