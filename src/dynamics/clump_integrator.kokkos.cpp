#include "dynamics/clump_integrator.hpp"

#include "particles/broken_clumps.hpp"
#include "particles/chunk.kokkos.hpp"

namespace scree {
namespace {

KOKKOS_INLINE_FUNCTION Vec3 spin_for(const Vec3& momentum, const ClumpBody& body,
                                     const Rotation& orientation) {
  return orientation(body.inertia.solve(orientation.inverse()(momentum)));
}

/// Contacts take a sphere's velocity at the half step, when its arm had turned half as far.
KOKKOS_INLINE_FUNCTION Vec3 lag_of(const ParticleView& particles, Index i, double dt) {
  const Vec3& spin = particles.spin[i].omega;
  return (-dt / 2) * cross(spin, cross(spin, particles.member(i).arm));
}

/// Half a kick, and then a drift.
struct AdvanceClump {
  ParticleView particles;
  ClumpList::View clumps;
  Vec3 may_move;
  Vec3 may_turn;
  Periods periods;
  double dt;
  double drift_time;

  KOKKOS_INLINE_FUNCTION void operator()(Index clump) const {
    const std::span<const Index> spheres = clumps[clump];
    if (!is_whole(particles, spheres)) return;
    Vec3 force{};
    Vec3 torque{};
    for (const Index i : spheres) {
      force += particles.load[i].force.vector;
      torque += particles.load[i].torque.vector +
                cross(particles.member(i).arm, particles.load[i].force.vector);
    }

    const Index first = spheres[0];
    ClumpMember& lead = particles.member(first);
    const ClumpBody& body = lead.body;
    Rotation& orientation = lead.orientation;
    const double half = dt / 2;
    const Vec3 old_spin = particles.spin[first].omega;
    const Vec3 lag = drift_time > 0 ? Vec3{} : lag_of(particles, first, dt);
    const Vec3 velocity = particles.motion[first].velocity - lag - cross(old_spin, lead.arm) +
                          (half / body.mass) * scaled(scaled(force, body.may_move), may_move);
    const Vec3 momentum = orientation(body.inertia * orientation.inverse()(old_spin)) +
                          half * scaled(scaled(torque, body.may_turn), may_turn);

    if (drift_time > 0) {
      const auto turned = [&](const Vec3& spin, double time) {
        return Rotation::about(unit_or_zero(spin), norm(spin) * time).after(orientation);
      };
      const Rotation halfway = turned(spin_for(momentum, body, orientation), drift_time / 2);
      orientation = turned(spin_for(momentum, body, halfway), drift_time);
      const Vec3 centre = particles.sphere[first].centre - lead.arm + drift_time * velocity;
      for (const Index i : spheres) {
        ClumpMember& member = particles.member(i);
        member.arm = orientation(member.offset);
        member.home = centre;
        // Each sphere goes through a periodic face at its own step.
        particles.sphere[i].centre +=
            periods.nearest_image(centre + member.arm - particles.sphere[i].centre);
      }
    }
    const Vec3 spin = spin_for(momentum, body, orientation);
    for (const Index i : spheres) particles.set_body_motion(i, velocity, spin);
  }
};

}  // namespace

void ClumpIntegrator::prepare_contacts(const MoveContext& context) {
  context.exec.submit(
      [&particles = context.particles, dt = context.clock.dt](const Executor& task) {
        const ParticleView p = particles.view(task, writes::motion);
        for_each(
            task, "lag clumps", p.size, KOKKOS_LAMBDA(Index i) {
              if (p.in(i, in_a_clump)) p.motion[i].velocity += lag_of(p, i, dt);
            });
      });
}

void ClumpIntegrator::advance(const MoveContext& context, double drift_time) {
  if (!context.particles.has_clumps()) return;
  context.exec.submit([this, &particles = context.particles, periods = context.box.periods(),
                       dt = context.clock.dt, drift_time](const Executor& task) {
    const ClumpList& clumps = particles.clumps();
    constexpr unsigned moved = writes::sphere | writes::motion | writes::spin | writes::member;
    for_each(task, "move clumps", clumps.size(),
             AdvanceClump{particles.view(task, moved), clumps.on(task), may_move, may_turn, periods,
                          dt, drift_time});
  });
}

}  // namespace scree
