#include "particles/totals.kokkos.hpp"

#include "particles/totals.hpp"

namespace scree {

using View = const ParticleView&;

SCREE_DEVICE_ARRAYS_OF(RegionNode);

bool Selection::holds(const Particles& particles, Index i) const {
  return particles.in(i, group) && (!region || region->contains(particles.sphere[i].centre));
}

std::int64_t count(const Particles& particles, const Selection& selection) {
  if (selection.group == all_particles && !selection.region) return ranks::sum(particles.count());
  const auto add = KOKKOS_LAMBDA(Count & count, View /*p*/, Index /*i*/) { ++count.value; };
  return reduce_particles<Count>(particles, selection, add).value;
}

double count_bodies(const Particles& particles, const Selection& selection) {
  return sum_over(
      particles, selection, KOKKOS_LAMBDA(View p, Index i) { return p.share_of_body(i); });
}

double total(const Particles& particles, const Selection& selection, Attribute attribute) {
  return sum_over(
      particles, selection,
      KOKKOS_LAMBDA(View p, Index i) { return attribute_of(p, i, attribute); });
}

double total_mass(const Particles& particles, const Selection& selection) {
  return total(particles, selection, Attribute::mass);
}

double solid_volume(const Particles& particles, const Selection& selection) {
  return sum_over(
      particles, selection, KOKKOS_LAMBDA(View p, Index i) { return p.solid_volume(i); });
}

double kinetic_energy(const Particles& particles, const Selection& selection) {
  return sum_over(
      particles, selection,
      KOKKOS_LAMBDA(View p, Index i) { return p.mass[i] * norm_squared(p.body_velocity(i)) / 2; });
}

double spin_energy_of_spheres(const Particles& particles, const Selection& selection) {
  return sum_over(
      particles, selection, KOKKOS_LAMBDA(View p, Index i) {
        const double radius = p.sphere[i].radius;
        const double inertia = p.inertia_factor() * p.mass[i] * radius * radius;
        return p.in(i, in_a_clump) ? 0 : inertia * norm_squared(p.spin[i].omega) / 2;
      });
}

double spin_energy_of_clumps(const Particles& particles, const Selection& selection) {
  if (!particles.has_clumps()) return 0;
  return sum_over(
      particles, selection, KOKKOS_LAMBDA(View p, Index i) {
        if (!p.in(i, in_a_clump) || p.body_id(i) != p.id[i]) return 0.0;
        const Vec3 spin = p.member(i).orientation.inverse()(p.spin[i].omega);
        return dot(spin, p.member(i).body.inertia * spin) / 2;
      });
}

double rotational_energy(const Particles& particles, const Selection& selection) {
  return spin_energy_of_spheres(particles, selection) + spin_energy_of_clumps(particles, selection);
}

double mass_weighted_mean(const Particles& particles, const Selection& selection,
                          Attribute attribute, const Box& box) {
  const int axis = static_cast<int>(attribute) - static_cast<int>(Attribute::x);
  const double moment = sum_over(
      particles, selection, KOKKOS_LAMBDA(View p, Index i) {
        return p.mass[i] * (axis >= 0 && axis < 3
                                ? box.unwrapped(p.sphere[i].centre, p.image[i])[axis]
                                : attribute_of(p, i, attribute));
      });
  const double mass = total_mass(particles, selection);
  return mass > 0 ? moment / mass : 0;
}

Bounds extent_of_centres(const Particles& particles, const Selection& selection) {
  const auto add = KOKKOS_LAMBDA(Bounds & bounds, View p, Index i) {
    bounds.include(p.sphere[i].centre);
  };
  return reduce_particles<Bounds>(particles, selection, add);
}

Interval range_of_radii(const Particles& particles) {
  const auto add = KOKKOS_LAMBDA(Interval & radii, View p, Index i) {
    radii.include(p.sphere[i].radius);
  };
  return reduce_particles<Interval>(particles, {}, add);
}

double greatest_speed(const Particles& particles) {
  const auto add = KOKKOS_LAMBDA(Interval & squares, View p, Index i) {
    squares.include(norm_squared(p.motion[i].velocity));
  };
  return std::sqrt(std::max(0.0, reduce_particles<Interval>(particles, {}, add).greatest));
}

double greatest_force_component(const Particles& particles) {
  const auto add = KOKKOS_LAMBDA(Interval & components, View p, Index i) {
    for (int k = 0; k < 3; ++k) components.include(std::abs(p.load[i].force.vector[k]));
  };
  return std::max(0.0, reduce_particles<Interval>(particles, {}, add).greatest);
}

double force_norm(const Particles& particles) {
  return std::sqrt(sum_over(
      particles, {},
      KOKKOS_LAMBDA(View p, Index i) { return norm_squared(p.load[i].force.vector); }));
}

}  // namespace scree
