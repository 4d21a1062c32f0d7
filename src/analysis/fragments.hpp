#pragma once

#include <vector>

#include "particles/groups.hpp"
#include "particles/new_particle.hpp"

namespace scree {

class Engine;

/// The sets of a group's particles that intact bonds, or clumps, hold together. A particle without
/// bonds is a fragment by itself. All ranks must take part.
class Fragments {
 public:
  struct Fragment {
    /// The lowest ID among its particles.
    ParticleId label;
    std::int64_t particles;
    double mass;
    /// Of the sphere, or the disc, that has the volume of those particles.
    double diameter;
  };

  Fragments(const Engine& simulation, Groups group);

  /// Of all ranks, the smallest first.
  [[nodiscard]] const std::vector<Fragment>& all() const { return all_; }
  /// For each of this rank's places: the label, the number of particles and the mass of its
  /// fragment, or zeros outside the group.
  [[nodiscard]] std::vector<Vec3> of_particles() const;
  static constexpr int table_columns = 5;
  /// A row for each: its four values, and the share of the mass in it and all before it.
  [[nodiscard]] std::vector<double> table() const;
  [[nodiscard]] double mass() const;
  /// The least diameter that at least this share of the mass does not exceed.
  [[nodiscard]] double diameter_passing(double share) const;

 private:
  std::vector<ParticleId> labels_;
  std::vector<Fragment> all_;
};

}  // namespace scree
