#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <variant>

#include "base/clock.hpp"
#include "exec/device.hpp"
#include "math/bounds.hpp"

namespace scree {

/// The length of a run that only its goal ends.
inline constexpr Step endless = Step{1} << 61U;

/// In steps, or a time that is not zero.
using RunLength = std::variant<Step, double>;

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

  /// At the present time step. Infinite in a run that only its goal ends.
  [[nodiscard]] double steps_left(const Clock& clock) const {
    if (span.last_time) return std::max(0.0, (*span.last_time - clock.time()) / clock.dt);
    return last_step - first_step >= endless ? infinity
                                             : static_cast<double>(last_step - clock.step);
  }
  /// From 0 to 1, in a run that has an end.
  [[nodiscard]] double share_done(const Clock& clock) const {
    return (span.last_time ? span : Span{first_step, last_step}).share_at(clock);
  }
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

/// The phases in which the walls' modules read their formulas. Nothing changes within one.
struct WallResponses {
  std::int64_t count = 0;
  bool is_under_way = false;
};

/// Ends a run early.
struct Goal {
  /// The time between checks, counted from the start of the run; zero for none.
  double interval = 0;
  /// It may leave a number for its next call. That is zero at first.
  std::function<bool(double& last_measure)> is_reached;
  /// In place of the interval, it is checked at each multiple of so many steps.
  Step every = 0;

  [[nodiscard]] Step steps_between_checks(double dt) const {
    return std::max<Step>(1, steps_in(interval, dt));
  }
  [[nodiscard]] bool is_checked_at(Step step, const Clock& clock, const Span& run) const {
    if (interval == 0) return every > 0 && step % every == 0;
    if (!clock.varies) return (step - run.first) % steps_between_checks(clock.dt) == 0;
    const auto checks = [&](Step until) {
      return std::floor((clock.time_at(until) - run.first_time) / interval + 1e-6);
    };
    return checks(step) > checks(step - 1);
  }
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
  /// Only a caller that goes on from a saved state can do without the rest of a step.
  bool may_split_step = true;
};

/// Lets a program act between two steps, after all output.
struct StepCallback {
  std::function<bool(Step)> is_due;
  /// Returns whether it has changed something that the run was prepared with.
  std::function<bool()> act;

  [[nodiscard]] bool is_due_at(Step step) const { return is_due && is_due(step); }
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
