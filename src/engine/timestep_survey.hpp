#pragma once

#include <vector>

#include "engine/contact_stability.hpp"

namespace scree {

/// Finds the longest time step that keeps the present contacts stable, resolves the hardest impact
/// that can come before the next survey, and suits the walls' modules and the body forces. It works
/// on the host, and gives the same bits on any number of threads and ranks.
class TimestepSurvey {
 public:
  using Scene = ContactStability::Scene;

  /// `earlier` is the last answer, or zero. Without one, it is infinite if nothing limits the step.
  double safe_timestep(const Scene& scene, const AutoTimestepSettings& settings, double earlier);
  /// Without a look at the contacts.
  static double expected_timestep(const Scene& scene, const AutoTimestepSettings& settings);

 private:
  ContactStability stability_;
};

}  // namespace scree
