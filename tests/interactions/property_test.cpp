#include <gtest/gtest.h>

#include "base/error.hpp"
#include "math/random.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

/// What must hold whatever the seed picks: laws, materials, sizes, angles and spins.
class Always : public Sandbox, public testing::WithParamInterface<int> {
 protected:
  Always() {
    start();
    const auto one_of = [&](std::initializer_list<const char*> words) {
      return words
          .begin()[static_cast<std::size_t>(random.uniform(0, static_cast<double>(words.size())))];
    };
    const char* normal = one_of({"hertz", "hooke"});
    const char* tangential = one_of({"history", "incremental_history", "no_history", "stick_slip"});
    laws = fmt::format("model {} tangential {} rolling_friction {}", normal, tangential,
                       one_of({"off", "cdt", "epsd2"}));
    const double restitution = random.uniform(0.1, 0.9);
    const double friction = random.uniform(0.05, 1);
    physics = fmt::format(R"(fix young all property/global youngsModulus peratomtype 1e7 1e7
fix poisson all property/global poissonsRatio peratomtype 0.3 0.3
fix bounce all property/global coefficientRestitution peratomtypepair 2 {0} {0} {0} {0}
fix friction all property/global coefficientFriction peratomtypepair 2 {1} {1} {1} {1}
fix rolling all property/global coefficientRollingFriction peratomtypepair 2 0.02 0.02 0.02 0.02
fix static all property/global coefficientStaticFriction peratomtypepair 2 {2} {2} {2} {2}
fix speed all property/global characteristicVelocity scalar 1
pair_style gran {3}
fix move all nve/sphere
)",
                          restitution, friction, 1.3 * friction, laws);
    run(physics);
  }

  Vec3 within(double half_width) { return half_width * random.uniform({-1, -1, -1}, {1, 1, 1}); }

  void add(const Vec3& centre, double radius, const Vec3& velocity) {
    add_sphere(centre, radius, velocity, within(random.uniform(0, 1) / radius));
    radii.push_back(radius);
  }

  void add_collapsing_cloud() {
    for (int k = 0; k < 64; ++k) {
      const Vec3 centre = 0.025 * Vec3{k % 4 - 1.5, (k >> 2) % 4 - 1.5, (k >> 4) - 1.5};
      const double radius = random.uniform(0.005, 0.012);
      add(centre, radius, within(0.3) - 20.0 * centre);
    }
  }

  double energy_of(int id) {
    const double radius = radii[id - 1];
    return test_mass(radius) / 2 *
           (norm_squared(vector("v", id)) +
            0.4 * radius * radius * norm_squared(vector("omega", id)));
  }

  /// Linear and angular.
  std::array<Vec3, 2> momenta() {
    std::array<Vec3, 2> sums{};
    for (int id = 1; id <= std::ssize(radii); ++id) {
      const double radius = radii[id - 1];
      sums[0] += test_mass(radius) * vector("v", id);
      sums[1] += test_mass(radius) * (cross(vector("", id), vector("v", id)) +
                                      0.4 * radius * radius * vector("omega", id));
    }
    return sums;
  }

  Random random{GetParam(), Random::Use::position, 0};
  std::string laws;
  std::string physics;
  std::vector<double> radii;
};

TEST_P(Always, MomentumAndAngularMomentumAreConserved) {
  add_collapsing_cloud();
  const std::array<Vec3, 2> before = momenta();
  const double energy = value("ke");
  run("run 3000");
  ASSERT_LT(value("ke"), 0.95 * energy) << "they should have met";
  EXPECT_TRUE(near(momenta()[0], before[0], 1e-13)) << laws;
  EXPECT_TRUE(near(momenta()[1], before[1], 1e-12)) << laws;
}

TEST_P(Always, ADampedCollisionNeverGainsEnergyAtAnyAngle) {
  // For each angle from head-on to grazing, a pair and a sphere over the floor.
  constexpr int angles = 45;
  for (int k = 0; k < angles; ++k) {
    const double angle = radians(89.0 * k / (angles - 1));
    const Vec3 velocity = random.uniform(0.05, 1) * Vec3{std::sin(angle), 0, -std::cos(angle)};
    const Vec3 place{0.2 * (k % 7) - 0.6, 0.2 * std::floor(k / 7.0) - 0.6, 0};
    const double one = random.uniform(0.003, 0.012);
    const double other = random.uniform(0.003, 0.012);
    add(place + Vec3{0, 0, 0.5 + one + other}, one, velocity);
    add(place + Vec3{0, 0, 0.5}, other, {});
    add(place + Vec3{0, 0, one}, one, velocity);
  }
  std::vector<double> before;
  for (int id = 1; id <= 3 * angles; ++id) before.push_back(energy_of(id));
  run(fmt::format(
      "fix floor all wall/gran {} primitive type 1 zplane 0 \n timestep 2e-6 \n run 15000", laws));
  ASSERT_EQ(value("fmax"), 0) << "all should have parted";
  for (int id = 1; id <= 3 * angles; id += 3) {
    EXPECT_LT(energy_of(id) + energy_of(id + 1), before[id - 1] + before[id])
        << laws << ", pair " << id;
    EXPECT_LT(energy_of(id + 2), before[id + 1]) << laws << ", at the floor " << id + 2;
  }
}

TEST_P(Always, ARestartRoundTrips) {
  add_collapsing_cloud();
  write_stl("sheet.stl", square(0.5, 3));
  const std::string wall =
      fmt::format(R"(fix sheet all mesh/surface/stress file sheet.stl move 0 0 -0.05
fix lift all move/mesh mesh sheet linear 0 0 1.5
fix wall all wall/gran {} mesh n_meshes 1 meshes sheet
)",
                  laws);
  run(wall +
      fmt::format("run {:.0f} \n write_restart half \n run 2500 upto \n write_restart straight",
                  random.uniform(500, 2400)));
  reset();
  run("units si \n read_restart half \n" + physics + wall +
      "write_restart again \n run 2500 upto \n write_restart resumed");
  EXPECT_TRUE(read("again") == read("half"));
  EXPECT_TRUE(read("resumed") == read("straight"));
}

INSTANTIATE_TEST_SUITE_P(Seeds, Always, testing::Range(1, 17));

}  // namespace
}  // namespace scree
