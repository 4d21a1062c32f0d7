#pragma once

#include "device/kernels/common.hpp"

namespace scree::device {

KOKKOS_INLINE_FUNCTION void set_aside(Scene& scene, Index i, const Vec3& force,
                                      const Vec3& torque) {
  const Index k = Kokkos::atomic_fetch_add(&scene.outliers.count, 1);
  const Outliers& outliers = scene.outliers;
  if (static_cast<std::size_t>(k) >= outliers.loads.size()) {
    give_up(scene, Trouble::too_many_pairs);
    return;
  }
  outliers.loads[k] = {force, torque, Kokkos::atomic_exchange(&outliers.latest[i], k + 1)};
}

/// A thread for each pair. Its loads are quantised, so the atomic sums are exact in any order.
KOKKOS_INLINE_FUNCTION void add_pair_loads(Scene& scene, std::size_t slot) {
  const Pairs& list = scene.lists[scene.status.list];
  if (slot >= list.count) return;
  const ParticleArrays& particles = scene.particles;
  const Index i = list.pairs[slot].first;
  const Index j = list.pairs[slot].second;
  const Sphere one = particles.spheres[i];
  const Sphere two = particles.spheres[j];
  Vec3 apart = one.centre - two.centre;
  if (scene.periods.any()) apart = scene.periods.nearest_image(apart);
  const bool touched = list.touching[slot] != 0;
  const bool touches = within_reach(apart, one.radius + two.radius);
  if (touches != touched) list.touching[slot] = touches ? 1 : 0;
  if (!touches) return;

  const Model& model = scene.pair_model;
  Record* memory = list.memory.data() + slot * model.width;
  for (int r = 0; !touched && r < model.width; ++r) memory[r] = {};
  const Motion motion1 = particles.motions[i];
  const Motion motion2 = particles.motions[j];
  const Spin spin1 = particles.spins[i];
  const Spin spin2 = particles.spins[j];
  Contact<double> contact{};
  const Vec3 velocity = motion1.velocity - motion2.velocity;
  set_geometry(contact, apart, velocity, one.radius, two.radius, motion1.signed_inverse_mass,
               motion2.signed_inverse_mass, scene.evaluation.dt);
  set_pair_motion(contact, velocity, spin1.omega, spin2.omega, scene.evaluation.dt);
  const auto material = static_cast<int>(material_row(spin1.type, spin2.type, model.type_count));
  const Response<double> response = respond(model, contact, material, scene.evaluation, memory);
  const PairLoads<double> pair(contact, response);
  const double size = LoadWindow<double>::size_of(contact, response, pair);
  const auto scales = look_up<ForceScales<double>>(scene.force_scales, material);
  for (int end = 0; end < 2; ++end) {
    const LoadWindow<double> window(contact, scales, end);
    if (window.is_too_weak(size) || window.is_too_strong(size)) {
      if (centres_pass(contact, scene.evaluation.dt)) give_up(scene, Trouble::needs_host);
      set_aside(scene, end == 0 ? i : j, pair.force[end], pair.torque[end]);
      continue;
    }
    const Vec3 force = window.rounded_force(pair.force[end]);
    const Vec3 torque = window.rounded_torque(pair.torque[end]);
    ForceTorque& load = particles.loads[end == 0 ? i : j];
    for (int k = 0; k < 3; ++k) {
      Kokkos::atomic_add(&load.force.vector[k], force[k]);
      Kokkos::atomic_add(&load.torque.vector[k], torque[k]);
    }
  }
}

}  // namespace scree::device
