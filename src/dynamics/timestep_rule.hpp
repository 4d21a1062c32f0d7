#pragma once

#include <memory>

#include "base/clock.hpp"
#include "base/fix.hpp"
#include "math/bounds.hpp"
#include "particles/groups.hpp"

namespace scree {

/// A fix that sets the time step between steps, and at the start of a run.
class TimestepRule : public Fix {
 public:
  /// Whether it acts at the end of that step.
  [[nodiscard]] virtual bool is_due(Step step) const = 0;
  /// The length of the next steps. All ranks call this, and get the same answer.
  virtual double choose(const Particles& particles, const Clock& clock) = 0;
  [[nodiscard]] virtual bool has_chosen() const = 0;
  /// Undoes what a `timestep` command has done to the clock since its last choice.
  virtual void restore(Clock& clock) const = 0;
  /// That it may choose.
  [[nodiscard]] virtual double longest() const = 0;
};

/// The longest step in which no particle of a group would move further than a distance.
struct TravelLimitSettings {
  Groups group;
  Step every;
  double distance;
  double shortest = 0;
  double longest = infinity;
};
/// Its output is the last step at which it changed the time step.
std::unique_ptr<TimestepRule> make_travel_limit(const TravelLimitSettings& settings);

}  // namespace scree
