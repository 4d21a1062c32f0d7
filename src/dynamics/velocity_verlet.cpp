#include "dynamics/velocity_verlet.hpp"

#include "math/pack.hpp"
#include "particles/particles.hpp"

namespace scree {

template <int kicks, bool drifts>
void VelocityVerlet::advance(Particles& particles, Range chunk, double dt) const {
  const IntegrationRule rule = rule_;
  const double inertia = particles.inertia_factor();
  const Record stride{{dt, dt, dt}, 0};
  const Groups* groups = particles.groups.data();
  const ForceTorque* loads = particles.load.data();
  Sphere* spheres = particles.sphere.data();
  Motion* motions = particles.motion.data();
  Spin* spins = particles.spin.data();
  for (Index i = chunk.begin; i < chunk.end; ++i) {
    if (!rule.takes(groups[i])) continue;
    const KickGains gains(std::abs(motions[i].signed_inverse_mass), spheres[i].radius, inertia, dt);
    if (rule.freedom == Freedom::turns) add_scaled<kicks>(spins[i], gains.torque, loads[i].torque);
    if (!rule.moves(groups[i])) continue;
    if (rule.freedom != Freedom::coasts) add_scaled<kicks>(motions[i], gains.force, loads[i].force);
    if (drifts) add_product(spheres[i], stride, motions[i]);
  }
}

void VelocityVerlet::kick(Particles& particles, Range chunk, double dt) const {
  advance<1, false>(particles, chunk, dt);
}

void VelocityVerlet::kick_and_drift(Particles& particles, Range chunk, double dt, int kicks) const {
  if (kicks == 1) {
    advance<1, true>(particles, chunk, dt);
  } else {
    advance<2, true>(particles, chunk, dt);
  }
}

}  // namespace scree
