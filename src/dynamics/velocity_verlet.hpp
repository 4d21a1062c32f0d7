#pragma once

#include "base/fix.hpp"
#include "base/range.hpp"
#include "particles/groups.hpp"

namespace scree {

class Particles;

/// Whom an integrator moves, and how.
struct IntegrationRule {
  /// A particle ignores its loads, follows its force, or follows its torque too.
  enum class Freedom : std::uint8_t { coasts, moves, turns };

  Groups group;
  Freedom freedom;
  Groups carried = 0;

  /// Clumps have an integrator of their own.
  [[nodiscard]] constexpr bool takes(Groups groups) const {
    return (groups & (group | in_a_clump)) == group;
  }
  [[nodiscard]] constexpr bool moves(Groups groups) const { return (groups & carried) == 0; }
};

/// What half a step does to a velocity for each unit of force, and to a spin for each unit of
/// torque.
struct KickGains {
  double force;
  double torque;

  constexpr KickGains(double inverse_mass, double radius, double inertia_factor, double dt)
      : force(dt / 2 * inverse_mass), torque(force / (inertia_factor * radius * radius)) {}
};

/// Velocity Verlet for a group: a step is a kick, a drift, the forces, and another kick.
class VelocityVerlet final : public Fix {
 public:
  using Freedom = IntegrationRule::Freedom;

  VelocityVerlet(Groups group, Freedom freedom) : rule_{group, freedom} {}

  [[nodiscard]] Groups group() const { return rule_.group; }
  [[nodiscard]] const IntegrationRule& rule() const { return rule_; }

  /// Something else moves these, so it only turns them.
  void leave_out(Groups carried) { rule_.carried = carried; }
  /// Changes velocities by half a step of the loads.
  void kick(Particles& particles, Range chunk, double dt) const;

  /// Kicks once or twice, and drifts, in one pass.
  void kick_and_drift(Particles& particles, Range chunk, double dt, int kicks) const;

 private:
  template <int kicks, bool drifts>
  void advance(Particles& particles, Range chunk, double dt) const;

  IntegrationRule rule_;
};

/// While one is defined, no integrator acts.
class IntegrationPause final : public Fix {};

}  // namespace scree
