#pragma once

#include <array>
#include <string_view>

#include "base/clock.hpp"
#include "base/range.hpp"
#include "interactions/bonds/bond_mechanics.hpp"
#include "math/record.hpp"
#include "particles/new_particle.hpp"

namespace scree {

/// The lower ID comes first. At a wall, the second is minus the wall's number in a report, and
/// otherwise zero.
using BondIds = std::array<ParticleId, 2>;

/// A bond as it is saved and sent.
struct Bond {
  BondIds ids{};
  std::int64_t type = bond_of_contact_model;
  /// At which it was made. It is zero until the bond has found both of its ends.
  double rest_length = 0;
  BondState<double> state{};

  /// The same bond from its other end.
  [[nodiscard]] Bond reversed() const {
    return {{ids[1], ids[0]},
            type,
            rest_length,
            {-state.axis2, state.length, -state.axis1, state.twist}};
  }
};

/// One particle's copy of a bond. The bond exists if both of its particles have theirs.
struct HalfBond {
  Bond bond;
  Index particle;
  /// 0 for the first of its IDs, and 1 for the second.
  Index end;
};

/// They have the numbers that output gives them.
enum class BreakMode : std::uint8_t {
  none,
  tension,
  compression,
  shear,
  twist,
  bending,
  distance,
  temperature
};
inline constexpr std::array<std::string_view, 7> break_mode_names{
    "tension", "compression", "shear", "twist", "bending", "distance", "temperature"};

/// What has become of a bond since the last rebuild.
struct BondFate {
  BreakMode broken = BreakMode::none;
  /// One that has lost a particle ends without breaking, and so does a separator. One that breaks
  /// may go on as a separator.
  bool has_ended = false;
};

/// What a kernel notes when a bond breaks.
struct Fracture {
  /// Where the shear force has acted, and the direction of the bond.
  Vec3 place, direction;
  /// Of the circle with the area of its cross-section.
  double radius;
  /// That its springs held.
  double energy;
  double time;
  Step step;
};

struct BondBreak {
  BondIds ids;
  std::int64_t type;
  BreakMode mode;
  Fracture fracture;
};

/// A bond as an observer sees it.
struct BondReport {
  BondIds ids;
  std::int64_t type;
  /// Those that both particles are in.
  Groups groups;
  /// Where the particles are in this rank's arrays. A wall has -1.
  std::array<Index, 2> index;
  /// The first centre; and the nearest image of the second, or the point of the wall.
  Vec3 from, to;
  BondLoads<double> loads;
  /// The parts of the stress, as `stresses_of` gives them.
  ByMode<double> stresses;
  /// The greater of its two stresses, each over its limit.
  double utilisation;
  double rest_length, radius, energy;
  /// At a wall: the number of the triangle, and the velocity of the point.
  Index piece;
  Vec3 wall_velocity;

  /// In the outermost fibre, with the sign of the axial part.
  [[nodiscard]] double normal_stress() const {
    return stresses.axial + std::copysign(stresses.bending, stresses.axial);
  }
  [[nodiscard]] double shear_stress() const { return stresses.shear + stresses.twist; }
  [[nodiscard]] double strain() const { return norm(from - to) / rest_length - 1; }
};

}  // namespace scree
