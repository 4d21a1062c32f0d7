#pragma once

#include <array>
#include <cstdint>

#include "particles/groups.hpp"
#include "particles/records.hpp"

namespace scree {

/// Clears what would take a particle out of the plane of x and y.
constexpr void flatten(Motion& motion, Spin& spin, ForceTorque& load) {
  motion.velocity.z = load.force.vector.z = 0;
  spin.omega.x = spin.omega.y = load.torque.vector.x = load.torque.vector.y = 0;
}

/// A body force in one step, as plain data.
struct PlainForce {
  enum class Kind : std::uint8_t { acceleration, drag, addition, replacement, freeze, flattening };

  Kind kind;
  Groups group;
  /// A drag has its coefficient in x.
  Vec3 vector{};
  /// The components that an addition or a replacement acts on.
  std::array<bool, 3> acts{};

  constexpr void apply(Groups groups, double mass, Motion& motion, Spin& spin,
                       ForceTorque& load) const {
    if ((groups & group) == 0) return;
    Vec3& force = load.force.vector;
    switch (kind) {
      case Kind::acceleration: force += mass * vector; break;
      case Kind::drag: force -= vector.x * motion.velocity; break;
      case Kind::freeze: load = {}; break;
      case Kind::flattening: flatten(motion, spin, load); break;
      case Kind::addition:
      case Kind::replacement:
        for (int k = 0; k < 3; ++k) {
          if (acts[k]) force[k] = (kind == Kind::replacement ? 0 : force[k]) + vector[k];
        }
    }
  }
};

}  // namespace scree
