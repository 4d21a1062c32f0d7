#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "population/relaxation.hpp"

namespace scree {

/// A sphere that is to be packed.
struct PackingCandidate {
  double radius;
  Groups groups;
};

/// A random place in the room for a candidate, by its number and that of the try. Threads ask at
/// once.
using ProposePlace =
    std::function<std::optional<Vec3>(std::size_t candidate, std::int64_t attempt)>;

/// Pushes spheres that overlap apart until none do, which reaches far higher fractions than placing
/// them one by one. Where they jam, the same share of every size is left out: those get no centre.
/// The candidates come in classes of size, the largest first.
std::vector<std::optional<Vec3>> pack_densely(const std::vector<PackingCandidate>& candidates,
                                              const PackingRoom& room, const ProposePlace& propose,
                                              const std::function<void()>& allow_pause);

}  // namespace scree
