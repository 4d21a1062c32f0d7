#pragma once

#include <span>
#include <utility>
#include <vector>

#include "particles/groups.hpp"

namespace scree {

/// Whether two particles match one of some pairs of groups or of types.
constexpr bool is_excluded(std::span<const std::pair<Groups, Groups>> groups,
                           std::span<const std::pair<int, int>> types,
                           const std::pair<Groups, int>& a, const std::pair<Groups, int>& b) {
  bool found = false;
  for (const auto& [one, other] : groups) {
    found = found || ((a.first & one) != 0 && (b.first & other) != 0) ||
            ((b.first & one) != 0 && (a.first & other) != 0);
  }
  for (const auto& [one, other] : types) {
    found =
        found || (a.second == one && b.second == other) || (b.second == one && a.second == other);
  }
  return found;
}

/// Pairs of particles that pass through each other.
struct Exclusions {
  std::vector<std::pair<Groups, Groups>> groups;
  std::vector<std::pair<int, int>> types;

  [[nodiscard]] bool empty() const { return groups.empty() && types.empty(); }
};

}  // namespace scree
