#include "neighbours/skin.hpp"

#include <gtest/gtest.h>

namespace scree {
namespace {

/// The skin that a bed of unit spheres comes to, if they close by `pace` in each step.
double settled_skin(double suggested, double pace) {
  Skin skin;
  skin.choose({}, suggested, 1);
  for (int rebuild = 0; rebuild < 20; ++rebuild) {
    for (int steps = 1; steps < 10'000 && !skin.expires(pace * steps);) ++steps;
    const auto idle = static_cast<std::int64_t>(5e5 * skin.width());
    skin.choose({.particles = 100'000, .pairs = 250'000 + idle, .touching_pairs = 250'000},
                suggested, 1);
  }
  return skin.width();
}

TEST(Skin, ForgetsTheSuggestion) {
  const double skin = settled_skin(0.05, 0.002);
  EXPECT_NEAR(settled_skin(5, 0.002), skin, 0.02 * skin);
}

TEST(Skin, GrowsWithTheRootOfThePace) {
  EXPECT_NEAR(settled_skin(0.5, 0.004) / settled_skin(0.5, 0.001), 2, 0.2);
}

TEST(Skin, ThinsInABedAtRestAndNeverExceedsARadius) {
  EXPECT_LT(settled_skin(0.5, 1e-9), 0.05);
  EXPECT_EQ(settled_skin(0.5, 10), 1);
}

TEST(Skin, OnAGpuASmallSystemKeepsItsListsLonger) {
  const auto lifetime = [](std::int64_t particles, std::int64_t gpus) {
    Skin skin;
    skin.choose({.particles = particles, .gpus = gpus}, 0.5, 1);
    int steps = 1;
    while (!skin.expires(1e-4 * steps)) ++steps;
    return steps;
  };
  EXPECT_EQ(lifetime(1000, 0), 100);
  EXPECT_NEAR(lifetime(1000, 1), 0.5 / 1e-4, 1);
  EXPECT_LT(lifetime(10'000'000, 1), 110);
}

}  // namespace
}  // namespace scree
