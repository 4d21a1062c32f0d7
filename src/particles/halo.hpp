#pragma once

#include <vector>

#include "domain/cell.hpp"
#include "particles/particles.hpp"

namespace scree {

namespace ranks {
class Transfer;
}

/// Keeps copies of the other ranks' particles that may touch this rank's. It goes by where the
/// particles are, not by who should own them.
class Halo {
 public:
  /// Fetches as ghosts all that may come within `skin` of one of this rank's particles. Each rank
  /// also gets those that are `owed` to it, if that has a list for each.
  void build(Particles& particles, const Cell& cell, double skin,
             const std::vector<std::vector<Index>>& owed);
  /// Gives up the updates of each ghost that is not `needed`, which counts from the first ghost.
  void keep_only(const Particles& particles, std::span<const Index> needed);

  /// These three bring the ghosts up to date. The first only launches a kernel, so that a step can
  /// wait for that together with its others. Work that needs no ghosts can come before the last,
  /// which does nothing unless messages are under way.
  void pack(const Particles& particles);
  void send(const Particles& particles);
  void receive(Particles& particles);

  /// The rank of each ghost, from the first, or -1 for one that gets no updates.
  [[nodiscard]] std::vector<int> owners_of_ghosts(const Particles& particles) const;
  /// How many ghosts an update fetches, and from how many ranks.
  [[nodiscard]] std::int64_t ghost_count() const { return incoming_.indices.count(); }
  [[nodiscard]] std::int64_t source_count() const { return std::ssize(incoming_.links); }

 private:
  struct Link {
    int rank;
    std::vector<Index> indices;
  };
  /// All that is sent, or all that is received.
  struct Side {
    std::vector<Link> links;
    /// Those of all links, one after another.
    Mirrored<Index> indices{"indices of the halo"};
    Mirrored<Record> buffer{"halo buffer"};
  };

  Side outgoing_;
  Side incoming_;
  std::shared_ptr<ranks::Transfer> transfer_;
};

}  // namespace scree
