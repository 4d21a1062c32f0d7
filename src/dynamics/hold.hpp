#pragma once

#include <array>

#include "particles/chunk.hpp"
#include "particles/field.hpp"

namespace scree {

/// Carries new particles at a fixed velocity, whatever their loads, until they have come a given
/// way.
struct Hold {
  Vec3 velocity;
  /// The distance of one step.
  double stride;
  /// What they start their free flight with.
  Vec3 launch_velocity;
  Vec3 omega;
};

/// `ways_left` is zero for a free particle. Any `own_velocities` replace the launch velocity.
ParticleOperation hold_operation(const Hold& hold, Field<double>& ways_left,
                                 const std::array<const Field<double>*, 3>& own_velocities,
                                 bool time_has_passed);

}  // namespace scree
