#include "dynamics/force_styles.kokkos.hpp"

namespace scree {

/// Clears all motions and loads that would take a particle out of the plane of x and y.
struct Enforce2d {
  static constexpr unsigned written = writes::motion | writes::spin | writes::load;

  KOKKOS_INLINE_FUNCTION void operator()(const ParticleView& particles, Index i) const {
    ForceTorque& load = particles.load[i];
    particles.motion[i].velocity.z = load.force.vector.z = 0;
    particles.spin[i].omega.x = particles.spin[i].omega.y = 0;
    load.torque.vector.x = load.torque.vector.y = 0;
  }
};

template <>
ForceStyle force_style<Enforce2d>() {
  return {{"enforce2d",
           {},
           "Keeps the particles of a group moving in the xy plane, for a two-dimensional "
           "simulation.\n\nIn every step, it sets to zero the z components of each particle's "
           "velocity and force, and the x and y components of its angular velocity and torque."},
          [](Groups group, const std::vector<double>& /*numbers*/) {
            return make_body_force(group, Enforce2d{});
          }};
}

}  // namespace scree
