#pragma once

#include "domain/periods.hpp"
#include "interactions/bonds/bond_step.hpp"
#include "neighbours/pair.hpp"
#include "particles/particle_view.hpp"

namespace scree {

/// Where a listed bond finds its particles and its law.
struct BondSlot {
  Pair ends;
  Index law;
};

/// What a bond that replaces its contact becomes if it breaks while its spheres overlap. Their
/// contact would otherwise throw them apart with an energy that nothing has given it.
struct Separator {
  double stiffness, damping;
  /// With -1, the bond just ends.
  std::int64_t law;
};

/// `BondLoads`, each in a record.
struct BondLoadRecords {
  Record force;
  std::array<Record, 2> torque;
};

/// The bonds between particles as a kernel sees them. A bond with an end on each of two ranks is
/// listed on both, and both copies go through the same arithmetic.
struct BondView {
  ParticleView particles;
  Periods periods;
  Index count = 0;
  BondSlot* slots = nullptr;
  BondState<double>* states = nullptr;
  /// A bond that has ended keeps its place until the next rebuild, with no springs.
  BondSprings<double>* springs = nullptr;
  BondLoadRecords* loads = nullptr;
  BondFate* fates = nullptr;
  Fracture* fractures = nullptr;
  const BondLawRow* laws = nullptr;
  /// Null unless some bond replaces its contact.
  const Separator* separators = nullptr;
  /// Null unless a law has a limit for it.
  const double* temperatures = nullptr;
  /// For each particle, where its `entries` begin. An entry is twice a bond's place, plus 1 at its
  /// second end. They are in the order of the partners' IDs.
  const Index* starts = nullptr;
  const Index* entries = nullptr;

  [[nodiscard]] constexpr bool is_intact(Index k) const { return !fates[k].has_ended; }

  [[nodiscard]] constexpr bool replaces_contact(Index k) const {
    return separators != nullptr && separators[k].law >= 0 && is_intact(k);
  }

  /// One of the two must be this rank's.
  [[nodiscard]] constexpr Index find(const Pair& pair) const {
    const Index own = pair.first < particles.size ? pair.first : pair.second;
    for (Index n = starts[own]; n < starts[own + 1]; ++n) {
      const Index k = entries[n] / 2;
      if (slots[k].ends.first == pair.first && slots[k].ends.second == pair.second && is_intact(k))
        return k;
    }
    return -1;
  }

  [[nodiscard]] SCREE_PORTABLE BondEnds<double> ends(Index k) const {
    const auto [i, j] = slots[k].ends;
    const ParticleView& p = particles;
    const Vec3 apart = p.sphere[i].centre - p.sphere[j].centre;
    const Vec3 branch = periods.any() ? periods.nearest_image(apart) : apart;
    Vec3 velocity = p.motion[i].velocity - p.motion[j].velocity;
    if (periods.slides) velocity -= periods.image_velocity(apart, branch);
    return {branch,
            velocity,
            p.spin[i].omega,
            p.spin[j].omega,
            p.sphere[i].radius,
            p.sphere[j].radius,
            abs(p.motion[i].signed_inverse_mass),
            abs(p.motion[j].signed_inverse_mass)};
  }

  [[nodiscard]] SCREE_PORTABLE EvaluatedBond evaluated(Index k, const BondPass& pass) const {
    return {states[k], springs[k], ends(k), laws[slots[k].law], pass};
  }

  [[nodiscard]] SCREE_PORTABLE double temperature(Index k) const {
    if (temperatures == nullptr) return 0;
    return 0.5 * (temperatures[slots[k].ends.first] + temperatures[slots[k].ends.second]);
  }

  /// Breaks a bond that is past a limit in this step, and ends one that has lost a particle.
  /// Returns whether it has done either.
  [[nodiscard]] SCREE_PORTABLE bool end_if_due(Index k, const EvaluatedBond& bond,
                                               const BondPass& pass) const {
    const Sphere& first = particles.sphere[slots[k].ends.first];
    const double radii = first.radius + particles.sphere[slots[k].ends.second].radius;
    const BondLawRow& law = laws[slots[k].law];
    const BreakMode mode = bond.break_mode(law, temperature(k));
    if (mode == BreakMode::none && !std::isnan(radii)) return false;
    const bool breaks = !std::isnan(radii) && law.sides.follows == 0;
    if (breaks) {
      fates[k].broken = mode;
      fractures[k] = bond.fracture(first.centre, pass);
    }
    loads[k] = {};
    if (breaks && separators != nullptr && separators[k].law >= 0 && bond.shape.length < radii) {
      slots[k].law = static_cast<Index>(separators[k].law);
      springs[k] = separator_springs(separators[k].stiffness, separators[k].damping, radii);
      states[k].length = bond.shape.length;
    } else {
      fates[k].has_ended = true;
      springs[k] = {};
    }
    return true;
  }

  /// All that a step does to one bond.
  SCREE_PORTABLE void step(Index k, const BondPass& pass) const {
    if (!is_intact(k)) return;
    const EvaluatedBond bond = evaluated(k, pass);
    if (pass.advances) {
      states[k] = bond.state;
      if (end_if_due(k, bond, pass)) return;
    }
    const auto& [force, torque1, torque2] = bond.response.loads;
    loads[k] = {{force, 0}, {{{torque1, 0}, {torque2, 0}}}};
  }
};

/// `BondView::step` for a range of the bonds, in SIMD packs.
void step_bonds_in_packs(const BondView& bonds, Range range, const BondPass& pass);

}  // namespace scree
