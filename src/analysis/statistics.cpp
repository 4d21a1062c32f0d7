#include "analysis/statistics.hpp"

#include <cmath>

#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {

double Statistics::named(std::string_view kind) const {
  if (weight_.value() == 0) return 0;
  // A comparison would pass over a NaN.
  if (kind == "sum" || std::isnan(sum_.value())) return sum_.value();
  if (kind == "average") return sum_.value() / weight_.value();
  return kind == "minimum" ? range_.least : range_.greatest;
}

Statistics statistics_of(Formula& formula, const Particles& particles, const Selection& selection) {
  formula.refresh();
  return ranks::merged(
      reduce<Statistics>("statistics", particles.size(), [&](Statistics& total, Index i) {
        if (selection.holds(particles, i)) total.add(evaluate(formula, particles, i));
      }));
}

}  // namespace scree
