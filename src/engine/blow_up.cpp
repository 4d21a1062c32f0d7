#include "engine/blow_up.hpp"

#include <limits>

#include "base/limits.hpp"
#include "exec/loops.hpp"
#include "parallel/ranks.hpp"
#include "particles/greatest.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

constexpr double any_finite = std::numeric_limits<double>::max();

}  // namespace

BlowUpGuard::BlowUpGuard(const Particles& particles, const Clock& clock, Groups exempt)
    : particles_(particles), clock_(clock), exempt_(exempt) {}

double BlowUpGuard::leap_of(Index i) const {
  const auto& [centre, radius] = particles_.sphere[i];
  const double leap = norm(particles_.motion[i].velocity) * clock_.dt / radius;
  const bool is_finite = std::isfinite(leap + norm_squared(particles_.spin[i].omega)) &&
                         norm_squared(centre) <= 3 * limits::length * limits::length;
  if (!is_finite) return infinity;
  return particles_.in(i, exempt_) ? 0 : leap;
}

double BlowUpGuard::checked_leap() const {
  const auto [length, id] = ranks::merged(
      reduce<Greatest>("longest leap", particles_.size(), [&](Greatest& longest, Index i) {
        if (particles_.in(i, all_particles)) longest.merge({leap_of(i), particles_.id[i]});
      }));
  if (length <= allowed_) return length;
  throw BlowUp("the simulation has blown up at step {}: particle {} {}", clock_.step, id,
               length == infinity
                   ? "has no finite position, velocity or spin"
                   : fmt::format("moves {:.3g} times its radius in one step", length));
}

void BlowUpGuard::allow(double longest_leap) {
  constexpr double sudden_gain = 1.5;
  allowed_ = std::clamp(sudden_gain * longest_leap, 1.0, any_finite);
}

void BlowUpGuard::accept_speeds() {
  allowed_ = any_finite;
  check_and_follow();
}

}  // namespace scree
