#pragma once

#include <vector>

#include "neighbours/device_search.hpp"
#include "neighbours/pair_search.hpp"

namespace scree {

/// The pairs that may touch: a flat half list for each thread's partition of the particles, or one
/// for a device. A pair that spans two partitions or two ranks is in both.
class NeighbourList {
 public:
  /// A list is padded to whole words, each with a bit for so many pairs.
  static constexpr int word = 64;

  /// No pair beyond the first so many slots has an end in the chunk.
  struct Closing {
    Index slots;
    Range chunk;
  };

  struct Partition {
    Range particles;
    /// The padding is a particle and itself.
    Mirrored<Pair> pairs{"pairs"};
    /// In thin periods, a pair has a slot for each of its images, and these tell them apart.
    Mirrored<Record> branches{"branches of pairs"};
    /// In the host loop, so many of them come before the first that has a ghost.
    Index inner_slots = 0;
    /// For the host loop, the particles in chunks: those that no other partition reads, in the
    /// order in which they close, and the rest.
    std::vector<Closing> closings;
    std::vector<Range> border;
  };

  /// An order for the particles in which neighbours are mostly close together. It leaves out the
  /// removed. There must be no ghosts.
  void spatial_order(const Particles& particles, const Cell& cell, double skin,
                     Mirrored<Index>& order);
  /// Lists the pairs whose surfaces are within `skin`, and perhaps a few more.
  void rebuild(const Particles& particles, const Cell& cell, double skin,
               const Exclusions& exclusions, const ThreadPartitions& partitions, bool is_thin);
  void clear() { partitions_.clear(); }

  [[nodiscard]] const std::vector<Partition>& partitions() const { return partitions_; }
  /// A pair may be replaced by padding, and be put back later.
  Mirrored<Pair>& edit_pairs(int partition) { return partitions_[partition].pairs; }
  [[nodiscard]] std::int64_t size() const;

  /// Sets a flag for each ghost that is in a pair. Returns how many ends are not ghosts.
  std::int64_t mark_ghosts(const Particles& particles, Mirrored<Index>& needed) const;

  /// Calls `visit(i)` on the host for each end of a pair that is not a ghost.
  template <class Visit>
  void for_each_end(const Visit& visit) const {
    for (const Partition& partition : partitions_) {
      for (const auto& [first, second] : partition.pairs.span()) {
        if (partition.particles.contains(first)) visit(first);
        if (partition.particles.contains(second)) visit(second);
      }
    }
  }

 private:
  static void schedule_chunks(Partition& partition, Index first_ghost);

  PairSearch host_search_;
  DeviceSearch device_search_;
  std::vector<Partition> partitions_;
};

}  // namespace scree
