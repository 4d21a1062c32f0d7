#include "particles/particle_formula.kokkos.hpp"

#include <tuple>

#include "particles/particles.hpp"

namespace scree {

ParticleFormula::ParticleFormula(Formula& formula, const Particles& particles)
    : particles_(&particles), needs_no_particle_(formula.reads_state() && !formula.per_particle()) {
  if (particles.executor().is_device()) {
    formula.refresh_for_device();
    if (compile(formula)) return;
    formula.read_published();
  } else {
    formula.refresh();
  }
  if (compile(formula)) return;
  if (needs_no_particle_) std::ignore = formula.last_value();
  formula_ = &formula;
}

bool ParticleFormula::compile(const Formula& formula) {
  std::optional<std::vector<Formula::Term>> terms = formula.residue();
  if (!terms || !decltype(Compiled::program)::can_hold(*terms)) return false;
  terms_ = std::move(*terms);
  return true;
}

ParticleFormula::Compiled ParticleFormula::on(const Executor& exec) const {
  exec.require_host_unless(is_portable());
  const Compiled compiled{{exec, terms_}, formula_, particles_, exec.halt()};
  if (needs_no_particle_ && can_fail()) {
    once(exec, "check formula", KOKKOS_LAMBDA() { evaluate(compiled.program, compiled.halt); });
  }
  return compiled;
}

}  // namespace scree
