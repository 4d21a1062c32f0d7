#pragma once

#include "base/range.hpp"
#include "population/distribution.hpp"
#include "population/placement.hpp"

namespace scree {

struct BondedTarget;
class Particles;

/// Adds the fields that particles of this kind need. All ranks call this before any adds one.
void allow_for(const ParticleKind& kind, Particles& particles);

/// Adds the sphere with this number, from 0, of a particle. `first` has the ID of its first sphere,
/// its groups and its density. The sphere is at rest, and is not wrapped into the box.
Index add_sphere_of(const ParticleKind& kind, const Placement& placement, NewParticle first,
                    std::size_t number, Particles& particles);

/// Adds a whole particle of a fixed kind between runs. All ranks call this. Returns false, and adds
/// nothing, if the centre of a sphere is outside the box.
bool create_particle(const ParticleKind& kind, const Pose& pose, const Vec3& velocity,
                     const Vec3& omega, const Cell& cell, Particles& particles,
                     const BondedTarget& bonded);

}  // namespace scree
