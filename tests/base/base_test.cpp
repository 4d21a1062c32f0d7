#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "math/exact_sum.hpp"
#include "math/random.hpp"

namespace scree {
namespace {

TEST(Text, ReadsNumbersAsPeopleWriteThem) {
  EXPECT_EQ(parse_real("+5.e6"), 5e6);
  EXPECT_EQ(parse_real("-.5"), -0.5);
  EXPECT_EQ(parse_real("1D-3"), 1e-3);
  EXPECT_EQ(parse_integer("1e3"), 1000);
  EXPECT_EQ(parse_integer("9007199254740993"), 9007199254740993);
}

TEST(Text, RefusesWhatIsOnlyPartlyANumber) {
  for (const char* text : {"", "1,5", "1e", "nan", "inf", "1e999", "+-1", "0x10", "1 "}) {
    EXPECT_EQ(parse_real(text), std::nullopt) << text;
  }
  EXPECT_EQ(parse_integer("2.5"), std::nullopt);
}

TEST(Text, SuggestsOnlyCloseWords) {
  EXPECT_EQ(suggestion("timestpe", {"thermo", "timestep"}), "; did you mean 'timestep'?");
  EXPECT_EQ(suggestion("lattice", {"thermo", "timestep"}), "");
}

TEST(Text, BecomesPlainHoweverItWasSaved) {
  EXPECT_EQ(plain_text("\xEF\xBB\xBFrun\xC2\xA0x\r\ny\rz"), "run x\ny\nz");
  EXPECT_EQ(plain_text(std::string("\xFF\xFEr\0\xE9\0", 6)), "r\xC3\xA9");
  EXPECT_EQ(plain_text(std::string("\xFE\xFF\0r", 4)), "r");
}

TEST(OutputFile, ReportsAFullDisk) {
  OutputFile file("/dev/full");
  file.write("text");
  EXPECT_THROW(file.flush(), Error);
}

TEST(Random, DependsOnItsKeyAlone) {
  const auto first = [](std::int64_t seed, std::int64_t item) {
    return Random(seed, Random::Use::position, 3, item).uniform();
  };
  EXPECT_EQ(first(1, 2), first(1, 2));
  EXPECT_NE(first(1, 2), first(1, 3));
  EXPECT_NE(first(1, 2), first(2, 2));
}

TEST(Random, HasTheRightMoments) {
  Random random(1, Random::Use::count, 0);
  constexpr int draws = 100'000;
  double rounded = 0;
  double squares = 0;
  for (int k = 0; k < draws; ++k) {
    rounded += static_cast<double>(random.round(2.3));
    squares += std::pow(random.gaussian(), 2);
  }
  EXPECT_NEAR(rounded / draws, 2.3, 0.006);
  EXPECT_NEAR(squares / draws, 1, 0.02);
}

TEST(ExactSum, LosesNothingToCancellation) {
  ExactSum sum;
  for (const double term : {1e300, -0.1, 5e-324, -1e300, -5e-324}) sum.add(term);
  EXPECT_EQ(sum.value(), -0.1);
  sum.add(std::nan(""));
  EXPECT_TRUE(std::isnan(sum.value()));
}

TEST(ExactSum, DoesNotDependOnOrderOrGrouping) {
  Random random(2, Random::Use::count, 0);
  std::vector<double> terms(1000);
  std::ranges::generate(terms, [&] { return random.gaussian() * std::exp(20 * random.uniform()); });
  ExactSum in_order;
  long double wide = 0;
  for (const double term : terms) {
    in_order.add(term);
    wide += term;
  }
  std::ranges::sort(terms);
  std::array<ExactSum, 2> halves;
  for (std::size_t k = 0; k < terms.size(); ++k) halves[k % 2].add(terms[k]);
  halves[0].merge(halves[1]);
  EXPECT_EQ(halves[0].value(), in_order.value());
  EXPECT_DOUBLE_EQ(in_order.value(), static_cast<double>(wide));
}

}  // namespace
}  // namespace scree
