#pragma once

#include <vector>

#include "interactions/friction_state.hpp"
#include "math/exact_sum.hpp"

namespace scree {

/// How many contacts stick and slide.
struct FrictionCensus {
  std::int64_t contacts = 0;
  std::int64_t sliding = 0;
  ExactSum mobilised;

  SCREE_PORTABLE void add(FrictionState state) {
    if (state.code == FrictionState::apart) return;
    ++contacts;
    sliding += state.slides() ? 1 : 0;
    mobilised.add(state.mobilised());
  }

  constexpr void merge(const FrictionCensus& other) {
    contacts += other.contacts;
    sliding += other.sliding;
    mobilised.merge(other.mobilised);
  }

  static std::vector<std::string> names() { return {"contacts", "stuck", "sliding", "mobilised"}; }

  /// As `names` has them; the last is a mean.
  [[nodiscard]] std::vector<double> values() const {
    const auto all = static_cast<double>(contacts);
    const auto slide = static_cast<double>(sliding);
    return {all, all - slide, slide, contacts > 0 ? mobilised.value() / all : 0};
  }
};

class Engine;

/// Of all ranks, at any time.
FrictionCensus friction_census(const Engine& simulation, bool pairs, bool walls);

}  // namespace scree
