#pragma once

#include <set>
#include <string>
#include <vector>

#include "shapes/triangle.hpp"

namespace scree {

/// Reads an ASCII or binary STL file, which may be gzipped. Its normals are ignored. A facet is
/// left out if `excluded` has the line on which it starts or, in a binary file, its number; both
/// count from 1.
std::vector<Triangle> read_stl(const std::string& path, const std::set<std::size_t>& excluded = {});

std::string to_ascii_stl(const std::vector<Triangle>& triangles);
std::string to_binary_stl(const std::vector<Triangle>& triangles);

}  // namespace scree
