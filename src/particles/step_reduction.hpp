#pragma once

#include <algorithm>
#include <limits>

#include "particles/new_particle.hpp"

namespace scree {

/// What the kernels of a step find, and what the ranks then tell each other. Each of the host's
/// threads has its own.
struct alignas(64) StepReduction {
  static constexpr ParticleId nobody = std::numeric_limits<ParticleId>::max();

  /// How far a particle, squared, and a wall have come since the lists were built. The first is
  /// kept from step to step, so that few of a GPU's threads have to raise it.
  double furthest_squared = 0;
  double wall_travel = 0;
  /// Spheres that have left the box, and that have not been counted yet.
  std::int64_t lost = 0;
  /// The first particle of a pair whose centres have gone through each other.
  ParticleId passing = nobody;
  /// A particle has blown up on its way out of the box.
  bool is_wild = false;
  bool wants_rebuild = false;
  bool wants_pause = false;

  constexpr void merge(const StepReduction& other) {
    furthest_squared = std::max(furthest_squared, other.furthest_squared);
    wall_travel = std::max(wall_travel, other.wall_travel);
    lost += other.lost;
    passing = std::min(passing, other.passing);
    is_wild = is_wild || other.is_wild;
    wants_rebuild = wants_rebuild || other.wants_rebuild;
    wants_pause = wants_pause || other.wants_pause;
  }
};

}  // namespace scree
