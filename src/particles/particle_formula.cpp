#include "particles/particle_formula.hpp"

namespace scree {

ParticleFormula::ParticleFormula(Formula& formula, const Particles& particles)
    : particles_(&particles) {
  formula.refresh();
  std::optional<std::vector<Formula::Term>> terms = formula.residue();
  if (terms && decltype(Compiled::program)::can_hold(*terms)) {
    terms_ = std::move(*terms);
  } else {
    formula_ = &formula;
  }
}

}  // namespace scree
