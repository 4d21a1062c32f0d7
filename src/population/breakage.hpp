#pragma once

#include <memory>

#include "dynamics/contact_reader.hpp"
#include "particles/field.hpp"
#include "population/fragmentation.hpp"
#include "population/particle_modifier.hpp"

// Breakage by replacement: a sphere whose contacts load it past a limit becomes fragments.

namespace scree {

struct BreakageCriterion {
  enum class Measure : std::uint8_t {
    /// The normal force of any one contact.
    force,
    /// The particle's share of the elastic energy of any one contact, over its mass.
    energy,
    /// Of the mean stress in the particle.
    von_mises_stress
  };

  Measure measure = Measure::force;
  double threshold = infinity;
  /// With the energy, Vogel and Peukert's f_Mat. The impacts above the threshold then add up to a
  /// probability. With zero, the first breaks the particle.
  double weakness = 0;
  Groups group = all_particles;
  /// No smaller particle breaks.
  double least_radius = 0;
  std::int64_t seed = 0;
};

/// What each particle keeps from one look at its contacts to the next.
struct BreakageFields {
  /// Over the finished impacts, the sum of their energies per mass above the threshold; and the
  /// same of the present impact so far.
  std::shared_ptr<Field<double>> damage, impact;
  /// For a particle that is to break, how far its fragments must stay within it. Otherwise zero.
  std::shared_ptr<Field<double>> margin;
};

/// Looks at the contacts of a step.
class BreakageJudge {
 public:
  /// What the contacts do to one particle.
  struct Loading {
    /// The force or the energy.
    double greatest = 0;
    double deepest_overlap = 0;
    /// Stress times volume.
    std::array<double, 6> virial{};
  };

  /// Brings the fields up to date, and returns how many of this rank's particles are to break.
  std::int64_t operator()(const ContactReader::Pass& pass, const BreakageCriterion& criterion,
                          const BreakageFields& fields);

 private:
  Mirrored<Loading> loadings_{"loads on particles that may break"};
};

struct ReplacementSettings {
  std::string id;
  BreakageCriterion criterion;
  Fragmentation fragmentation;
  Step every = 1;
  Step first_step = 0;
};

/// Its outputs are the number and the mass of the broken particles, and the number of fragments.
std::unique_ptr<Fix> make_breakage(ReplacementSettings settings, Particles& particles);

}  // namespace scree
