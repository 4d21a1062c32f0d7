#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/range.hpp"
#include "population/distribution.hpp"

// Clusters whose spheres are bonded to each other: agglomerates and fibres.

namespace scree {

class Bonds;
class Particles;

/// Bonds each two spheres of a cluster whose surfaces are at most `gap` apart.
void bond_neighbours(ParticleKind& kind, double gap, std::int64_t type);
/// Bonds these pairs, which count its spheres from 0.
void bond_listed(ParticleKind& kind, std::vector<std::array<Index, 2>> pairs, std::int64_t type);

/// The first sphere that no chain of bonds joins to sphere 0.
std::optional<Index> first_loose_sphere(const ParticleKind& kind);

/// A straight row of equal spheres along x, each bonded to the next.
ParticleKind fibre_kind(const NewParticle& particle, Index spheres, double spacing,
                        std::int64_t type);

/// Where the bonds of new particles go, and what their molecule IDs are.
struct BondedTarget {
  Bonds& bonds;
  /// A molecule's ID is that of its first sphere, plus this. Older molecules may have IDs above the
  /// last particle's, once those have been compressed.
  double molecule_shift;

  /// All ranks must call this.
  static BondedTarget for_kind(const ParticleKind& kind, const Particles& particles, Bonds& bonds);
};

/// For a particle of this kind whose spheres have just been added, from the index `first` on.
void add_bonds_of(const ParticleKind& kind, Index first, Particles& particles,
                  const BondedTarget& target);

}  // namespace scree
