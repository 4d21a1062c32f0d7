#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/fix.hpp"
#include "base/range.hpp"
#include "math/random.hpp"
#include "particles/body.hpp"
#include "particles/new_particle.hpp"
#include "population/spread.hpp"

namespace scree {

/// One kind of particle to insert: a sphere, spheres of about one size, or a cluster.
struct ParticleKind {
  /// It has the largest radius, which for a cluster is its reach, and the mean density.
  NewParticle particle;
  double weight = 1;
  /// The mean volume over that of `particle`.
  double fullness = 1;
  /// Radii are drawn from `least_radius` up to the `equivalent_radius`.
  std::optional<Spread> radii;
  double least_radius = 0;
  std::optional<Spread> densities;
  std::shared_ptr<const Cluster> cluster;
  /// Without one, the spheres of a cluster are free.
  std::optional<BodyInertia> body;
  /// Of the spheres of a cluster, unless all have that of `particle`.
  std::vector<int> types;
  /// The free spheres of a cluster that are bonded to each other, by their places in it.
  std::shared_ptr<const std::vector<std::array<Index, 2>>> bonds;
  std::int64_t bond_type = 0;
  /// Its radius is a share of that of a particle which breaks.
  bool is_relative = false;
  /// Only output reads it.
  int clump_type = 1;

  [[nodiscard]] double volume() const { return fullness * sphere_volume(particle.radius); }
  [[nodiscard]] double mass() const { return particle.density * volume(); }
  [[nodiscard]] bool has_shapes() const { return cluster && !cluster->shapes.empty(); }
  /// Of the sphere with the volume of the largest particle of this kind.
  [[nodiscard]] double equivalent_radius() const;
  /// Of any sphere, or of the sphere within any shape.
  [[nodiscard]] double smallest_radius() const;
  /// The smallest particle's size over that of the largest.
  [[nodiscard]] double least_scale() const {
    return radii ? least_radius / equivalent_radius() : 1;
  }
  [[nodiscard]] std::int64_t sphere_count() const {
    return cluster ? std::ssize(cluster->balls) : 1;
  }
  /// The smallest sphere of each of its types.
  [[nodiscard]] std::vector<NewParticle> smallest_spheres() const;

  void set_cluster(Cluster shape);
  /// Against the shape, by this vector.
  void move_centre_of_mass(const Vec3& shift);
  /// Makes its cluster rigid, with the mass and the inertia that its shape and density give.
  void make_rigid(const Vec3& may_move, const Vec3& may_turn);
  /// Either the density or the volume follows from that mass.
  void set_mass_and_inertia(double given_mass, const SymmetricMatrix& inertia, bool keeps_density);
  /// Multiplies all its lengths. Not for spheres with random radii.
  void scale(double factor);
};

/// Narrow classes of size, so that the large can be placed before the small. Their weights are
/// fractions of the number.
std::vector<ParticleKind> spheres_with(NewParticle particle, const Spread& radii,
                                       const Spread& densities);

/// A rigid body in place of each of those spheres, with the same volume and density.
std::vector<ParticleKind> with_sizes_of(const ParticleKind& body,
                                        const std::vector<ParticleKind>& spheres);

class ParticleTemplate final : public Fix {
 public:
  explicit ParticleTemplate(std::vector<ParticleKind> kinds, std::int64_t seed = 0)
      : kinds_(std::move(kinds)), seed_(seed) {}

  /// It counts only for an insertion that has no seed of its own.
  [[nodiscard]] std::int64_t seed() const { return seed_; }
  [[nodiscard]] const std::vector<ParticleKind>& kinds() const { return kinds_; }
  /// Throws unless it is one fixed sphere.
  [[nodiscard]] const NewParticle& particle() const;

 private:
  std::vector<ParticleKind> kinds_;
  std::int64_t seed_;
};

/// A mixture of kinds of particle, the largest first.
class Mixture {
 public:
  using Kind = ParticleKind;

  Mixture(std::vector<Kind> kinds, bool weights_are_masses);

  /// The weights are fractions of the number of particles.
  [[nodiscard]] const std::vector<Kind>& kinds() const { return kinds_; }
  [[nodiscard]] double mean_mass() const;
  [[nodiscard]] double mean_volume() const;
  [[nodiscard]] double mean_spheres() const;

  /// How many of `total` particles are of each kind. Unless `exact`, only on average that many.
  [[nodiscard]] std::vector<std::int64_t> split(std::int64_t total, bool exact,
                                                Random random) const;

 private:
  std::vector<Kind> kinds_;
};

class Distribution final : public Fix {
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
