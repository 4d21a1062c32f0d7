#include "analysis/time_scales.hpp"

#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {

TimeScales time_scales(const Particles& particles, Groups group, const Materials& materials,
                       double impact_speed, std::span<const NewParticle> planned) {
  struct Elasticity {
    double shear, wave_speed_factor, contact_modulus;
  };
  std::vector<Elasticity> by_type(1);
  for (int type = 1; type <= materials.type_count(); ++type) {
    const double nu = materials.poisson(type);
    by_type.push_back({materials.young(type) / (2 * (1 + nu)), 0.1631 * nu + 0.8766,
                       MaterialPair{materials, type, type}.young()});
  }

  struct Least {
    double rayleigh = infinity;
    double hertz_base = infinity;

    void merge(const Least& other) {
      rayleigh = std::min(rayleigh, other.rayleigh);
      hertz_base = std::min(hertz_base, other.hertz_base);
    }
  };
  const auto of_sphere = [&](int type, double radius, double density, double mass) {
    const auto [shear, factor, modulus] = by_type[type];
    return Least{pi * radius * std::sqrt(density / shear) / factor,
                 mass * mass / (radius / 2 * modulus * modulus)};
  };
  auto own = reduce<Least>("time scales", particles.size(), [&](Least& total, Index i) {
    if (!particles.in(i, group)) return;
    const double radius = particles.sphere[i].radius;
    const double mass = particles.in(i, in_a_clump) ? particles.density[i] * sphere_volume(radius)
                                                    : particles.mass[i];
    total.merge(of_sphere(particles.type(i), radius, particles.density[i], mass));
  });
  for (const NewParticle& p : planned) {
    own.merge(of_sphere(p.type, p.radius, p.density, p.density * sphere_volume(p.radius)));
  }
  const Least least = ranks::merged(own);
  return {least.rayleigh, 2.87 * std::pow(least.hertz_base / impact_speed, 0.2)};
}

}  // namespace scree
