#pragma once

#include <string>
#include <vector>

#include "domain/periods.hpp"
#include "particles/mobility.hpp"

// The time step that bonds allow. Velocity Verlet is stable while `k dt^2 + 2 c dt < 4 m` for every
// mode of vibration. It works on the host, with valid lists, and all ranks must take part.

namespace scree {

class Bonds;
class Particles;
class Wall;

struct BondedSystem {
  const Particles& particles;
  const Bonds& bonds;
  const std::vector<Wall*>& walls;
  Mobility mobility;
  Periods periods;
};

/// Upper bounds on k / m and c / m over all modes of the bonds. They are zero without bonds, and
/// have the same bits on any number of ranks.
struct BondStability {
  double stiffness = 0;
  double damping = 0;

  static BondStability of(const BondedSystem& system);

  /// The left side of that condition over the right.
  [[nodiscard]] double ratio(double dt) const { return dt * (stiffness * dt + 2 * damping) / 4; }
  /// The step at which that is 1.
  [[nodiscard]] double longest_timestep() const;
  void merge(const BondStability& other);
};

/// What is wrong with this time step, or nothing. The bound may be half of the true limit, so a
/// step beyond it is judged by the fastest mode itself.
std::string fault_of_bond_timestep(const BondedSystem& system, double dt);

}  // namespace scree
