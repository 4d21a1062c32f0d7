#include "analysis/statistics.hpp"

#include <cmath>

#include "parallel/ranks.hpp"
#include "particles/particle_formula.kokkos.hpp"
#include "particles/particles.hpp"

namespace scree {

double Statistics::value(Kind kind) const {
  if (weight_.value() == 0) return 0;
  // A comparison would pass over a NaN.
  if (kind == Kind::sum || std::isnan(sum_.value())) return sum_.value();
  if (kind == Kind::average) return sum_.value() / weight_.value();
  return kind == Kind::minimum ? range_.least : range_.greatest;
}

Statistics statistics_of(Formula& formula, const Particles& particles, const Selection& selection) {
  const ParticleFormula compiled(formula, particles);
  Statistics total;
  particles.executor()
      .host_unless(compiled.is_portable() && selection.is_portable())
      .run_now([&](const Executor& task) {
        const ParticleView p = particles.view(task);
        const Selection::View chosen = selection.on(task);
        const ParticleFormula::Compiled own = compiled.on(task);
        total = reduce<Statistics>(
            task, "statistics", p.size, KOKKOS_LAMBDA(Statistics & sum, Index i) {
              if (chosen.holds(p, i)) sum.add(evaluate(own, p, i));
            });
      });
  return ranks::merged(total);
}

}  // namespace scree
