#include "particles/particle_finder.hpp"

#include "exec/reductions.kokkos.hpp"
#include "parallel/ranks.hpp"
#include "particles/particle_formula.kokkos.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// A value that one particle at most has.
struct Finding {
  bool found = false;
  double value = 0;

  constexpr void merge(const Finding& other) {
    if (other.found) *this = other;
  }
};

Finding search_device(const Particles& particles, ParticleId id, const ParticleFormula& formula) {
  Finding finding;
  particles.executor().run_now([&](const Executor& task) {
    const ParticleView p = particles.view(task);
    const ParticleFormula::Compiled own = formula.on(task);
    finding = reduce<Finding>(
        task, "find particle", p.size, KOKKOS_LAMBDA(Finding & result, Index i) {
          if (p.id[i] == id && p.in(i, all_particles)) result = {true, evaluate(own, p, i)};
        });
  });
  return finding;
}

}  // namespace

std::optional<double> ParticleFinder::value(Formula& formula, const Particles& particles) {
  const ParticleFormula compiled(formula, particles);
  Finding finding;
  if (particles.executor().is_device() && compiled.is_portable()) {
    finding = search_device(particles, id_, compiled);
  } else if (const std::optional<Index> index = in(particles)) {
    finding = {true, evaluate(formula, particles, *index)};
  }
  finding = ranks::merged(finding);
  return finding.found ? std::optional(finding.value) : std::nullopt;
}

std::optional<Index> ParticleFinder::in(const Particles& particles) {
  const auto is_at = [&](Index i) {
    return particles.id[i] == id_ && particles.in(i, all_particles);
  };
  if (last_ < particles.size() && is_at(last_)) return last_;
  if (std::exchange(searched_, particles.revision()) == particles.revision()) return std::nullopt;
  for (last_ = 0; last_ < particles.size(); ++last_) {
    if (is_at(last_)) return last_;
  }
  return std::nullopt;
}

}  // namespace scree
