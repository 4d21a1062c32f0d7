#include "engine/timestep_schedule.hpp"

#include "base/error.hpp"
#include "base/state.hpp"

namespace scree {
namespace {

/// A step that changes abruptly adds energy to a vibration.
constexpr double fastest_growth = 1.25;
constexpr double fewest_steps_between_landings = 20;

/// The first multiple after `time` of the least power of ten that is at least `length`.
double next_round_time(double time, double length) {
  // Powers of ten above one are exact, so this gives the number that a script's decimal does.
  double scale = 1;
  if (length > 1) {
    while (scale < length) scale *= 10;
    return (whole_periods(time, scale) + 1) * scale;
  }
  while (length * scale <= 0.1) scale *= 10;
  return (whole_periods(time * scale, 1) + 1) / scale;
}

}  // namespace

void TimestepSchedule::set_limit(double limit, Clock& clock) {
  limit_ = limit_ > 0 ? std::min(limit, fastest_growth * limit_) : limit;
  const double now = clock.time();
  // Beyond this, rounding would take a step for a round time.
  if (!(limit_ > 1e-11 * std::abs(now))) {
    throw Error(
        "at step {} the automatic time step of {:g} is too short to advance the time of {:g} "
        "without rounding errors",
        clock.step, limit_, now);
  }
  landing_ = next_round_time(now, fewest_steps_between_landings * limit_);
  const Step steps = std::max<Step>(1, steps_to_cover(landing_ - now, limit_));
  const Step stages = (steps + most_steps - 1) / most_steps;
  steps_left_ = (steps + stages - 1) / stages;
  clock.set_dt((landing_ - now) / static_cast<double>(steps));
}

void TimestepSchedule::count_step(Clock& clock) {
  if (--steps_left_ > 0 || landing_ - clock.time() > clock.dt / 2) return;
  clock.epoch_step = clock.step;
  clock.epoch_time = landing_;
}

void TimestepSchedule::save(State& state) const {
  state.put("limit", limit_);
  state.put_integer("steps_left", steps_left_);
  state.put("landing", landing_);
}

void TimestepSchedule::load(const State& state) {
  limit_ = state.get("limit");
  steps_left_ = state.integer("steps_left");
  landing_ = state.get("landing");
  if (!(limit_ >= 0) || !std::isfinite(limit_ + landing_) || steps_left_ < 0 ||
      steps_left_ > most_steps) {
    throw Error("the saved automatic time step is not valid");
  }
}

}  // namespace scree
