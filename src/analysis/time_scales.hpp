#pragma once

#include <span>

#include "interactions/materials.hpp"
#include "particles/groups.hpp"
#include "particles/new_particle.hpp"

namespace scree {

class Particles;

/// The shortest times that a step has to resolve. Infinite where there is none.
struct TimeScales {
  /// For a surface wave to cross a particle.
  double rayleigh;
  /// For an impact between two equal particles.
  double hertz;
};

/// Of a group, and of any `planned` particles that do not exist yet.
TimeScales time_scales(const Particles& particles, Groups group, const Materials& materials,
                       double impact_speed, std::span<const NewParticle> planned = {});

}  // namespace scree
