#include "population/sieve_curve.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/limits.hpp"

namespace scree {

std::vector<ParticleKind> spheres_with(const NewParticle& particle, const std::vector<Sieve>& curve,
                                       const Spread& densities) {
  if (curve[0].opening < 2 * limits::least_radius || curve.back().opening > 2 * limits::length) {
    throw Error("radii must be within the limits of {:g} and {:g}", limits::least_radius,
                limits::length);
  }
  if (curve.back().opening > 1e6 * curve[0].opening) {
    throw Error("the sieve sizes may span a factor of 1e6 at most");
  }
  std::vector<ParticleKind> kinds;
  const auto add = [&](const Spread& radii, double mass) {
    if (mass == 0) return;
    const Mixture own(spheres_with(particle, radii, densities), false);
    for (ParticleKind kind : own.kinds()) {
      kind.weight *= mass / own.mean_mass();
      kinds.push_back(kind);
    }
  };
  add({.first = curve[0].opening / 2}, curve[0].passing);
  for (std::size_t k = 1; k < curve.size(); ++k) {
    // Within so narrow a class, the mass can be spread evenly.
    constexpr double widest_ratio = 1.09;
    const double ratio = curve[k].opening / curve[k - 1].opening;
    const int count = static_cast<int>(std::ceil(std::log(ratio) / std::log(widest_ratio)));
    const auto radius = [&](int edge) {
      return curve[k - 1].opening / 2 * std::pow(ratio, 1.0 * edge / count);
    };
    for (int edge = 0; edge < count; ++edge) {
      add({Spread::Shape::uniform, radius(edge), radius(edge + 1), true},
          (curve[k].passing - curve[k - 1].passing) / count);
    }
  }
  return Mixture(std::move(kinds), false).kinds();
}

}  // namespace scree
