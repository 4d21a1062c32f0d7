// libFuzzer's way into a `Feeder`. The environment variable SCREE_FUZZ names the reader.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <span>

#include "base/text.hpp"
#include "fuzz/targets.hpp"
#include "parallel/runtime.hpp"

namespace {

/// Changed bytes seldom give another number, let alone one at the end of its range.
std::string with_an_extreme_number(std::string text, std::minstd_rand& random) {
  constexpr std::array extremes{"0",
                                "-1",
                                "1",
                                "2",
                                "1e-300",
                                "1e-20",
                                "1e-9",
                                "70",
                                "1e5",
                                "2147483648",
                                "4e18",
                                "9223372036854775807",
                                "-9223372036854775808",
                                "1e30",
                                "1e160",
                                "1e308",
                                "-1e308"};
  std::vector<std::string_view> numbers = scree::split_words(text);
  std::erase_if(numbers, [](std::string_view word) { return !scree::parse_real(word); });
  if (numbers.empty()) return text;
  const std::string_view number = numbers[random() % numbers.size()];
  return text.replace(number.data() - text.data(), number.size(),
                      extremes[random() % extremes.size()]);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer fixes these names
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                    unsigned seed) {
  std::minstd_rand random(seed);
  const std::string before(data, data + size);
  const std::string text = with_an_extreme_number(before, random);
  if (random() % 3 == 0 || text == before || text.size() > most) {
    return LLVMFuzzerMutate(data, size, most);
  }
  std::ranges::copy(text, data);
  return text.size();
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const scree::Runtime runtime;
  static const char* const reader = std::getenv("SCREE_FUZZ");
  static scree::Feeder feeder(reader != nullptr ? reader : "script");
  feeder.feed({reinterpret_cast<const char*>(data), size});
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
