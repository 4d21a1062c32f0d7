#include <gtest/gtest.h>

#include "math/pack.hpp"
#include "math/pose.hpp"

namespace scree {
namespace {

constexpr double ulp = 0x1p-52;

TEST(Elementary, FunctionsMatchTheLibraryAndEachLaneMatchesADouble) {
  for (int k = -7000; k <= 6900; ++k) {
    const double x = k % 2 == 0 ? 0.09731 * k : 1e-4 * k;
    EXPECT_NEAR(exponential(x), std::exp(x), 2 * ulp * std::exp(x)) << x;
    EXPECT_EQ(exponential(Pack(x)).get(lanes - 1), exponential(x));
    const double y = std::exp(x);
    EXPECT_NEAR(logarithm(y), std::log(y), 2 * ulp * std::abs(std::log(y))) << y;
    EXPECT_EQ(logarithm(Pack(y)).get(lanes - 1), logarithm(y));
  }
  EXPECT_LT(power(0.0, 1.5), 1e-300);
}

TEST(Elementary, ASmallTurnIsExact) {
  for (int k = -50; k <= 50; ++k) {
    const Rotation turn = Rotation::about({0, 0, 1}, 1e-3 * k);
    EXPECT_NEAR(turn.w, std::cos(5e-4 * k), ulp);
    EXPECT_NEAR(turn.v.z, std::sin(5e-4 * k), ulp * std::abs(5e-4 * k));
  }
}

TEST(Packs, GoToAndFromRecordsLaneByLane) {
  std::array<Record, lanes> records{};
  for (int k = 0; k < lanes; ++k) records[k] = {{k + 0.25, k + 0.5, k + 0.75}, k + 1.0};
  const RecordPack reversed = gather([&](int lane) { return &records[lanes - 1 - lane]; });
  std::array<Record, lanes> copies{};
  scatter(reversed, [&](int lane) { return &copies[lane]; });
  const RecordPack apart =
      gather_apart([&](int lane) { return &records[lane]; }, [&](int) { return records.data(); });
  // All but the first lane add to the same two records.
  std::array<std::array<Record, 2>, 2> sums{};
  add_to_each(reversed.vector, apart.vector,
              [&](int lane) { return sums[std::min(lane, 1)].data(); });

  Vec3 rest{};
  for (int k = 0; k < lanes; ++k) {
    EXPECT_EQ(copies[k].vector, records[lanes - 1 - k].vector);
    EXPECT_EQ(copies[k].scalar, lanes - k);
    EXPECT_EQ(apart.vector.y.get(k), k);
    EXPECT_EQ(apart.scalar.get(k), k + 2);
    if (k > 0) rest += copies[k].vector;
  }
  EXPECT_EQ(sums[0][0].vector, records.back().vector);
  EXPECT_EQ(sums[1][0].vector, rest);
  EXPECT_EQ(sums[1][1].vector.z, lanes * (lanes - 1) / 2);
  EXPECT_EQ(sums[1][0].scalar, 0);
}

}  // namespace
}  // namespace scree
