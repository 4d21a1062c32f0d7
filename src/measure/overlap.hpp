#pragma once

#include <vector>

#include "geometry/box.hpp"
#include "particles/new_particle.hpp"

namespace scree {

class PairList;
class Particles;
class Wall;

struct Overlap {
  /// Over the smaller radius.
  double share = 0;
  ParticleId particle = 0;

  /// Keeps the deeper one, or of two alike the lower ID.
  void merge(const Overlap& other) {
    if (other.share > share || (other.share == share && other.particle < particle)) *this = other;
  }
};

/// On any rank. It takes only the geometry, so it costs a small part of a step.
Overlap deepest_overlap(const Particles& particles, const PairList& pairs,
                        const std::vector<Wall*>& walls, const Periods& periods);

}  // namespace scree
