#include "forces/integrator.hpp"

#include "core/pack.hpp"
#include "particles/particles.hpp"

namespace scree {

namespace {

/// Clumps have an integrator of their own.
bool is_free_member(Groups groups, Groups group) {
  return (groups & (group | in_a_clump)) == group;
}

}  // namespace

void Integrator::kick(Particles& particles, Range chunk, double dt) const {
  if (freedom_ == Freedom::coasts) return;
  const Groups group = group_;
  const Groups carried = carried_;
  const bool turns = freedom_ == Freedom::turns;
  const double inertia = particles.inertia_factor();
  const Groups* groups = particles.groups.data();
  const Sphere* spheres = particles.sphere.data();
  const Load* loads = particles.load.data();
  Motion* motions = particles.motion.data();
  Spin* spins = particles.spin.data();
  for (Index i = chunk.begin; i < chunk.end; ++i) {
    if (!is_free_member(groups[i], group)) continue;
    const double gain = dt / 2 * std::abs(motions[i].signed_inverse_mass);
    if ((groups[i] & carried) == 0) add_scaled(motions[i], gain, loads[i].force);
    if (!turns) continue;
    const double radius = spheres[i].radius;
    add_scaled(spins[i], gain / (inertia * radius * radius), loads[i].torque);
  }
}

void Integrator::drift(Particles& particles, Range chunk, double dt) const {
  const Groups group = group_;
  const Groups carried = carried_;
  const Groups* groups = particles.groups.data();
  const Motion* motions = particles.motion.data();
  Sphere* spheres = particles.sphere.data();
  for (Index i = chunk.begin; i < chunk.end; ++i) {
    if (is_free_member(groups[i], group) && (groups[i] & carried) == 0) {
      spheres[i].centre += dt * motions[i].velocity;
    }
  }
}

}  // namespace scree
