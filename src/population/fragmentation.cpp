#include "population/fragmentation.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace scree {
namespace {

using Fragment = Fragmentation::Fragment;

double cubed(double x) { return x * x * x; }

/// Of a few random places within `room` of the centre, the one that overlaps the `earlier` least.
Vec3 best_place(double radius, double room, std::span<const Fragment> earlier, Random& random) {
  constexpr int tries = 30;
  Vec3 best{};
  double least = infinity;
  for (int attempt = 0; attempt < tries; ++attempt) {
    const Vec3 direction = unit_or_zero({random.gaussian(), random.gaussian(), random.gaussian()});
    const Vec3 place = room * std::cbrt(random.uniform()) * direction;
    double crowding = 0;
    for (const Fragment& other : earlier)
      crowding += cubed(std::max(radius + other.radius - norm(place - other.offset), 0.0));
    if (crowding < least) std::tie(least, best) = std::pair(crowding, place);
  }
  return best;
}

/// Puts the fragments, the largest first, within a ball about their centre of mass.
void pack_into(std::vector<Fragment>& fragments, double ball, Random& random) {
  // Even one that is too large for the ball needs a centre of its own.
  const auto room_of = [&](const Fragment& one) {
    return std::max(ball - one.radius, 0.02 * one.radius);
  };
  double volume = 0;
  for (std::size_t k = 0; k < fragments.size(); ++k) {
    Fragment& one = fragments[k];
    one.offset = best_place(one.radius, room_of(one), std::span(fragments).first(k), random);
    volume += cubed(one.radius);
  }
  // Each round brings the centre of mass back, and then those that this has pushed out. The last
  // shrinks all offsets alike, which keeps that centre.
  constexpr int rounds = 10;
  double shrinkage = 1;
  for (int round = 0; round <= rounds; ++round) {
    Vec3 centre{};
    for (const Fragment& one : fragments) centre += (cubed(one.radius) / volume) * one.offset;
    shrinkage = 1;
    for (Fragment& one : fragments) {
      one.offset -= centre;
      const double fit = std::min(1.0, room_of(one) / norm(one.offset));
      if (round < rounds) one.offset = fit * one.offset;
      shrinkage = std::min(shrinkage, fit);
    }
  }
  for (Fragment& one : fragments) one.offset = shrinkage * one.offset;
}

}  // namespace

Fragmentation::Fragmentation(Mixture sizes, bool are_relative)
    : sizes_(std::move(sizes)), are_relative_(are_relative) {
  for (const ParticleKind& kind : sizes_.kinds()) {
    if (kind.cluster)
      throw Error("fragments are single spheres, so the distribution may hold no clumps or shapes");
    least_radius_ = std::min(least_radius_, kind.smallest_radius());
  }
  if (!are_relative_) return;
  const double largest = sizes_.kinds().front().particle.radius;
  const double smallest = sizes_.kinds().back().particle.radius;
  if (cubed(largest) + cubed(smallest) / 2 > 1) {
    throw Error(
        "a fragment with {:g} of a particle's radius leaves too little of its volume for another",
        largest);
  }
  if (1 / sizes_.mean_volume() * sphere_volume(1) > limits::fragments) {
    throw Error("these sizes give {:.0f} fragments for each particle, but the limit is {}",
                sphere_volume(1) / sizes_.mean_volume(), limits::fragments);
  }
}

double Fragmentation::least_radius_to_break() const {
  return are_relative_ ? 0 : std::cbrt(1.5) * sizes_.kinds().back().particle.radius;
}

double Fragmentation::least_fragment(double radius) const {
  return std::cbrt(0.5) * least_radius_ * (are_relative_ ? radius : 1);
}

/// From the coarsest kind to the finest. What one kind takes too much or too little is made up by
/// the next.
std::vector<Fragment> Fragmentation::draw(double radius, Random& random) const {
  // Sizes are in radii of the sphere, and volumes in its volume.
  const double scale = are_relative_ ? 1 : 1 / radius;
  const ParticleKind& finest = sizes_.kinds().back();
  const auto fits = [&](const ParticleKind& kind) {
    return &kind == &finest ||
           cubed(scale * kind.particle.radius) + cubed(scale * finest.particle.radius) / 2 <= 1;
  };
  double total = 0;
  for (const ParticleKind& kind : sizes_.kinds())
    total += fits(kind) ? kind.weight * kind.mass() : 0;

  std::vector<Fragment> fragments;
  double left = 1;
  double owed = 0;
  for (const ParticleKind& kind : sizes_.kinds()) {
    if (!fits(kind)) continue;
    owed += kind.weight * kind.mass() / total;
    for (;;) {
      const double size =
          scale * (kind.radii ? kind.radii->draw(random, kind.least_radius, kind.particle.radius)
                              : kind.particle.radius);
      if (cubed(size) > left || (&kind != &finest && random.uniform() * cubed(size) > owed)) break;
      fragments.push_back({{}, size, &kind});
      owed -= cubed(size);
      left -= cubed(size);
      if (std::ssize(fragments) > 2 * limits::fragments) {
        throw Error(
            "a particle of radius {:g} would break into more than {} fragments; give coarser ones",
            radius, limits::fragments);
      }
    }
  }
  // A rest that is too small to be a fragment is shared among the others.
  if (left >= cubed(scale * least_radius_) / 2 || fragments.size() < 2) {
    fragments.push_back({{}, std::cbrt(left), &finest});
    left = 0;
  }
  for (Fragment& one : fragments) one.radius *= radius / std::cbrt(1 - left);
  return fragments;
}

std::vector<Fragment> Fragmentation::operator()(double radius, double margin,
                                                Random& random) const {
  std::vector<Fragment> fragments = draw(radius, random);
  pack_into(fragments, radius - margin, random);
  return fragments;
}

}  // namespace scree
