#include "particles/particle_formula.hpp"

#include <tuple>

#include "particles/particles.hpp"

namespace scree {

ParticleFormula::ParticleFormula(Formula& formula, const Particles& particles)
    : particles_(&particles) {
  // A device's kernels read the walls' positions themselves, so the host need not wait for them.
  const bool is_on_device = particles.executor().is_device();
  formula.refresh(is_on_device ? Formula::Inputs::unpublished : Formula::Inputs::all);
  std::optional<std::vector<Formula::Term>> terms = formula.residue();
  if (terms && decltype(Compiled::program)::can_hold(*terms)) {
    terms_ = std::move(*terms);
  } else {
    if (is_on_device) formula.refresh(Formula::Inputs::published);
    // What it lacks of the state is an error even without particles, as in a check.
    if (formula.reads_state() && !formula.per_particle()) std::ignore = formula.last_value();
    formula_ = &formula;
  }
}

}  // namespace scree
