#pragma once

#include <vector>

#include "engine/balancer.hpp"
#include "engine/setup.hpp"
#include "interactions/pair_list.hpp"
#include "neighbours/skin.hpp"
#include "particles/halo.hpp"
#include "walls/wall.hpp"

namespace scree {

/// Keeps the lists of what may touch valid, and with them the ranks' shares and ghosts. They only
/// filter, so neither the skin, nor the moment of a rebuild, nor the owner can change a result.
class Neighbours {
 public:
  PairList& pairs() { return pairs_; }
  [[nodiscard]] const PairList& pairs() const { return pairs_; }
  [[nodiscard]] const ThreadPartitions& partitions() const { return partitions_; }
  [[nodiscard]] double skin() const { return skin_.width(); }
  [[nodiscard]] std::int64_t rebuilds() const { return rebuilds_; }

  /// Pairs act up to `range` times the sum of their radii.
  void rebuild(Particles& particles, const Setup& setup, double dt, double range,
               const std::vector<Wall*>& walls);
  /// How much nearer a pair across a periodic face may have come, since the box has changed.
  [[nodiscard]] double slippage(const Box& box) const {
    return 3 * norm(box.periods().length - listed_periods_);
  }

  /// Takes note of a step, by the end of which two bodies may have come `closing` nearer since the
  /// rebuild.
  bool have_expired(double closing) { return are_discarded_ || skin_.expires(closing); }
  /// The particles have gone far unseen, so the next step sorts them and rebuilds.
  void discard_lists() { are_discarded_ = true; }

  /// For a step without a rebuild.
  void update_ghosts(Particles& particles) { halo_.update(particles); }
  [[nodiscard]] const Halo& halo() const { return halo_; }
  [[nodiscard]] const Balancer& balancer() const { return balancer_; }

  /// Where each particle was at the last rebuild.
  Array<Record>& anchors() { return anchors_; }

 private:
  [[nodiscard]] Skin::Census census(const Particles& particles,
                                    const std::vector<Wall*>& walls) const;
  void migrate(Particles& particles, const std::vector<Wall*>& walls);
  void keep_needed_ghosts(const Particles& particles);

  /// Returns where each particle went.
  std::span<const Index> sort(Particles& particles, const Box& box);

  Balancer balancer_;
  Halo halo_;
  PairSearch search_;
  PairList pairs_;
  ThreadPartitions partitions_;
  Skin skin_;
  bool are_discarded_ = false;
  Vec3 listed_periods_{};
  Array<Record> anchors_{"positions at the last rebuild"};
  Array<Index> new_index_{"new index of each particle"};
  std::int64_t rebuilds_ = 0;
};

}  // namespace scree
