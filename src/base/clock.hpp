#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace scree {

using Step = std::int64_t;

/// Time is counted from the last change of step size, so it gathers no rounding error.
struct Clock {
  Step step = 0;
  double dt = 1e-8;
  Step epoch_step = 0;
  double epoch_time = 0;

  [[nodiscard]] double time() const {
    return epoch_time + static_cast<double>(step - epoch_step) * dt;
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

/// The steps over which a ramp goes from its start to its end: one run, or several.
struct Span {
  Step first = 0;
  Step last = 0;

  [[nodiscard]] double share_at(Step step) const {
    return last == first ? 0
                         : static_cast<double>(step - first) / static_cast<double>(last - first);
  }
};

}  // namespace scree
