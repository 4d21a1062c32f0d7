#pragma once

#include <functional>

#include "base/clock.hpp"

namespace scree {

/// The steps between events; zero for never. An interval that was given as a time is worked out
/// anew for each run, since the time step may be set later, or changed.
class Cadence {
 public:
  Cadence(Step steps = 0) : steps_(steps) {}
  explicit Cadence(std::function<Step()> work_out) : work_out_(std::move(work_out)) {}

  void refresh() {
    if (work_out_) steps_ = work_out_();
  }

  [[nodiscard]] Step steps() const { return steps_; }
  [[nodiscard]] bool is_due(Step step) const { return steps_ > 0 && step % steps_ == 0; }

 private:
  std::function<Step()> work_out_;
  Step steps_ = 0;
};

}  // namespace scree
