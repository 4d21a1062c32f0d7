#pragma once

#include <vector>

#include "base/clock.hpp"
#include "domain/cell.hpp"
#include "particles/mobility.hpp"

namespace scree {

class Bonds;
class ContactHistory;
class ContactModel;
class Particles;
class Wall;

/// Reads the forces of single contacts at the end of a step, when positions and velocities belong
/// to the same time. The traversals keep those forces only in the steps in which one is due.
class ContactReader {
 public:
  struct Pass {
    Particles& particles;
    const Clock& clock;
    Cell& cell;
    const ContactHistory& pairs;
    const Bonds& bonds;
    /// Null if pairs have no forces.
    const ContactModel* pair_model;
    const std::vector<Wall*>& walls;
    Mobility mobility;
    /// False at the start of a run, when forces are needed but no time has passed.
    bool advances;
  };

  ContactReader() = default;
  ContactReader(const ContactReader&) = delete;
  ContactReader& operator=(const ContactReader&) = delete;
  virtual ~ContactReader() = default;

  [[nodiscard]] virtual bool reads_at(Step step) const = 0;
  /// A device has caught up by then.
  virtual void read(const Pass& pass) = 0;
  /// Those that only look come before those that change velocities.
  [[nodiscard]] virtual bool only_looks() const { return true; }
  /// What the friction between particles is multiplied by, from the next step on.
  [[nodiscard]] virtual double friction_factor() const { return 1; }
};

}  // namespace scree
