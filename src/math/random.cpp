#include "math/random.hpp"

#include <algorithm>
#include <cmath>

#include <Random123/philox.h>

#include "math/rounding.hpp"

namespace scree {

Random::Random(std::int64_t seed, Use use, std::int64_t event, std::int64_t item,
               std::int64_t attempt)
    : key_{static_cast<std::uint64_t>(seed), static_cast<std::uint64_t>(use)},
      counter_{static_cast<std::uint64_t>(event), static_cast<std::uint64_t>(item),
               static_cast<std::uint64_t>(attempt), 0} {}

double Random::uniform() {
  if (left_ == 0) {
    const auto block = r123::Philox4x64()({{counter_[0], counter_[1], counter_[2], counter_[3]++}},
                                          {{key_[0], key_[1]}});
    std::ranges::copy(block.v, drawn_.begin());
    left_ = static_cast<int>(drawn_.size());
  }
  return (static_cast<double>(drawn_[--left_] >> 12U) + 0.5) * 0x1p-52;
}

double Random::gaussian() {
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * pi * uniform());
}

std::int64_t Random::round(double value) { return floor_within(value + uniform()); }

}  // namespace scree
