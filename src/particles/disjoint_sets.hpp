#pragma once

#include <numeric>
#include <span>
#include <vector>

#include "base/range.hpp"
#include "particles/new_particle.hpp"

namespace scree {

/// Each set is known by its member with the lowest ID.
class DisjointSets {
 public:
  explicit DisjointSets(std::span<const ParticleId> ids) : ids_(ids), parents_(ids.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  void join(Index one, Index other) {
    one = root_of(one);
    other = root_of(other);
    if (ids_[other] < ids_[one]) std::swap(one, other);
    parents_[other] = one;
  }
  ParticleId label_of(Index i) { return ids_[root_of(i)]; }

 private:
  Index root_of(Index i) {
    while (parents_[i] != i) i = parents_[i] = parents_[parents_[i]];
    return i;
  }

  std::span<const ParticleId> ids_;
  std::vector<Index> parents_;
};

}  // namespace scree
