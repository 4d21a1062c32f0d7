#pragma once

#include "device/kernels/walls.hpp"

// What a particle's own thread does: all of a step but its pairs.
namespace scree::device {

KOKKOS_INLINE_FUNCTION void kick(const Scene& scene, const IntegrationRule& rule, Index i,
                                 const ForceTorque& load) {
  const ParticleArrays& particles = scene.particles;
  if (!rule.takes(particles.groups[i]) || rule.freedom == IntegrationRule::Freedom::coasts) return;
  Motion& motion = particles.motions[i];
  const KickGains gains(abs(motion.signed_inverse_mass), particles.spheres[i].radius,
                        scene.evaluation.inertia_factor, scene.evaluation.dt);
  if (rule.moves(particles.groups[i])) motion.velocity += gains.force * load.force.vector;
  if (rule.freedom == IntegrationRule::Freedom::turns) {
    particles.spins[i].omega += gains.torque * load.torque.vector;
  }
}

KOKKOS_INLINE_FUNCTION void wrap_or_remove(Scene& scene, Index i) {
  const ParticleArrays& particles = scene.particles;
  Sphere& sphere = particles.spheres[i];
  // Only the host can tell whether that is a blow-up.
  const Vec3 leap = scene.evaluation.dt * particles.motions[i].velocity;
  if (!(norm_squared(leap) <= sphere.radius * sphere.radius)) {
    give_up(scene, Trouble::needs_host);
    return;
  }
  const Vec3 before = sphere.centre;
  const bool stays = scene.box.wrap(sphere.centre, particles.images[i]);
  particles.anchors[i] += sphere.centre - before;
  if (stays) return;
  for (const WallData& wall : scene.walls) {
    const ServoLoop* servo = wall.servo;
    // The smallest radius may change, and only the host can find the next.
    if (servo != nullptr && servo->controller.automatic_ratio &&
        sphere.radius <= servo->least_radius) {
      give_up(scene, Trouble::needs_host);
    }
  }
  particles.groups[i] = 0;
  sphere.radius = std::numeric_limits<double>::quiet_NaN();
}

/// The kick and the drift with which a step begins, from the loads of the one before.
KOKKOS_INLINE_FUNCTION void begin_step(Scene& scene, Index i, const ForceTorque& load,
                                       std::int64_t step) {
  const ParticleArrays& particles = scene.particles;
  if (particles.groups[i] == 0) return;
  Vec3& centre = particles.spheres[i].centre;
  for (const IntegrationRule& rule : scene.integrators) {
    kick(scene, rule, i, load);
    if (rule.takes(particles.groups[i]) && rule.moves(particles.groups[i])) {
      centre += scene.evaluation.dt * particles.motions[i].velocity;
    }
  }
  wrap_or_remove(scene, i);
  if (4 * norm_squared(centre - particles.anchors[i]) > scene.grid.skin * scene.grid.skin) {
    Kokkos::atomic_exchange(&scene.status.stale_at, step);
  }
  particles.loads[i] = {};
}

/// Adds the walls and the body forces to the loads of the pairs, and kicks. Returns the total.
KOKKOS_INLINE_FUNCTION ForceTorque end_step(Scene& scene, Index i, int row) {
  const ParticleArrays& particles = scene.particles;
  ForceTorque load = particles.loads[i];
  if (Outliers& outliers = scene.outliers; !outliers.latest.empty()) {
    if (outliers.latest[i] > 0) add_outliers(outliers.loads, outliers.latest[i], load);
    outliers.latest[i] = 0;
    if (i == 0) outliers.count = 0;
  }
  // Walls see the motion from before any body force, which may change it.
  Motion motion = particles.motions[i];
  Spin spin = particles.spins[i];
  for (const LoadSource& source : scene.loads) {
    if (source.is_wall) {
      add_wall_loads(scene, scene.walls[source.number], i, load);
    } else {
      scene.forces[row * scene.force_count + source.number].apply(
          particles.groups[i], particles.masses[i], motion, spin, load);
    }
  }
  particles.motions[i] = motion;
  particles.spins[i] = spin;
  for (const IntegrationRule& rule : scene.integrators) kick(scene, rule, i, load);
  for (const auto& [hold, ways_left, launch_velocities] : scene.holds) {
    if (ways_left[i] == 0) continue;
    load = {};
    const bool released = hold.releases(ways_left[i]);
    const Vec3 omega = released ? hold.omega : Vec3{};
    // As `Particles::set_body_motion` has it, down to the sign of a zero.
    particles.motions[i].velocity =
        (released ? launch_velocities[i] : hold.velocity) + cross(omega, Vec3{});
    particles.spins[i].omega = omega;
  }
  return load;
}

}  // namespace scree::device
