#include "interactions/exact_loads.hpp"

#include <algorithm>

#include "math/random.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

class ExactLoads : public Sandbox {
 protected:
  /// A steel sphere that spins on another, at an overlap that is a share of their radius.
  void place_pair(double radius, double overlap, double modulus_of_type_2 = 2e11) {
    start();
    add_sphere({0, 0, radius * (1 - overlap / 2)}, radius, {}, {1, 0, 0});
    add_sphere({0, 0, -radius * (1 - overlap / 2)}, radius);
    run(fmt::format(R"(fix young all property/global youngsModulus peratomtype 2e11 {}
                       fix rolling all property/global coefficientRollingFriction peratomtypepair &
                           2 1e-3 1e-3 1e-3 1e-3
                       pair_style gran model hertz rolling_friction cdt
                       neighbor {} bin
                       run 0)",
                    modulus_of_type_2, radius));
  }
};

TEST_F(ExactLoads, KeepAMillionthOfTheLoadAtAnySizeAndOverlap) {
  for (const double radius : {1e-8, 2e-7, 1e-3, 0.4}) {
    for (int halvings = 0; halvings < 44; ++halvings) {
      const double share = 1.5 * std::ldexp(1, -halvings);
      place_pair(radius, share);
      const double overlap = 2 * radius - (value("z[1]") - value("z[2]"));
      const double force =
          4.0 / 3 * 2e11 / (2 * 0.91) * std::sqrt(radius / 2) * std::pow(overlap, 1.5);
      EXPECT_NEAR(value("fz[1]"), force, 1e-7 * force) << radius << ' ' << share;
      EXPECT_NEAR(value("tqx[2]"), 1e-3 * radius / 2 * force, 1e-7 * radius * force)
          << radius << ' ' << share;
    }
  }
}

TEST_F(ExactLoads, DoNotDependOnATypeThatNoParticleHas) {
  std::vector<Vec3> loads;
  for (const double modulus : {1e3, 2e11, 1e30}) {
    place_pair(1e-3, 1e-4, modulus);
    loads.push_back({value("fz[1]"), value("tqx[1]"), 0});
  }
  EXPECT_THAT(loads, testing::Each(loads[0]));
}

TEST(OutlierLoads, AddUpToTheSameBitsInAnyOrder) {
  Random random(5, Random::Use::position, 0);
  std::vector<OutlierLoad> outliers(1000);
  Vec3 plain_sum{};
  for (OutlierLoad& outlier : outliers) {
    outlier.force = std::exp(random.uniform(-30, 0)) * random.uniform({-1, 0, -1}, {1, 1, 0});
    outlier.torque = 1e-20 * outlier.force;
    plain_sum += outlier.force;
  }
  const auto sum_in_order_of = [&](int axis) {
    std::ranges::sort(outliers, {}, [&](const OutlierLoad& o) { return o.force[axis]; });
    for (Index k = 0; k < 1000; ++k) outliers[k].earlier = k;
    ForceTorque load{};
    add_outliers(outliers, 1000, load);
    return std::array{load.force.vector, load.torque.vector};
  };
  const std::array<Vec3, 2> first = sum_in_order_of(0);
  EXPECT_EQ(sum_in_order_of(1), first);
  EXPECT_EQ(sum_in_order_of(2), first);
  EXPECT_TRUE(near(first[0], plain_sum, 1e-10));
  EXPECT_TRUE(near(first[1], 1e-20 * plain_sum, 1e-30));
}

}  // namespace
}  // namespace scree
