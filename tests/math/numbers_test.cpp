#include <gtest/gtest.h>

#include "math/lanes.hpp"
#include "math/pose.hpp"

namespace scree {
namespace {

constexpr double ulp = 0x1p-52;

TEST(Elementary, FunctionsMatchTheLibraryAndEachLaneMatchesADouble) {
  for (int k = -7000; k <= 6900; ++k) {
    const double x = k % 2 == 0 ? 0.09731 * k : 1e-4 * k;
    EXPECT_NEAR(exponential(x), std::exp(x), 2 * ulp * std::exp(x)) << x;
    EXPECT_EQ(exponential(Pack(x)).get(lanes_of<Pack> - 1), exponential(x));
    const double y = std::exp(x);
    EXPECT_NEAR(logarithm(y), std::log(y), 2 * ulp * std::abs(std::log(y))) << y;
    EXPECT_EQ(logarithm(Pack(y)).get(lanes_of<Pack> - 1), logarithm(y));
  }
  EXPECT_LT(power(0.0, 1.5), 1e-300);
}

TEST(Elementary, ASmallTurnIsExact) {
  for (int k = -40; k <= 40; ++k) {
    const Rotation turn = Rotation::step_about({0, 0, 1}, 1e-3 * k);
    EXPECT_NEAR(turn.w, std::cos(5e-4 * k), ulp);
    EXPECT_NEAR(turn.v.z, std::sin(5e-4 * k), ulp * std::abs(5e-4 * k));
  }
}

TEST(Elementary, AKernelTurnsByAnyAngle) {
  for (int k = -3000; k <= 3000; ++k) {
    const Rotation turn = Rotation::step_about({0, 0, 1}, 0.0137 * k);
    EXPECT_NEAR(turn.w, std::cos(0.0137 * k / 2), 2e-14);
    EXPECT_NEAR(turn.v.z, std::sin(0.0137 * k / 2), 2e-14);
  }
  EXPECT_TRUE(std::isnan(Rotation::step_about({0, 0, 1}, HUGE_VAL).w));
}

TEST(Elementary, ARotationGivesItsAngleBack) {
  for (const double angle : {0.0, 1e-12, -1e-3, 0.3, -1.0, 2.0, 3.1415}) {
    const Rotation turn = Rotation::about({0, 1, 0}, angle);
    EXPECT_NEAR(turn.rotation_vector().y, angle, 4 * ulp * std::abs(angle));
    // The opposite quaternion is the same rotation.
    EXPECT_EQ((Rotation{-turn.w, -turn.v}.rotation_vector()), turn.rotation_vector());
  }
}

template <class P>
void expect_lanes_to_match_records() {
  constexpr int lanes = lanes_of<P>;
  std::array<Record, lanes> records{};
  for (int k = 0; k < lanes; ++k) records[k] = {{k + 0.25, k + 0.5, k + 0.75}, k + 1.0};
  const RecordOf<P> reversed = gather<P>([&](int lane) { return &records[lanes - 1 - lane]; });
  std::array<Record, lanes> copies{};
  scatter(reversed, [&](int lane) { return &copies[lane]; });
  for (int k = 0; k < lanes; ++k) {
    EXPECT_EQ(lane_of(reversed.vector, k), records[lanes - 1 - k].vector);
    EXPECT_EQ(copies[k].vector, records[lanes - 1 - k].vector);
    EXPECT_EQ(copies[k].scalar, lanes - k);
  }
}

TEST(Packs, GoToAndFromRecordsLaneByLane) {
  expect_lanes_to_match_records<Pack>();
  expect_lanes_to_match_records<SinglePack>();
}

TEST(Packs, TakeTheDifferenceOfVectorsAndTheSumOfScalars) {
  std::array<Record, lanes_of<Pack>> records{};
  for (int k = 0; k < lanes_of<Pack>; ++k) records[k] = {{0.25, k + 0.5, 0.75}, k + 1.0};
  const RecordOf<Pack> apart =
      gather_apart([&](int lane) { return &records[lane]; }, [&](int) { return records.data(); });
  for (int k = 0; k < lanes_of<Pack>; ++k) {
    EXPECT_EQ(lane_of(apart.vector, k), (Vec3{0, k * 1.0, 0}));
    EXPECT_EQ(apart.scalar.get(k), k + 2);
  }
}

TEST(SinglePrecision, ElementaryFunctionsAreAccurateAndTheSameInPacks) {
  for (int k = -60; k <= 60; ++k) {
    const float x = 0.37F * static_cast<float>(k);
    const float y = std::exp(x);
    EXPECT_NEAR(widened(exponential(Single(x))) / std::exp(double{x}), 1, 4e-7);
    EXPECT_NEAR(widened(logarithm(Single(y))), std::log(double{y}), 4e-7 * (1 + std::abs(x)));
    EXPECT_EQ(lane_of(exponential(SinglePack(x)), 1), widened(exponential(Single(x))));
    EXPECT_EQ(lane_of(logarithm(SinglePack(y)), 1), widened(logarithm(Single(y))));
  }
}

}  // namespace
}  // namespace scree
