#pragma once

#include <cstdint>

#include "dynamics/contact_reader.hpp"

// The sums of an energy budget, over all ranks. Its system is the particles of a group that answer
// to their loads. All others count as walls, and velocities are taken against the cell's flow.
namespace scree {

class Engine;

/// The energy that the system has.
struct HeldEnergy {
  double kinetic = 0;
  /// That of the whole system's motion against a Lees-Edwards flow, which the first leaves out.
  /// Such a flow has a gradient but no velocity of its own, so this is a matter of the frame.
  double drift = 0;
  /// In the normal direction: by laws that give all of it back, and by plastic or cohesive ones.
  double elastic = 0;
  double inelastic = 0;
  double tangential = 0;
  double rolling = 0;
  double bonds = 0;

  [[nodiscard]] double stored() const { return elastic + inelastic + tangential + rolling + bonds; }
  static HeldEnergy of(const Engine& simulation, Groups group);

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.kinetic, self.drift, self.elastic, self.inelastic, self.tangential, self.rolling,
          self.bonds);
  }
};

/// The work that is done, or the power.
enum class Work : std::uint8_t {
  // By the parts of the contact forces, on the relative motion of their two sides. The first has
  // all that bonds do.
  damping,
  inelastic,
  tangential,
  rolling,
  // On the system.
  walls,
  cell,
  other
};

struct Works {
  static constexpr int count = 7;
  std::array<double, count> values{};

  constexpr double& operator[](Work kind) { return values[static_cast<int>(kind)]; }
  constexpr double operator[](Work kind) const { return values[static_cast<int>(kind)]; }

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.values);
  }
};

/// What is known at the end of a step.
struct Powers {
  Works powers;
  /// As in `HeldEnergy`.
  double kinetic_energy, drift;
  /// The kinetic energy that the last change of the cell's rate has given, if the particles have
  /// not followed it.
  double gain_by_flow;
  std::int64_t spheres;

  /// Of the step before, it needs `flow_of` the cell.
  static Powers of(const ContactReader::Pass& pass, Groups group, const Cell::Rate& earlier_flow);
  /// The velocity of the corner and the gradient, which a flip leaves as they are.
  static Cell::Rate flow_of(const Cell& cell) { return {cell.rate.corner, cell.strain_rate()}; }
};

}  // namespace scree
