#include "parallel/global_order.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>

namespace scree {
namespace {

using Key = GlobalOrder::Key;

/// The lowest key of each stretch but the first. They are found by halving, all at once, first in
/// the keys' first number and then in their second, so no rank has to see another's keys.
std::vector<Key> find_splitters(const std::vector<Key>& keys) {
  const std::int64_t total = ranks::sum(std::ssize(keys));
  const std::int64_t tolerance = total / ranks::count() / 8;
  constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
  std::vector<Key> splitters(ranks::count() - 1, Key{lowest, lowest});
  std::vector<std::int64_t> below(splitters.size());
  const auto shortfall = [&](std::size_t k, std::int64_t rows_below) {
    return ranks::start_of_part(total, static_cast<int>(k) + 1) - rows_below;
  };
  for (unsigned bit = 0, settled = 0; bit < 128 && settled < splitters.size(); ++bit) {
    std::vector<Key> trials = splitters;
    std::vector<std::int64_t> below_trial;
    for (Key& trial : trials) {
      trial[bit / 64] ^= std::bit_cast<std::int64_t>(std::uint64_t{1} << (63 - bit % 64));
      below_trial.push_back(std::ranges::lower_bound(keys, trial) - keys.begin());
    }
    ranks::add_up_each(std::span(below_trial));
    settled = 0;
    for (std::size_t k = 0; k < splitters.size(); ++k) {
      if (shortfall(k, below_trial[k]) >= 0) {
        splitters[k] = trials[k];
        below[k] = below_trial[k];
      }
      if (shortfall(k, below[k]) <= tolerance) ++settled;
    }
  }
  return splitters;
}

}  // namespace

GlobalOrder::GlobalOrder(const std::vector<Key>& keys) : starts_{0}, rows_{0, std::ssize(keys)} {
  if (ranks::count() == 1) return;
  for (const Key& splitter : find_splitters(keys)) {
    starts_.push_back(std::ranges::lower_bound(keys, splitter) - keys.begin());
  }
  starts_.push_back(keys.size());
  const std::vector<Key> received = send(keys, 1);
  order_.resize(received.size());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {}, [&](std::size_t row) { return received[row]; });
  rows_ = ranks::tally(std::ssize(received));
}

std::int64_t ordinal(double value) {
  // Adding zero makes -0 the same as 0.
  const auto bits = std::bit_cast<std::int64_t>(value + 0.0);
  return bits < 0 ? bits ^ std::numeric_limits<std::int64_t>::max() : bits;
}

}  // namespace scree
