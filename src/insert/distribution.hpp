#pragma once

#include <vector>

#include "core/part.hpp"
#include "core/random.hpp"
#include "particles/new_particle.hpp"

namespace scree {

class ParticleTemplate final : public Part {
 public:
  explicit ParticleTemplate(const NewParticle& particle, std::int64_t seed = 0)
      : particle_(particle), seed_(seed) {}

  /// It counts only for an insertion that has no seed of its own.
  [[nodiscard]] std::int64_t seed() const { return seed_; }
  [[nodiscard]] const NewParticle& particle() const { return particle_; }

 private:
  NewParticle particle_;
  std::int64_t seed_;
};

/// A mixture of kinds of particle, the largest first.
class Mixture {
 public:
  struct Kind {
    NewParticle particle;
    double weight;
  };

  Mixture(std::vector<Kind> kinds, bool weights_are_masses);

  /// The weights are fractions of the number of particles.
  [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
  [[nodiscard]] double mean_mass() const;
  [[nodiscard]] double mean_volume() const;

  /// How many of `total` particles are of each kind. Unless `exact`, only on average that many.
  [[nodiscard]] std::vector<std::int64_t> split(std::int64_t total, bool exact,
                                                Random random) const;

 private:
  std::vector<Kind> kinds_;
};

class Distribution final : public Part {
 public:
  explicit Distribution(Mixture mixture, std::int64_t seed = 0)
      : mixture_(std::move(mixture)), seed_(seed) {}

  [[nodiscard]] std::int64_t seed() const { return seed_; }
  [[nodiscard]] const Mixture& mixture() const { return mixture_; }

 private:
  Mixture mixture_;
  std::int64_t seed_;
};

}  // namespace scree
