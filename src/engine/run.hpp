#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "base/clock.hpp"
#include "exec/device.hpp"

namespace scree {

/// The length of a run that only its goal ends.
inline constexpr Step endless = Step{1} << 61U;

/// The shape of the loop that takes the steps. No result depends on it.
enum class LoopShape : std::uint8_t {
  /// The device's if Kokkos has a GPU, and otherwise the host's.
  best,
  /// Blocks of contacts in SIMD packs, with a partition of the particles for each thread.
  host,
  /// A thread for each pair and each particle, on a GPU or else on the host's threads.
  device
};

struct RunProgress {
  Step first_step = 0;
  Step last_step = 0;
  Span span;
  /// How many particles had left the box at the first step.
  std::int64_t lost_before = 0;
  std::int64_t list_builds = 0;
  /// Of this start of the run, on this rank, from its first step on.
  Step steps_on_device = 0;
  DeviceTraffic traffic;
  std::int64_t waits_in_rebuilds = 0;
  std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  /// Spent before the run was resumed.
  double earlier_seconds = 0;
  /// What the `Goal` noted at its last check.
  double last_measure = 0;

  [[nodiscard]] double seconds() const {
    const auto now = std::chrono::steady_clock::now();
    return earlier_seconds + std::chrono::duration<double>(now - started).count();
  }
};

/// Seconds that this process has spent in runs, and those of them that went into other things than
/// forces and motion.
struct TimeSpent {
  double runs = 0;
  double lists = 0;
  double editing = 0;
  double output = 0;
};

/// Ends a run early.
struct Goal {
  /// The steps between checks, counted from the first; zero for none.
  Step every = 0;
  /// It may leave a number for its next call. That is zero at first.
  std::function<bool(double& last_measure)> is_reached;
};

/// Lets a caller stop between any two steps, when all output is written, and save the state.
struct Pause {
  static bool never() { return false; }

  /// Asked before each step, and often during a long insertion. The ranks need not agree.
  std::function<bool()> is_wanted = never;
  /// Called on all ranks if any said yes. It may throw, to end the run.
  std::function<void()> take;
  /// Work that a pause would throw away gets this long to finish, so that short jobs get on.
  double grace_seconds = 0.5;
};

/// What one rank has to do in a step.
struct RankLoad {
  std::int64_t particles;
  std::int64_t ghosts;
  /// The ranks that the ghosts come from.
  std::int64_t sources;
  /// An estimate, in no particular unit.
  std::int64_t work;
};

}  // namespace scree
