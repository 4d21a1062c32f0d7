#include "particles/particle_formula.hpp"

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
    formula_ = &formula;
  }
}

}  // namespace scree
