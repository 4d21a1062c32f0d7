#pragma once

#include "base/clock.hpp"

namespace scree {

struct State;

/// Turns a limit on the time step into steps that end on round times: the multiples of a power of
/// ten that is 20 to 200 steps long. Output and runs at such times are then exactly on time, though
/// they have no say in the steps.
class TimestepSchedule {
 public:
  /// A limit is used for no more steps than this.
  static constexpr Step most_steps = 50;

  /// Zero before the first.
  [[nodiscard]] double limit() const { return limit_; }
  [[nodiscard]] bool needs_limit() const { return steps_left_ == 0; }
  [[nodiscard]] bool needs_limit_after_next_step() const { return steps_left_ <= 1; }

  /// Sets the time step. The limit that it uses grows only by degrees.
  void set_limit(double limit, Clock& clock);
  /// After each step.
  void count_step(Clock& clock);
  /// For a clock that something else has changed.
  void drop_steps() { steps_left_ = 0; }

  void save(State& state) const;
  void load(const State& state);

 private:
  double limit_ = 0;
  Step steps_left_ = 0;
  /// The round time that the steps make for.
  double landing_ = 0;
};

}  // namespace scree
