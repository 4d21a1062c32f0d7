#include "analysis/statistics.hpp"

#include "exec/publish.hpp"
#include "exec/reductions.kokkos.hpp"
#include "parallel/ranks.hpp"
#include "particles/particle_formula.kokkos.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

struct AddValue {
  ParticleView particles;
  Selection::View selection;
  ParticleFormula::Compiled formula;

  KOKKOS_INLINE_FUNCTION void operator()(Statistics& statistics, Index i) const {
    if (selection.holds(particles, i)) statistics.add(evaluate(formula, particles, i));
  }
};

void reduce_to(double* result, const Executor& task, const AddValue& add, Statistics::Kind kind) {
  Mirrored<Statistics> total("statistics");
  const Statistics* found = reduce_on_device(task, "statistics", add.particles.size, add, total);
  once(task, "finish statistic", KOKKOS_LAMBDA() { *result = found->value(kind); });
}

}  // namespace

Statistics statistics_of(Formula& formula, const Particles& particles, const Selection& selection) {
  const ParticleFormula compiled(formula, particles);
  Statistics total;
  particles.executor()
      .host_unless(compiled.is_portable() && selection.is_portable())
      .run_now([&](const Executor& task) {
        total = reduce<Statistics>(
            task, "statistics", particles.size(),
            AddValue{particles.view(task), selection.on(task), compiled.on(task)});
      });
  return ranks::merged(total);
}

Formula::Address publish_statistic(Formula& formula, const Particles& particles,
                                   const Selection& selection, Statistics::Kind kind) {
  if (!can_publish_totals(particles, selection)) return {};
  const ParticleFormula compiled(formula, particles);
  // An error is reported at the fix that reads the number, which is known only while the host
  // waits.
  if (!compiled.is_portable() || compiled.can_fail()) return {};
  return publish_number(particles.executor(), [compiled, &particles, selection, kind](
                                                  const Executor& task, double* result) {
    reduce_to(result, task, {particles.view(task), selection.on(task), compiled.on(task)}, kind);
  });
}

}  // namespace scree
