// Prints the nanoseconds that this core needs for the square roots and divisions of one Hertz
// contact with history, four of each, when nothing else is in their way.
#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>

#include "math/pack.hpp"

int main(int argc, char** /*argv*/) {
  using Clock = std::chrono::steady_clock;
  constexpr int rounds = 200'000;
  // Enough independent chains to keep the divider busy. They start from a number that the compiler
  // cannot know.
  std::array<scree::Pack, 8> chains;
  for (std::size_t k = 0; k < chains.size(); ++k) chains[k] = 0.37 * argc + static_cast<double>(k);
  std::chrono::duration<double, std::nano> best = std::chrono::hours(1);
  for (int attempt = 0; attempt < 20; ++attempt) {
    const Clock::time_point start = Clock::now();
    for (int round = 0; round < rounds; ++round) {
      for (scree::Pack& value : chains) value = 1.7 / sqrt(value);
    }
    best = std::min<decltype(best)>(best, Clock::now() - start);
  }
  std::cout << 4 * best.count() / (rounds * chains.size() * scree::Pack::size) << '\n';
  return std::ranges::all_of(chains, [](const scree::Pack& value) { return value.get(0) > 0; }) ? 0
                                                                                                : 1;
}
