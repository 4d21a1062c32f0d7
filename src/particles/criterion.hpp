#pragma once

#include <functional>
#include <vector>

#include "base/range.hpp"
#include "math/formula.hpp"

namespace scree {

class Particles;

using ParticleTest = std::function<bool(const Particles&, Index)>;

/// What a particle must satisfy to be chosen: all tests, and all formulas.
struct Criterion {
  std::vector<ParticleTest> tests;
  std::vector<Expression> formulas;

  /// Call on all ranks before each round of `holds_for`.
  void refresh();
  [[nodiscard]] bool holds_for(const Particles& particles, Index i) const;
};

}  // namespace scree
