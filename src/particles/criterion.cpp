#include "particles/criterion.hpp"

#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {

void Criterion::refresh() {
  for (Expression& formula : formulas) {
    formula.compile();
    formula->refresh();
  }
}

bool Criterion::holds_for(const Particles& particles, Index i) const {
  return particles.in(i, all_particles) &&
         std::ranges::all_of(tests, [&](const auto& test) { return test(particles, i); }) &&
         std::ranges::all_of(formulas,
                             [&](const Expression& f) { return evaluate(*f, particles, i) != 0; });
}

}  // namespace scree
