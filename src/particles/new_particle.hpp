#pragma once

#include <cstdint>

#include "geometry/box.hpp"
#include "particles/groups.hpp"

namespace scree {

using ParticleId = std::int64_t;

constexpr double sphere_volume(double radius) { return 4 * pi / 3 * radius * radius * radius; }

/// A solid sphere's moment of inertia is this times m r^2.
inline constexpr double sphere_inertia = 0.4;

struct NewParticle {
  /// Zero asks for the next free ID.
  ParticleId id = 0;
  /// Types count from 1, as in scripts.
  int type = 1;
  Groups groups = all_particles;
  double radius = 0.5;
  double density = 1;
  Vec3 centre{};
  Vec3 velocity{};
  Vec3 omega{};
  Image image{};

  [[nodiscard]] double mass() const { return density * sphere_volume(radius); }
};

}  // namespace scree
