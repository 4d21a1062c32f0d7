#pragma once

#include <array>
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

/// A straight row of equal spheres along x, each bonded to the next.
ParticleKind fibre_kind(const NewParticle& particle, Index spheres, double spacing,
                        std::int64_t type);

/// For a particle of this kind whose spheres have just been added, from the index `first` on.
void add_bonds_of(const ParticleKind& kind, Index first, const Particles& particles, Bonds& bonds);

}  // namespace scree
