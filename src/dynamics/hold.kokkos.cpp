#include "dynamics/hold.hpp"

#include "particles/chunk.kokkos.hpp"

namespace scree {

ParticleOperation hold_operation(const Hold& hold, Field<double>& ways_left,
                                 const std::array<const Field<double>*, 3>& own_velocities,
                                 bool time_has_passed) {
  return {[=, &ways_left](const Chunk& chunk) {
    const ParticleView p = chunk.particles(writes::motion | writes::spin | writes::load);
    double* way_left = ways_left.write(chunk.exec);
    std::array<const double*, 3> own{};
    for (int k = 0; k < 3 && own_velocities[k] != nullptr; ++k)
      own[k] = own_velocities[k]->read(chunk.exec);
    for_each(
        chunk, "hold", KOKKOS_LAMBDA(Index i) {
          if (way_left[i] == 0) return;
          p.load[i] = {};
          if (!time_has_passed) return;
          way_left[i] = way_left[i] <= hold.stride ? 0 : way_left[i] - hold.stride;
          if (way_left[i] != 0) {
            p.set_body_motion(i, hold.velocity, {});
          } else if (own[0] != nullptr) {
            p.set_body_motion(i, {own[0][i], own[1][i], own[2][i]}, hold.omega);
          } else {
            p.set_body_motion(i, hold.launch_velocity, hold.omega);
          }
        });
  }};
}

}  // namespace scree
