#pragma once

#include "exec/reductions.kokkos.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"
#include "particles/selection.hpp"

namespace scree {

template <class Add>
struct AddSelected {
  ParticleView particles;
  Selection::View selection;
  Add add;

  template <class Total>
  KOKKOS_INLINE_FUNCTION void operator()(Total& total, Index i) const {
    if (selection.holds(particles, i)) add(total, particles, i);
  }
};

/// Folds the selected particles of all ranks into a total, with `add(total, particles, i)`.
template <class Total, class Add>
Total reduce_particles(const Executor& exec, const Particles& particles, const Selection& selection,
                       const Add& add) {
  exec.wait();
  return ranks::merged(
      reduce<Total>(exec, "total", particles.size(),
                    AddSelected<Add>{particles.view(exec), selection.on(exec), add}));
}

/// The same, where the particles are if the selection allows that.
template <class Total, class Add>
Total reduce_particles(const Particles& particles, const Selection& selection, const Add& add) {
  return reduce_particles<Total>(particles.executor().host_unless(selection.is_portable()),
                                 particles, selection, add);
}

template <class Term>
struct AddTerm {
  Term term;

  KOKKOS_INLINE_FUNCTION void operator()(PartialSums<1> sum, const ParticleView& p, Index i) const {
    sum.add_to(0, term(p, i));
  }
};

/// The exact sum of `term(particles, i)`.
template <class Term>
double sum_over(const Particles& particles, const Selection& selection, const Term& term) {
  return reduce_particles<ExactSums<1>>(particles, selection, AddTerm<Term>{term}).values()[0];
}

}  // namespace scree
