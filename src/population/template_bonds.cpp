#include "population/template_bonds.hpp"

#include <algorithm>
#include <numeric>

#include "base/limits.hpp"
#include "interactions/bonds/bonds.hpp"
#include "neighbours/ball_table.hpp"
#include "particles/disjoint_sets.hpp"
#include "particles/particles.hpp"

namespace scree {

void bond_listed(ParticleKind& kind, std::vector<std::array<Index, 2>> pairs, std::int64_t type) {
  if (pairs.empty()) {
    throw Error(
        "no two of these spheres are near enough to be bonded; give a wider 'bond_gap', or list "
        "the "
        "pairs");
  }
  const std::vector<Ball>& balls = kind.cluster->balls;
  for (auto& [one, other] : pairs) {
    if (other < one) std::swap(one, other);
    if (one < 0 || other >= std::ssize(balls)) {
      throw Error("a bond names sphere {}, but they are numbered from 1 to {}",
                  (one < 0 ? one : other) + 1, balls.size());
    }
    if (balls[one].centre == balls[other].centre) {
      throw Error("spheres {} and {} have the same centre, so they cannot be bonded", one + 1,
                  other + 1);
    }
  }
  std::ranges::sort(pairs);
  if (const auto twice = std::ranges::adjacent_find(pairs); twice != pairs.end())
    throw Error("the bond of spheres {} and {} is given twice", (*twice)[0] + 1, (*twice)[1] + 1);
  kind.bonds = std::make_shared<const std::vector<std::array<Index, 2>>>(std::move(pairs));
  kind.bond_type = type;
}

void bond_neighbours(ParticleKind& kind, double gap, std::int64_t type) {
  const std::vector<Ball>& balls = kind.cluster->balls;
  const double largest = std::ranges::max(balls, {}, &Ball::radius).radius;
  if (gap > limits::bond_gap * largest) {
    throw Error("the limit on the gap of a bond is {:g} times the largest radius",
                limits::bond_gap);
  }
  const auto grown = [&](const Ball& ball) { return Ball{ball.centre, ball.radius + gap / 2}; };
  BallTable table(Bounds{{}, {}}.grown(kind.particle.radius + gap), largest + gap / 2,
                  balls.size());
  std::vector<std::array<Index, 2>> pairs;
  for (Index k = 0; k < std::ssize(balls); ++k) {
    table.for_each_overlap(grown(balls[k]), [&](const BallTable::Entry& entry) {
      pairs.push_back({static_cast<Index>(entry.tag), k});
    });
    table.add(grown(balls[k]), k);
  }
  bond_listed(kind, std::move(pairs), type);
}

std::optional<Index> first_loose_sphere(const ParticleKind& kind) {
  std::vector<ParticleId> numbers(kind.cluster->balls.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  DisjointSets sets(numbers);
  for (const auto& [one, other] : *kind.bonds) sets.join(one, other);
  for (Index k = 0; k < std::ssize(numbers); ++k) {
    if (sets.label_of(k) != 0) return k;
  }
  return std::nullopt;
}

ParticleKind fibre_kind(const NewParticle& particle, Index spheres, double spacing,
                        std::int64_t type) {
  Cluster row{.shares = std::vector<double>(spheres, 1.0 / spheres),
              .volume = spheres * sphere_volume(particle.radius)};
  std::vector<std::array<Index, 2>> pairs;
  for (Index k = 0; k < spheres; ++k) {
    row.balls.push_back({{(k - (spheres - 1) / 2.0) * spacing, 0, 0}, particle.radius});
    if (k > 0) pairs.push_back({k - 1, k});
  }
  ParticleKind kind{.particle = particle};
  kind.set_cluster(std::move(row));
  bond_listed(kind, std::move(pairs), type);
  return kind;
}

BondedTarget BondedTarget::for_kind(const ParticleKind& kind, const Particles& particles,
                                    Bonds& bonds) {
  if (!kind.bonds) return {bonds, 0};
  return {bonds,
          std::max(0.0, particles.last_molecule() - static_cast<double>(particles.last_id()))};
}

void add_bonds_of(const ParticleKind& kind, Index first, Particles& particles,
                  const BondedTarget& target) {
  if (!kind.bonds) return;
  for (Index i = first; i < particles.size(); ++i)
    particles.molecule_field()[i] += target.molecule_shift;
  for (const std::array<Index, 2>& pair : *kind.bonds) {
    const Bond bond{{particles.id[first + pair[0]], particles.id[first + pair[1]]}, kind.bond_type};
    for (const Index end : {0, 1}) target.bonds.add({bond, first + pair[end], end});
  }
}

}  // namespace scree
