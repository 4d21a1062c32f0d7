#pragma once

#include <vector>

#include "contact/pair_list.hpp"
#include "simulation/setup.hpp"
#include "walls/wall.hpp"

namespace scree {

/// Keeps the lists of what may touch valid. They only filter, so neither the skin nor the moment of
/// a rebuild can change a result.
class Neighbours {
 public:
  PairList& pairs() { return pairs_; }
  [[nodiscard]] const PairList& pairs() const { return pairs_; }
  [[nodiscard]] const Shares& shares() const { return shares_; }
  [[nodiscard]] double skin() const { return skin_; }
  [[nodiscard]] std::int64_t rebuilds() const { return rebuilds_; }

  void rebuild(Particles& particles, const Setup& setup, double dt,
               const std::vector<Wall*>& walls);

  /// Where each particle was at the last rebuild.
  Array<Record>& anchors() { return anchors_; }

 private:
  /// Returns where each particle went.
  std::span<const Index> sort(Particles& particles, const Box& box);

  PairSearch search_;
  PairList pairs_;
  Shares shares_;
  double skin_ = 0;
  Array<Record> anchors_{"positions at the last rebuild"};
  Array<Index> new_index_{"new index of each particle"};
  std::int64_t rebuilds_ = 0;
};

}  // namespace scree
