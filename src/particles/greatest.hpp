#pragma once

#include "particles/new_particle.hpp"

namespace scree {

/// The greatest of some positive values, and whose it is.
struct Greatest {
  double value = 0;
  ParticleId particle = 0;

  /// Of two alike it keeps the lower ID, so the order of merging does not matter.
  constexpr void merge(const Greatest& other) {
    if (other.value > value || (other.value == value && other.particle < particle)) *this = other;
  }
};

}  // namespace scree
