#include "particles/particle_formula.kokkos.hpp"

#include <tuple>

#include "particles/particles.hpp"

namespace scree {

ParticleFormula::ParticleFormula(Formula& formula, const Particles& particles)
    : particles_(&particles), reads_only_state_(formula.reads_state() && !formula.per_particle()) {
  if (particles.executor().is_device()) {
    formula.refresh_for_device();
    if (compile(formula)) return;
    formula.read_on_host();
  } else {
    formula.refresh();
  }
  if (compile(formula)) return;
  if (reads_only_state_) std::ignore = formula.last_value();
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
  if (reads_only_state_ && can_fail()) {
    once(exec, "check formula", KOKKOS_LAMBDA() { evaluate(compiled.program, compiled.halt); });
  }
  return compiled;
}

}  // namespace scree
