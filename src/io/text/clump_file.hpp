#pragma once

#include <string>
#include <vector>

#include "particles/clump.hpp"

namespace scree {

/// A line for each sphere: x, y, z and the radius.
std::vector<Ball> read_clump_file(const std::string& path);

}  // namespace scree
