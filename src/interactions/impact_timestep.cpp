#include "interactions/impact_timestep.hpp"

#include "math/bounds.hpp"

namespace scree {
namespace {

/// In radii. The least is the gentlest impact that is provided for, even if all is at rest.
constexpr double least_overlap = 1e-4;
/// This makes the last about half a radius.
constexpr double overlap_ratio = 1.145;

}  // namespace

ImpactTimestep::ImpactTimestep(ContactProbe& probe, ContactProbe::Sample sample, double mobility)
    : mass_(1 / mobility), has_kinks_(probe.model().normal_records() > 0) {
  const auto [radius1, radius2] = sample.radius;
  std::array<ContactProbe::Sample, count> samples;
  sample.depth = least_overlap * (radius2 > 0 ? std::min(radius1, radius2) : radius1);
  for (ContactProbe::Sample& next : samples) {
    next = sample;
    sample.depth *= overlap_ratio;
  }
  std::ranges::copy(probe(samples), responses_.begin());
  energies_[0] = 0.4 * responses_[0].normal_force * samples[0].depth;
  for (int k = 1; k < count; ++k) {
    energies_[k] =
        energies_[k - 1] + (responses_[k - 1].normal_force + responses_[k].normal_force) / 2 *
                               (samples[k].depth - samples[k - 1].depth);
  }
}

double ImpactTimestep::at(double speed, double tolerance, double negligible_energy) const {
  const double energy = mass_ * speed * speed / 2;
  int deepest = 0;
  while (deepest + 1 < count && energies_[deepest] < energy) ++deepest;
  const ContactProbe::Result& peak = responses_[deepest];
  const double frequency = std::sqrt(peak.normal.stiffness / mass_);
  const double damping_rate = peak.normal.damping / (2 * mass_);
  if (frequency == 0) return infinity;
  const double zeta = damping_rate / frequency;
  // A sphere's surface gives way to a tangential force as if it had 2/7 of its mass.
  const double tangential_frequency = std::sqrt(3.5 * peak.tangential.stiffness / mass_);

  // The steps for each radian that keep the error under 1%, whenever within a step the impact
  // begins. They are a bound fitted to simulated impacts. The elastic part of the error is of
  // second order, and the damper's of first. It is larger if the damper sets in at full strength.
  const bool is_abrupt = responses_[1].normal.damping < 1.01 * responses_[0].normal.damping &&
                         responses_[1].normal.stiffness < 1.01 * responses_[0].normal.stiffness;
  const double elastic = is_abrupt ? 3.5 : 2;
  double first_order =
      (is_abrupt || has_kinks_ ? 200 : 46) * zeta + (300 + 600 * zeta * zeta) * zeta * zeta * zeta;
  // Such a body hardly rebounds, so only its slowing down has to be resolved.
  constexpr double dead = 0.8;
  if (zeta > dead) first_order = 10 * zeta;
  if (has_kinks_) first_order += 12;
  const double strictness = 0.01 / std::max(tolerance, negligible_energy / (2 * energy));
  const double for_accuracy =
      std::max(frequency * (elastic * std::sqrt(strictness) + first_order * strictness),
               2 * tangential_frequency * std::sqrt(strictness));
  const double for_stability = std::max(
      {frequency + 2 * damping_rate, tangential_frequency + 3.5 * peak.tangential.damping / mass_});
  return 1 / std::max(for_accuracy, for_stability);
}

}  // namespace scree
