#pragma once

#include <optional>

#include "base/clock.hpp"

namespace scree {

class Engine;
struct StepPlan;

/// Looks at a simulation between steps, and cannot change it.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// Called before anything is computed, so that a mistake shows at once.
  virtual void prepare(const Engine& /*simulation*/) {}
  /// Called once all are prepared, unless the run goes on from a checkpoint.
  virtual void review_plan(const Engine& /*simulation*/, const StepPlan& /*plan*/) {}
  /// Called when the forces of the run's first state are known.
  virtual void begin_run(const Engine& /*simulation*/) {}
  /// Called in place of a run that is only checked, to bring out mistakes that `prepare` does not.
  virtual void dry_run() {}
  [[nodiscard]] virtual bool due(Step step) const = 0;
  /// Whether the last step of a run is due too.
  [[nodiscard]] virtual bool wants_last_step() const { return false; }
  /// If it has yet to write the breaks of bonds after some step, that step.
  [[nodiscard]] virtual std::optional<Step> needs_breaks_after() const { return std::nullopt; }
  virtual void observe(const Engine& simulation) = 0;
  virtual void end_run(const Engine& /*simulation*/) {}
};

}  // namespace scree
