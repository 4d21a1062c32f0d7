#pragma once

#include <vector>

#include "domain/box.hpp"
#include "particles/particles.hpp"

namespace scree {

/// Keeps copies of the other ranks' particles that may touch this rank's. It goes by where the
/// particles are, not by who should own them.
class Halo {
 public:
  /// Fetches as ghosts all that may come within `skin` of one of this rank's particles.
  void build(Particles& particles, const Box& box, double skin);
  /// Gives up the updates of each ghost that is not `needed`, which counts from the first ghost.
  void keep_only(const Particles& particles, const std::vector<bool>& needed);
  /// Brings the ghosts' positions and velocities up to date.
  void update(Particles& particles);
  /// Fills `values` with a field, followed by what the ghosts have in it.
  void extend(const Particles& particles, const Field<double>& field,
              std::vector<double>& values) const;

  /// How many ghosts an update fetches, and from how many ranks.
  [[nodiscard]] std::int64_t ghost_count() const;
  [[nodiscard]] std::int64_t source_count() const { return std::ssize(incoming_); }

 private:
  struct Moving {
    Sphere sphere;
    Motion motion;
    Spin spin;
  };
  struct Link {
    int rank;
    std::vector<Index> indices;
    std::vector<Moving> buffer;
  };

  std::vector<Link> outgoing_;
  std::vector<Link> incoming_;
};

}  // namespace scree
