#pragma once

#include <cmath>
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

  [[nodiscard]] SCREE_PORTABLE double value(Kind kind) const {
    const double weight = weight_.value();
    if (weight == 0) return 0;
    const double sum = sum_.value();
    // A comparison would pass over a NaN.
    if (kind == Kind::sum || std::isnan(sum)) return sum;
    if (kind == Kind::average) return sum / weight;
    return kind == Kind::minimum ? range_.least : range_.greatest;
  }

 private:
  ExactSum sum_;
  ExactSum weight_;
  Interval range_;
};

/// Over the particles of all ranks.
Statistics statistics_of(Formula& formula, const Particles& particles, const Selection& selection);
/// See `Formula::Publisher`.
Formula::Address publish_statistic(Formula& formula, const Particles& particles,
                                   const Selection& selection, Statistics::Kind kind);

}  // namespace scree
