#include "particles/totals.hpp"

#include "math/exact_sum.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

template <class Total, class Add>
Total fold(const Particles& particles, const Selection& selection, const Add& add) {
  return ranks::merged(reduce<Total>("measure", particles.size(), [&](Total& total, Index i) {
    if (selection.holds(particles, i)) add(total, i);
  }));
}

template <class Term>
double sum(const Particles& particles, const Selection& selection, const Term& term) {
  return fold<ExactSum>(particles, selection, [&](ExactSum& s, Index i) { s.add(term(i)); })
      .value();
}

template <class Value>
Interval range_of(const Particles& particles, const Value& value) {
  return fold<Interval>(particles, {}, [&](Interval& range, Index i) {
    const double v = value(i);
    range.merge({v, v});
  });
}

}  // namespace

bool Selection::holds(const Particles& particles, Index i) const {
  return particles.in(i, group) && (!region || region->contains(particles.sphere[i].centre));
}

std::int64_t count(const Particles& particles, const Selection& selection) {
  if (selection.group == all_particles && !selection.region) return ranks::sum(particles.count());
  return std::llround(sum(particles, selection, [](Index) { return 1.0; }));
}

double count_bodies(const Particles& particles, const Selection& selection) {
  return sum(particles, selection, [&](Index i) { return particles.share_of_body(i); });
}

double total(const Particles& particles, const Selection& selection, Attribute attribute) {
  return sum(particles, selection, [&](Index i) { return read(particles, i, attribute); });
}

double total_mass(const Particles& particles, const Selection& selection) {
  return total(particles, selection, Attribute::mass);
}

double solid_volume(const Particles& particles, const Selection& selection) {
  return sum(particles, selection, [&](Index i) { return particles.solid_volume(i); });
}

double kinetic_energy(const Particles& particles, const Selection& selection) {
  return sum(particles, selection, [&](Index i) {
    return particles.mass[i] *
           norm_squared(particles.motion[i].velocity -
                        cross(particles.spin[i].omega, particles.arm(i))) /
           2;
  });
}

double spin_energy_of_spheres(const Particles& particles, const Selection& selection) {
  return sum(particles, selection, [&](Index i) {
    const double radius = particles.sphere[i].radius;
    const double inertia = particles.inertia_factor() * particles.mass[i] * radius * radius;
    return particles.in(i, in_a_clump) ? 0 : inertia * norm_squared(particles.spin[i].omega) / 2;
  });
}

double spin_energy_of_clumps(const Particles& particles, const Selection& selection) {
  if (!particles.has_clumps()) return 0;
  return sum(particles, selection, [&](Index i) {
    if (!particles.in(i, in_a_clump) || particles.body_id(i) != particles.id[i]) return 0.0;
    const Vec3 spin = particles.member(i).orientation.inverse()(particles.spin[i].omega);
    return dot(spin, particles.member(i).body.inertia * spin) / 2;
  });
}

double rotational_energy(const Particles& particles, const Selection& selection) {
  return spin_energy_of_spheres(particles, selection) + spin_energy_of_clumps(particles, selection);
}

double mass_weighted_mean(const Particles& particles, const Selection& selection,
                          Attribute attribute, const Box& box) {
  const int axis = static_cast<int>(attribute) - static_cast<int>(Attribute::x);
  const double moment = sum(particles, selection, [&](Index i) {
    return particles.mass[i] * (axis >= 0 && axis < 3 ? box.unwrapped(particles.sphere[i].centre,
                                                                      particles.image[i])[axis]
                                                      : read(particles, i, attribute));
  });
  const double mass = total_mass(particles, selection);
  return mass > 0 ? moment / mass : 0;
}

Bounds extent_of_centres(const Particles& particles, const Selection& selection) {
  return fold<Bounds>(particles, selection,
                      [&](Bounds& bounds, Index i) { bounds.include(particles.sphere[i].centre); });
}

Interval range_of_radii(const Particles& particles) {
  return range_of(particles, [&](Index i) { return particles.sphere[i].radius; });
}

double greatest_speed(const Particles& particles) {
  const auto squared = [&](Index i) { return norm_squared(particles.motion[i].velocity); };
  return std::sqrt(std::max(0.0, range_of(particles, squared).greatest));
}

double greatest_force_component(const Particles& particles) {
  const auto largest = [&](Index i) {
    const Vec3& force = particles.load[i].force.vector;
    return std::max({std::abs(force.x), std::abs(force.y), std::abs(force.z)});
  };
  return std::max(0.0, range_of(particles, largest).greatest);
}

double force_norm(const Particles& particles) {
  return std::sqrt(
      sum(particles, {}, [&](Index i) { return norm_squared(particles.load[i].force.vector); }));
}

}  // namespace scree
