#pragma once

#include "base/clock.hpp"

namespace scree {

/// The interval between events. One that was given as a time follows the time step.
class Cadence {
 public:
  /// Zero is for never.
  Cadence(Step steps = 0) : steps_(steps) {}
  Cadence(double time, const Clock& clock) : time_(time), clock_(&clock) {}
  /// Whatever `usual` is at the moment, unless that is never.
  Cadence(const Cadence* usual, Step otherwise) : steps_(otherwise), usual_(usual) {}

  [[nodiscard]] Step steps() const {
    const Cadence& own = in_force();
    return own.clock_ != nullptr ? std::max<Step>(1, steps_in(own.time_, own.clock_->dt))
                                 : own.steps_;
  }
  /// With a fixed time step, a time is rounded to whole steps. Otherwise an event takes place at
  /// the first step that reaches a multiple of it.
  [[nodiscard]] bool goes_by_time() const {
    return in_force().clock_ != nullptr && in_force().clock_->varies;
  }
  [[nodiscard]] double period(double dt) const {
    return goes_by_time() ? std::max(in_force().time_, dt) : static_cast<double>(steps()) * dt;
  }

  [[nodiscard]] bool is_due(Step step) const {
    if (!goes_by_time()) return steps() > 0 && step % steps() == 0;
    const Cadence& own = in_force();
    return whole_periods(own.clock_->time_at(step), own.time_) >
           whole_periods(own.clock_->time_at(step - 1), own.time_);
  }

 private:
  [[nodiscard]] const Cadence& in_force() const {
    return usual_ != nullptr && (usual_->steps_ > 0 || usual_->clock_ != nullptr) ? *usual_ : *this;
  }

  Step steps_ = 0;
  double time_ = 0;
  const Clock* clock_ = nullptr;
  const Cadence* usual_ = nullptr;
};

}  // namespace scree
