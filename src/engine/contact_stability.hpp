#pragma once

#include <vector>

#include "engine/step_plan.hpp"
#include "math/matrix.hpp"

namespace scree {

class Bonds;
class ContactHistory;
class LiquidFilm;

/// Velocity Verlet is stable while `k dt^2 + 2 c dt < 4 m` for every mode of vibration. This bounds
/// the left side over the right for the whole network of contacts, from each particle's own.
class ContactStability {
 public:
  struct Scene {
    const Particles& particles;
    const StepPlan& plan;
    const ContactHistory& history;
    const Bonds& bonds;
    /// Either may be null.
    const ContactModel* pair_model;
    const LiquidFilm* liquid;
    Periods periods;
    int type_count;
    Step step;
  };

  /// Of all ranks.
  struct Findings {
    /// The time step is stable if this is below 1.
    double ratio = 0;
    /// That the elastic energy of a contact can give its bodies against each other.
    double rebound_speed = 0;
    /// Of the particles that touch nothing.
    double free_acceleration = 0;
    /// How many bodies respond to their loads, and how many contacts they have between them.
    std::int64_t bodies = 0;
    std::int64_t contact_ends = 0;
    /// Of the binary exponents of the contacts' elastic energies, for each such end.
    std::int64_t sum_of_exponents = 0;

    void merge(const Findings& other);
    /// The geometric mean of those energies if the bodies are jammed, and otherwise zero.
    [[nodiscard]] double energy_of_jam() const;
  };

  Findings survey(const Scene& scene, double dt);

  /// What a particle's contacts add to its matrix of `(k dt^2 + 2 c dt) / 4 m`. All are multiples
  /// of a quantum, so their sums do not depend on the order.
  struct Sums {
    /// Of the normal and the tangential term, each times the square of the contact's normal: the
    /// diagonal, and xy, xz, yz.
    std::array<Vec3, 2> normal{}, tangential{};
    /// Of the tangential term times the normal.
    Vec3 coupling{};
    double rolling = 0;
  };

 private:
  std::vector<Sums> sums_;
};

/// Whether a particle's own integrator or its clump's moves it by its loads.
inline bool responds(const Mobility& mobility, Groups groups) {
  return (groups & in_a_body) != 0 || mobility.responds(groups);
}

/// The greatest acceleration that a unit force on a sphere's surface gives that point, along its
/// normal.
double normal_mobility(const ParticleView& particles, Index i);

}  // namespace scree
