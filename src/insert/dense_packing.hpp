#pragma once

#include <vector>

#include "core/random.hpp"
#include "geometry/region.hpp"
#include "particles/clump.hpp"

namespace scree {

struct PackingRoom {
  Region region;
  /// The whole ball must lie in the region, not only its centre. It must always lie in the box.
  bool all_in;
  Bounds box;
  std::vector<Ball> obstacles;
};

/// Pushes balls that overlap apart until none do, which reaches far higher fractions than placing
/// them one by one. Where they jam, some are taken out at random: those get radius 0.
void spread_out(std::vector<Ball>& balls, const PackingRoom& room, Random random);

}  // namespace scree
