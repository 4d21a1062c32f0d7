#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

namespace scree {

using Step = std::int64_t;

/// Time is counted from the last change of step size, so it gathers no rounding error.
struct Clock {
  Step step = 0;
  double dt = 1e-8;
  Step epoch_step = 0;
  double epoch_time = 0;
  /// The time step may change within this run, so a time cannot be turned into steps beforehand.
  bool varies = false;

  [[nodiscard]] double time() const { return time_at(step); }
  /// If the time step stays as it is.
  [[nodiscard]] double time_at(Step other) const {
    return epoch_time + static_cast<double>(other - epoch_step) * dt;
  }

  void set_dt(double new_dt) {
    if (new_dt == dt) return;
    epoch_time = time();
    epoch_step = step;
    dt = new_dt;
  }
};

/// The nearest whole number of steps.
inline Step steps_in(double time, double dt) {
  return std::llround(std::clamp(time / dt, -0x1p61, 0x1p61));
}

/// The fewest steps that last a time, but for rounding.
inline Step steps_to_cover(double time, double dt) {
  return steps_in(std::ceil(time / dt - 1e-6), 1);
}

/// The whole periods in a time, where rounding may have left the quotient just short of one more.
inline double whole_periods(double time, double period) {
  const double periods = time / period;
  return std::floor(periods + 1e-12 * std::abs(periods));
}

/// The steps over which a ramp goes from its start to its end: one run, or several.
struct Span {
  Step first = 0;
  Step last = 0;
  double first_time = 0;
  /// In place of `last`, for a run whose steps vary and that is to last a time.
  std::optional<double> last_time;

  [[nodiscard]] double share_at(const Clock& clock) const {
    if (last_time) return std::min(1.0, time_at(clock) / (*last_time - first_time));
    return last == first
               ? 0
               : static_cast<double>(clock.step - first) / static_cast<double>(last - first);
  }
  /// Since its start.
  [[nodiscard]] double time_at(const Clock& clock) const {
    return clock.varies ? clock.time() - first_time
                        : static_cast<double>(clock.step - first) * clock.dt;
  }
};

}  // namespace scree
