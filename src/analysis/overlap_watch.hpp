#pragma once

#include "base/log.hpp"
#include "engine/observer.hpp"

namespace scree {

/// Looks at the deepest overlap now and then, whatever the output. It warns once if the contact
/// laws no longer hold, and stops a run whose walls crush the particles.
class OverlapWatch final : public Observer {
 public:
  /// A run of a few steps among many would be slowed by a look at its end.
  OverlapWatch(Log& log, bool looks_at_end) : log_(log), looks_at_end_(looks_at_end) {}

  [[nodiscard]] bool due(Step step) const override;
  [[nodiscard]] bool wants_last_step() const override { return looks_at_end_; }
  void observe(const Engine& simulation) override;

 private:
  Log& log_;
  bool looks_at_end_;
};

}  // namespace scree
