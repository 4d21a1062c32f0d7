#pragma once

#include "math/exact_sums.hpp"
#include "particles/totals.hpp"
#include "particles/totals.kokkos.hpp"

namespace scree {

/// With its region as that is in this step, for a kernel that may run later.
inline Selection at_present(const Selection& selection) {
  if (!selection.region) return selection;
  return {selection.group, selection.region->present()};
}

template <std::size_t count, class Terms>
struct AddEachTerm {
  Terms terms;

  KOKKOS_INLINE_FUNCTION void operator()(PartialSums<count> sums, const ParticleView& p,
                                         Index i) const {
    const std::array<double, count> own = terms(p, i);
    for (std::size_t k = 0; k < count; ++k) sums.add_to(k, own[k]);
  }
};

/// The exact sums of the numbers that `terms(particles, i)` gives.
template <std::size_t count, class Terms>
std::array<double, count> sums_over(const Particles& particles, const Selection& selection,
                                    const Terms& terms) {
  return reduce_particles<ExactSums<count>>(particles, selection, AddEachTerm<count, Terms>{terms})
      .values();
}

/// Such sums, for the later kernels of a step. A single device finishes them without a wait.
template <std::size_t count>
class StepSums {
 public:
  using Values = std::array<double, count>;

  template <class Terms>
  void take(const Particles& particles, const Selection& selection, const Terms& terms) {
    if (!can_publish_totals(particles, selection)) {
      values_.assign(1, sums_over<count>(particles, selection, terms));
      return;
    }
    particles.executor().submit([this, &particles, selection, terms](const Executor& task) {
      const AddSelected<AddEachTerm<count, Terms>> add{
          particles.view(task), selection.on(task), {terms}};
      const ExactSums<count>* sums = reduce_on_device(task, "sums", particles.size(), add, sums_);
      once(task, "round sums", Round{sums, values_.overwrite(task, 1)});
    });
  }

  /// Within a task.
  [[nodiscard]] const Values* on(const Executor& exec) const { return values_.read(exec); }

  struct Round {
    const ExactSums<count>* sums;
    Values* values;

    KOKKOS_INLINE_FUNCTION void operator()() const {
      for (std::size_t k = 0; k < count; ++k) (*values)[k] = sums->sums[k].value();
    }
  };

 private:
  Mirrored<ExactSums<count>> sums_{"exact sums of a step"};
  Mirrored<Values> values_{"sums of a step"};
};

}  // namespace scree
