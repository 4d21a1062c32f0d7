#pragma once

#include "base/log.hpp"
#include "engine/observer.hpp"

namespace scree {

/// Looks at the deepest overlap now and then, whatever the output. It warns once if the contact
/// laws no longer hold, and stops a run whose walls crush the particles.
class OverlapWatch final : public Observer {
 public:
  explicit OverlapWatch(Log& log) : log_(log) {}

  [[nodiscard]] bool due(Step step) const override;
  [[nodiscard]] bool wants_last_step() const override { return true; }
  void observe(const Engine& simulation) override;

 private:
  Log& log_;
};

}  // namespace scree
