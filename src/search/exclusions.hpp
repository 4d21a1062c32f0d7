#pragma once

#include <utility>
#include <vector>

#include "particles/groups.hpp"

namespace scree {

/// Pairs of particles that pass through each other.
struct Exclusions {
  std::vector<std::pair<Groups, Groups>> groups;
  std::vector<std::pair<int, int>> types;

  [[nodiscard]] bool empty() const { return groups.empty() && types.empty(); }
};

}  // namespace scree
