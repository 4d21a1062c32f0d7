#pragma once

#include "math/vec3.hpp"

namespace scree {

/// Carries new particles at a fixed velocity, whatever their loads, until they have come a given
/// way.
struct Hold {
  Vec3 velocity;
  /// The distance of one step.
  double stride;
  /// What they start their free flight with, beside a velocity of their own.
  Vec3 omega;

  /// Takes a step off a way that is not zero, and says whether that releases the particle.
  constexpr bool releases(double& way_left) const {
    way_left = way_left <= stride ? 0 : way_left - stride;
    return way_left == 0;
  }
};

}  // namespace scree
