#pragma once

#include <cstdint>
#include <string_view>

#include "math/exact_sum.hpp"
#include "particles/totals.hpp"

namespace scree {

/// Of weighted values, whatever their order. All are zero if there are none.
class Statistics {
 public:
  enum class Kind : std::uint8_t { sum, average, minimum, maximum };

  SCREE_PORTABLE void add(double value, double weight = 1) {
    sum_.add(weight * value);
    weight_.add(weight);
    range_.merge({value, value});
  }

  constexpr void merge(const Statistics& other) {
    sum_.merge(other.sum_);
    weight_.merge(other.weight_);
    range_.merge(other.range_);
  }

  [[nodiscard]] double value(Kind kind) const;

 private:
  ExactSum sum_;
  ExactSum weight_;
  Interval range_;
};

/// Over the particles of all ranks.
Statistics statistics_of(Formula& formula, const Particles& particles, const Selection& selection);

}  // namespace scree
