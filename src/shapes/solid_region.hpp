#pragma once

#include <array>
#include <vector>

#include "domain/region.hpp"

namespace scree {

using Tetrahedron = std::array<Vec3, 4>;

/// The space that some tetrahedra fill, without its surface, as in LIGGGHTS. Neighbours must share
/// their corners exactly.
Region region_of(std::vector<Tetrahedron> tetrahedra);

}  // namespace scree
