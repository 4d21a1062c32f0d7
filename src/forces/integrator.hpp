#pragma once

#include "core/part.hpp"
#include "core/range.hpp"
#include "particles/groups.hpp"

namespace scree {

class Particles;

/// Velocity Verlet for a group: a step is a kick, a drift, the forces, and another kick.
class Integrator final : public Part {
 public:
  Integrator(Groups group, bool turns) : group_(group), turns_(turns) {}

  [[nodiscard]] Groups group() const { return group_; }

  /// Changes velocities by half a step of the loads.
  void kick(Particles& particles, Range chunk, double dt) const;
  void drift(Particles& particles, Range chunk, double dt) const;

 private:
  Groups group_;
  bool turns_;
};

/// While one is defined, no integrator acts.
class IntegrationPause final : public Part {};

}  // namespace scree
