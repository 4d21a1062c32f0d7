#pragma once

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/range.hpp"
#include "particles/particle_view.hpp"

namespace scree {

class Particles;

/// The state no longer means anything. It strikes all ranks alike, and the particle is still there.
class BlowUp : public Error {
 public:
  using Error::Error;

  /// Where it is plain from what was seen.
  const char* cause = nullptr;
};

/// The test of one particle, for kernels.
struct LeapLimit {
  double dt;
  /// No speed is too high for these: those on a given path, or without contacts.
  Groups exempt;
  double allowed;

  /// In radii for each step. Infinite if the motion is not finite.
  [[nodiscard]] SCREE_PORTABLE double leap_of(const ParticleView& particles, Index i) const {
    const Sphere& sphere = particles.sphere[i];
    const double leap = norm(particles.motion[i].velocity) * dt / sphere.radius;
    const bool is_finite = std::isfinite(leap + norm_squared(particles.spin[i].omega)) &&
                           norm_squared(sphere.centre) <= 3 * limits::length * limits::length;
    if (!is_finite) return infinity;
    return particles.in(i, exempt) ? 0 : leap;
  }
  [[nodiscard]] SCREE_PORTABLE bool is_wild(const ParticleView& particles, Index i) const {
    return leap_of(particles, i) > allowed;
  }
};

/// Tells a blow-up by motion that is not finite, or by a particle that all of a sudden leaps more
/// than its radius in a step. One that was sent off so fast, or got there by degrees, may fly on.
class BlowUpGuard {
 public:
  BlowUpGuard(const Particles& particles, const Clock& clock, Groups exempt);

  [[nodiscard]] LeapLimit limit() const { return {clock_.dt, exempt_, allowed_}; }
  /// Throws if a particle on any rank is wild.
  void check() const { std::ignore = checked_leap(); }
  /// The same, and then takes the present speeds as the measure of the next ones.
  void check_and_follow() { allow(checked_leap()); }
  /// For speeds that did not come from contacts.
  void accept_speeds();

 private:
  [[nodiscard]] double checked_leap() const;
  void allow(double longest_leap);

  const Particles& particles_;
  const Clock& clock_;
  Groups exempt_;
  double allowed_ = 0;
};

}  // namespace scree
