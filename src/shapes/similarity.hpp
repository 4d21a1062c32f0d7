#pragma once

#include <vector>

#include "shapes/triangle.hpp"

namespace scree {

/// Whether two lists of triangles are one shape, however each is placed and scaled. A mirror image
/// is another shape. The tolerance allows for a mesh that was written out with few digits.
bool are_similar(const std::vector<Triangle>& one, const std::vector<Triangle>& other);

}  // namespace scree
