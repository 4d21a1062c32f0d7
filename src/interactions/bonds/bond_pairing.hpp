#pragma once

#include <span>
#include <vector>

#include "interactions/bonds/bond.hpp"

namespace scree {

/// Where the other half of a bond is.
struct OtherHalf {
  /// With -1, nowhere.
  int rank = -1;
  /// On this rank, its place in the same list. Otherwise -1.
  Index place = -1;
};

/// One for each half. No rank needs to know where a particle is: halves that are not together meet
/// at the rank that their first ID picks. All ranks must call this.
std::vector<OtherHalf> pair_up(std::span<const HalfBond> halves);

}  // namespace scree
