#include <algorithm>

#include "base/text.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

std::vector<std::string> reference_decks() {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(in_project("tests/data/liggghts"))) {
    if (file.path().extension() == ".in") names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

/// Dumps have six digits.
bool agree(std::string_view actual, std::string_view expected) {
  const std::optional<double> one = parse_real(actual);
  const std::optional<double> other = parse_real(expected);
  if (!one || !other) return actual == expected;
  return std::abs(*one - *other) <= (expected.size() > 12 ? 1e-8 : 1e-5) * std::abs(*other) + 1e-13;
}

/// A deck, and the number of ranks.
class Liggghts : public Sandbox,
                 public testing::WithParamInterface<std::tuple<std::string, int>> {};

TEST_P(Liggghts, WritesTheSameResults) {
  const auto& [deck, ranks] = GetParam();
  copy_in("tests/data/liggghts");
  const Outcome outcome = scree(deck + ".in", {.ranks = ranks});
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  const std::string ours = read("results.txt");
  const std::string theirs = read(deck + ".txt");
  const std::vector<std::string_view> actual = split_words(ours);
  const std::vector<std::string_view> expected = split_words(theirs);
  ASSERT_EQ(actual.size(), expected.size()) << ours;
  ASSERT_FALSE(expected.empty());
  for (std::size_t k = 0; k < expected.size(); ++k) {
    EXPECT_TRUE(agree(actual[k], expected[k]))
        << actual[k] << " is not " << expected[k] << " in line "
        << 1 + std::count(std::string_view(theirs).begin(), expected[k].begin(), '\n');
  }
}

INSTANTIATE_TEST_SUITE_P(
    Decks, Liggghts, testing::Combine(testing::ValuesIn(reference_decks()), testing::Values(1, 3)),
    [](const auto& test) {
      return std::get<0>(test.param) + '_' + std::to_string(std::get<1>(test.param));
    });

}  // namespace
}  // namespace scree
