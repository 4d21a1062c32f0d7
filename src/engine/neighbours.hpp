#pragma once

#include "engine/balancer.hpp"
#include "engine/setup.hpp"
#include "engine/thread_balance.hpp"
#include "interactions/bonds/bonds.hpp"
#include "interactions/contact_history.hpp"
#include "neighbours/skin.hpp"
#include "particles/halo.hpp"
#include "walls/wall.hpp"

namespace scree {

struct Interval;

void check_radii_for_mixed_precision(const Interval& radii);

/// Keeps the lists of what may touch valid, and with them the ranks' particles and ghosts. They
/// only filter, so neither the skin, nor the moment of a rebuild, nor the owner can change a
/// result.
class Neighbours {
 public:
  [[nodiscard]] const NeighbourList& list() const { return list_; }
  NeighbourList& edit_list() { return list_; }
  ContactHistory& history() { return history_; }
  [[nodiscard]] const ContactHistory& history() const { return history_; }
  [[nodiscard]] std::int64_t rebuilds() const { return rebuilds_; }

  Bonds& bonds() { return bonds_; }
  [[nodiscard]] const Bonds& bonds() const { return bonds_; }

  /// What a step needs of the lists.
  struct Needs {
    /// Pairs act up to this times the sum of their radii.
    double range;
    /// From the least radius, the widest gap across which bonds may be made.
    std::function<double(double)> bond_gap;
    double dt;
    /// From the last evaluation to the next.
    double elapsed;
  };
  /// The `cell` may be an earlier one than the set-up has, since the host runs ahead of a device.
  void rebuild(Particles& particles, const Setup& setup, const Cell& cell, const Needs& needs,
               const std::vector<Wall*>& walls);
  /// How much nearer a pair across a periodic face may have come, since the box has changed.
  [[nodiscard]] double slippage(const Cell& cell) const;
  /// How far a face of the box has come in since the rebuild, at most.
  [[nodiscard]] double shrinkage(const Cell& cell) const;
  /// Whether the lists should be built anew, to give the threads equal work.
  [[nodiscard]] bool is_unbalanced(const Particles& particles,
                                   const std::vector<Wall*>& walls) const;
  Mirrored<Skin>& skin() { return skin_; }
  /// See `note_positions`.
  Mirrored<Record>& built_positions() { return built_positions_; }
  /// One for each partition.
  Mirrored<StepReduction>& reductions() { return reductions_; }

  Halo& halo() { return halo_; }
  /// Outside the order of a step.
  void update_ghosts(Particles& particles);
  [[nodiscard]] const Balancer& balancer() const { return balancer_; }

 private:
  /// Of each partition of the present lists.
  [[nodiscard]] std::vector<ThreadWork> work(const Particles& particles,
                                             const std::vector<Wall*>& walls) const;
  void migrate(Particles& particles, const std::vector<Wall*>& walls);
  /// Lists the pairs within `margin` and the bonds, with their ghosts. Returns how many ends of
  /// pairs this rank owns.
  std::int64_t list_pairs(Particles& particles, const Setup& setup, double margin, double elapsed,
                          const Mirrored<Index>* new_index);

  Balancer balancer_;
  Halo halo_;
  NeighbourList list_;
  ContactHistory history_{list_};
  Bonds bonds_;
  Mirrored<Skin> skin_{"skin", {}};
  Mirrored<StepReduction> reductions_{"findings of a step", {}};
  Cell listed_cell_;
  /// The greatest distance of two centres that can be in contact.
  double reach_ = 0;
  std::vector<Range> listed_partitions_;
  Mirrored<Record> built_positions_{"positions at the last rebuild"};
  Mirrored<Index> order_{"order of the particles"};
  Mirrored<Index> new_index_{"new index of each particle"};
  std::int64_t rebuilds_ = 0;
};

}  // namespace scree
