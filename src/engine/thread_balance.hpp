#pragma once

#include <span>
#include <vector>

#include "base/range.hpp"

namespace scree {

/// What one of the host's threads has to do in a step.
struct ThreadWork {
  Range particles;
  std::int64_t pairs = 0;
  std::int64_t touching_pairs = 0;
  std::int64_t near_walls = 0;
  std::int64_t touching_walls = 0;

  /// In no particular unit.
  [[nodiscard]] double cost() const;
};

/// The greatest cost over the mean.
double imbalance(std::span<const ThreadWork> threads);

/// Where the partitions of so many particles are to start, and where the last ends, so that they
/// cost the same. It takes the work to be even within each `earlier` partition, so it gets nearer
/// with each rebuild. Without any, the partitions have equal counts.
std::vector<Index> balanced_starts(std::span<const ThreadWork> earlier, Index particles, int count);

}  // namespace scree
