#include "dynamics/clump_integrator.hpp"

#include "dynamics/clump_step.hpp"
#include "parallel/ranks.hpp"
#include "particles/chunk.kokkos.hpp"

namespace scree {

void ClumpIntegrator::prepare_contacts(const MoveContext& context) {
  if (!integrates) return;
  const double dt = context.clock.dt;
  context.exec.submit([&particles = context.particles, dt](const Executor& task) {
    const ParticleView p = particles.view(task, writes::motion);
    for_each(
        task, "lag clumps", p.size, KOKKOS_LAMBDA(Index i) {
          if (!p.in(i, in_a_clump)) return;
          const Vec3& spin = p.spin[i].omega;
          p.motion[i].velocity += lag_of(spin, cross(spin, p.member(i).arm.vector), dt);
        });
  });
}

void ClumpIntegrator::advance(const MoveContext& context, Parts parts) {
  if (!integrates || !context.particles.has_clumps()) return;
  context.exec.submit([this, &particles = context.particles, periods = context.cell.periods(),
                       dt = context.clock.dt, parts](const Executor& task) {
    const ClumpList& clumps = particles.clumps();
    constexpr unsigned moved = writes::sphere | writes::motion | writes::spin | writes::member;
    const ClumpStep step{.particles = particles.view(task, moved),
                         .clumps = clumps.on(task),
                         .may_move = may_move,
                         .may_turn = may_turn,
                         .periods = periods,
                         .dt = dt,
                         .finishes = parts.finishes,
                         .moves = parts.moves,
                         .lags = parts.lags,
                         .updates_homes = !parts.moves || ranks::count() > 1,
                         .carried = carried_};
    if (task.is_device()) {
      for_each(task, "move clumps", clumps.size(), step);
      return;
    }
    const int threads = particles.partitions().count();
    const auto start = [&](std::int64_t k) {
      return static_cast<Index>(k * clumps.size() / threads);
    };
    for_each_partition("move clumps", threads,
                       [&](int k) { step_in_packs(step, {start(k), start(k + 1)}); });
  });
}

}  // namespace scree
