#pragma once

#include <chrono>
#include <limits>
#include <optional>
#include <string>

#include "base/clock.hpp"

namespace scree {

class Engine;

/// Tells how far the present run has come: by a bar if standard error is a terminal, and otherwise
/// by a plain line now and then.
class Progress {
 public:
  /// Without an interval, it has its own. With zero, it says nothing.
  Progress(const Engine& simulation, std::optional<double> seconds_between_reports);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Cheap enough for every step.
  void tick();

 private:
  using Time = std::chrono::steady_clock::time_point;

  [[nodiscard]] std::string describe(double steps_per_second) const;

  const Engine& simulation_;
  bool on_terminal_;
  std::chrono::duration<double> interval_;
  Time last_report_ = std::chrono::steady_clock::now();
  /// Those of all runs since then.
  Step steps_ = 0;
  /// A count of those steps.
  Step next_look_ = 0;
  Step last_step_ = std::numeric_limits<Step>::max();
};

}  // namespace scree
