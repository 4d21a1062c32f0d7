#include "forces/integrator.hpp"

#include "core/pack.hpp"
#include "particles/particles.hpp"

namespace scree {

void Integrator::kick(Particles& particles, Range chunk, double dt) const {
  const Groups group = group_;
  const bool turns = turns_;
  const Groups* groups = particles.groups.data();
  const Sphere* spheres = particles.sphere.data();
  const Load* loads = particles.load.data();
  Motion* motions = particles.motion.data();
  Spin* spins = particles.spin.data();
  for (Index i = chunk.begin; i < chunk.end; ++i) {
    if ((groups[i] & group) == 0) continue;
    const double gain = dt / 2 * std::abs(motions[i].signed_inverse_mass);
    add_scaled(motions[i], gain, loads[i].force);
    if (!turns) continue;
    const double radius = spheres[i].radius;
    add_scaled(spins[i], gain / (sphere_inertia * radius * radius), loads[i].torque);
  }
}

void Integrator::drift(Particles& particles, Range chunk, double dt) const {
  const Groups group = group_;
  const Groups* groups = particles.groups.data();
  const Motion* motions = particles.motion.data();
  Sphere* spheres = particles.sphere.data();
  for (Index i = chunk.begin; i < chunk.end; ++i) {
    if ((groups[i] & group) != 0) spheres[i].centre += dt * motions[i].velocity;
  }
}

}  // namespace scree
