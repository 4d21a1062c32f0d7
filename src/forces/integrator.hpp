#pragma once

#include "core/part.hpp"
#include "core/range.hpp"
#include "particles/groups.hpp"

namespace scree {

class Particles;

/// Velocity Verlet for a group: a step is a kick, a drift, the forces, and another kick.
class Integrator final : public Part {
 public:
  /// A particle ignores its loads, follows its force, or follows its torque too.
  enum class Freedom : std::uint8_t { coasts, moves, turns };

  Integrator(Groups group, Freedom freedom) : group_(group), freedom_(freedom) {}

  [[nodiscard]] Groups group() const { return group_; }

  /// Something else moves these, so it only turns them.
  void leave_out(Groups carried) { carried_ = carried; }
  /// Changes velocities by half a step of the loads.
  void kick(Particles& particles, Range chunk, double dt) const;
  void drift(Particles& particles, Range chunk, double dt) const;

 private:
  Groups group_;
  Freedom freedom_;
  Groups carried_ = 0;
};

/// While one is defined, no integrator acts.
class IntegrationPause final : public Part {};

}  // namespace scree
