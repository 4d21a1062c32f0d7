#pragma once

#include <optional>

#include "math/formula.hpp"
#include "particles/new_particle.hpp"

namespace scree {

class Particles;

/// Reads values of one particle, whichever rank has it.
class ParticleFinder {
 public:
  explicit ParticleFinder(ParticleId id) : id_(id) {}

  /// Refreshes and evaluates a formula. Nothing if there is no such particle.
  std::optional<double> value(Formula& formula, const Particles& particles);

 private:
  /// On the host. It is quick if the particle is still where it was last time, or still absent.
  std::optional<Index> in(const Particles& particles);

  ParticleId id_;
  Index last_ = 0;
  /// The revision of the particles that was last searched in full.
  std::int64_t searched_ = -1;
};

}  // namespace scree
