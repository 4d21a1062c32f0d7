#pragma once

#include "exec/program.kokkos.hpp"
#include "particles/attributes.hpp"
#include "particles/particle_formula.hpp"

namespace scree {

KOKKOS_INLINE_FUNCTION double evaluate(const ParticleFormula::Compiled& compiled,
                                       const ParticleView& particles, Index i) {
#ifndef SCREE_ON_GPU
  if (compiled.formula != nullptr) return evaluate(*compiled.formula, *compiled.particles, i);
#endif
  return evaluate(
      compiled.program, compiled.halt,
      [&](int number) { return numbered_attribute(particles, i, number); }, i);
}

}  // namespace scree
