#pragma once

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/range.hpp"
#include "particles/leap_limit.hpp"

namespace scree {

class Particles;

/// The state no longer means anything. It strikes all ranks alike, and the particle is still there.
class BlowUp : public Error {
 public:
  using Error::Error;

  /// Where it is plain from what was seen.
  const char* cause = nullptr;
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
