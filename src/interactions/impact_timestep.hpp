#pragma once

#include <array>

#include "interactions/contact_probe.hpp"

namespace scree {

/// The time step that an impact of two bodies needs, from their laws' response at a series of
/// overlaps.
class ImpactTimestep {
 public:
  /// `mobility` is the greatest acceleration of the contact point for a unit force. `sample` has
  /// all but its depth.
  ImpactTimestep(ContactProbe& probe, ContactProbe::Sample sample, double mobility);

  /// The longest step with which the coefficient of restitution is off by at most `tolerance` of
  /// itself. An error of less than `negligible_energy` in the energy is allowed in any case.
  [[nodiscard]] double at(double speed, double tolerance, double negligible_energy) const;

 private:
  static constexpr int count = ContactProbe::most_samples;

  double mass_;
  /// The normal force has a history, so it changes its slope or jumps where the bodies turn or
  /// part.
  bool has_kinks_;
  std::array<ContactProbe::Result, count> responses_;
  /// The work that it takes to reach each overlap.
  std::array<double, count> energies_;
};

}  // namespace scree
