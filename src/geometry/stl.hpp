#pragma once

#include <string>
#include <vector>

#include "geometry/triangle.hpp"

namespace scree {

/// Reads an ASCII or binary STL file. Its normals are ignored.
std::vector<Triangle> read_stl(const std::string& path);

std::string to_ascii_stl(const std::vector<Triangle>& triangles);
std::string to_binary_stl(const std::vector<Triangle>& triangles);

/// Drops the triangles that have no area, and returns how many.
std::size_t drop_degenerate(std::vector<Triangle>& triangles);

}  // namespace scree
