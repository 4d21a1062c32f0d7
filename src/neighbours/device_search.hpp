#pragma once

#include "neighbours/exclusions.hpp"
#include "neighbours/pair.hpp"
#include "particles/particles.hpp"

namespace scree {

/// The broad phase with a thread for each particle: sort by bin, count, scan, fill. Particles are
/// split by size into levels, each with a grid that fits it.
class DeviceSearch {
 public:
  void spatial_order(const Particles& particles, const Cell& cell, double skin,
                     Mirrored<Index>& order);
  /// Lists the pairs whose surfaces are within `skin`, unless both are ghosts.
  void find(const Particles& particles, const Cell& cell, double skin, const Exclusions& exclusions,
            Mirrored<Pair>& pairs);

  /// The arrays of a search, which the next one uses again.
  struct Workspace {
    Mirrored<Pair> places{"bin and place of each particle"};
    Mirrored<Index> starts{"bin starts"};
    Mirrored<Index> order{"particles by bin"};
    Mirrored<Sphere> spheres{"spheres by bin"};
    Mirrored<Index> counts{"pairs of each particle"};
    Mirrored<std::pair<Groups, Groups>> excluded_groups{"groups that do not meet"};
    Mirrored<std::pair<int, int>> excluded_types{"types that do not meet"};
  };

 private:
  Workspace workspace_;
};

}  // namespace scree
