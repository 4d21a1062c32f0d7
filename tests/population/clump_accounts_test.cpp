#include <random>

#include "dialects/session.hpp"
#include "shapes/clump_inertia.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

// What is measured of clumps: their inertia, their stress, and how many have gone.
namespace scree {
namespace {

using testing::HasSubstr;

TEST(ClumpInertia, OfTwoBallsIsThatOfTwoCutBalls) {
  // Each is a unit ball without the cap beyond x = 1/2, moved by -1/2.
  const Cluster cluster = cluster_of({{{3, 5, 7}, 1}, {{4, 5, 7}, 1}}, [] {});
  EXPECT_NEAR(cluster.volume, 2 * pi * 9 / 8, 2e-4);
  EXPECT_NEAR(cluster.inertia.rows[0].x, pi * 153 / 160, 3e-4);
  EXPECT_NEAR(cluster.inertia.rows[1].y, pi * (153.0 / 320 + 189.0 / 160), 5e-4);
  EXPECT_NEAR(cluster.inertia.rows[0].y, 0, 1e-12);
  EXPECT_NEAR(cluster.shares[0], 0.5, 1e-12);
  EXPECT_TRUE(near(cluster.balls[1].centre, {0.5, 0, 0}, 1e-12));
}

TEST(ClumpInertia, OfManyBallsWithinOneIsThatOfTheOne) {
  std::mt19937 engine(1);
  std::uniform_real_distribution<double> unit(0, 1);
  std::vector<Ball> balls{{{}, 1}};
  for (int k = 0; k < 2000; ++k) {
    balls.push_back({{0.3 * unit(engine), 0.3 * unit(engine), 0.3 * unit(engine)},
                     0.4 * std::pow(0.01, unit(engine))});
  }
  const Cluster cluster = cluster_of(balls, [] {});
  EXPECT_NEAR(cluster.volume / sphere_volume(1), 1, 1e-3);
  EXPECT_NEAR(cluster.inertia.rows[2].z / (0.4 * sphere_volume(1)), 1, 1e-3);
  EXPECT_TRUE(near(cluster.balls[0].centre, {}, 0.003));
  EXPECT_THAT(cluster.shares, testing::Each(testing::Gt(0)));
}

class ClumpAccounts : public Sandbox {
 protected:
  static constexpr double r = 0.01;
  static constexpr double m = test_mass(r);

  /// A rod of three spheres that touch, along x.
  void insert_rod(const Vec3& at, const std::string& motion = "") {
    run(fmt::format(R"(fix rod all particletemplate/multisphere 1 density constant 2500 nspheres 3 &
            spheres -0.02 0 0 0.01  0 0 0 0.01  0.02 0 0 0.01
        fix rods all particledistribution/discrete 2 1 rod 1
        region spot{0} sphere {1} {2} {3} 1e-13
        fix in{0} all insert/pack seed 3 distributiontemplate rods region spot{0} particles_in_region 1 &
            insert_every once overlapcheck no {4}
        fix rigid all multisphere)",
                    rods_++, at.x, at.y, at.z, motion));
  }

  void sum_stress(const std::string& terms) {
    run("compute each all stress/atom " + terms +
        "\n compute sum all reduce sum c_each[1] c_each[2] c_each[4] \n run 1");
  }

 private:
  int rods_ = 0;
};

TEST_F(ClumpAccounts, AnEndlessChainCarriesItsForceOverTheWholePeriod) {
  constexpr double overlap = 1e-4;
  constexpr double period = 2 * (6 * r - overlap);
  start("p p p");
  run(fmt::format("change_box all x final 0 {} y final -0.06 0.06 z final -0.06 0.06", period));
  insert_rod({0.01, 0, 0});
  insert_rod({0.01 + period / 2, 0, 0});
  run("fix grid all ave/euler cell_size_relative 5 \n dump grid all euler/vtk 1 grid_*.vtk");
  sum_stress("pair");
  const double force = 4.0 / 3 * test_young * std::sqrt(r / 2) * std::pow(overlap, 1.5);
  EXPECT_NEAR(value("c_sum[1]"), -force * period, 1e-6 * force * period);
  EXPECT_NEAR(value("c_sum[2]"), 0, 1e-9);

  // The grid is one cell, whose pressure is the last number of its file.
  const std::string grid = read("grid_1.vtk");
  std::istringstream rest(grid.substr(grid.find('\n', grid.find("pressure"))));
  double pressure = 0;
  rest >> pressure;
  EXPECT_NEAR(pressure, force / (3 * 0.12 * 0.12), 1e-4 * pressure);
}

TEST_F(ClumpAccounts, AClumpCarriesTheForcesOfWallsBetweenItsSpheres) {
  constexpr double overlap = 1e-4;
  start();
  run(
      fmt::format("fix left all wall/gran model hertz primitive type 1 xplane -{0} \n"
                  "fix right all wall/gran model hertz primitive type 1 xplane {0}",
                  3 * r - overlap));
  insert_rod({});
  sum_stress("pair");
  const double force = 4.0 / 3 * test_young * std::sqrt(r) * std::pow(overlap, 1.5);
  EXPECT_NEAR(value("c_sum[1]"), -force * 4 * r, 1e-6 * force * r);
}

TEST_F(ClumpAccounts, OnlyTheMotionOfTheCentreIsKineticStress) {
  start();
  insert_rod({}, "vel constant 2 3 0 omega constant 0 0 500");
  sum_stress("ke");
  EXPECT_NEAR(value("c_sum[1]"), -3 * m * 4, 1e-12);
  EXPECT_NEAR(value("c_sum[2]"), -3 * m * 9, 1e-12);
  EXPECT_NEAR(value("c_sum[3]"), -3 * m * 6, 1e-12);
}

TEST_F(ClumpAccounts, AllSpheresOfALostClumpCountAsLost) {
  start();
  insert_rod({0.96, 0, 0}, "vel constant 10 0 0");
  insert_rod({0, 0, -0.96}, "vel constant 0 0 -10");
  insert_rod({});
  run("run 500");
  EXPECT_EQ(value("atoms"), 3);
  EXPECT_THAT(screen(), HasSubstr("Particles lost = 6"));

  run("change_box all x final -1 0.01 \n run 0");
  EXPECT_EQ(value("atoms"), 0);
  EXPECT_EQ(session().simulation.lost(), 9);
}

TEST_F(ClumpAccounts, AMeterThatDeletesCountsTheWholeClump) {
  start();
  write_stl("gate.stl", sheet({0.05, -1, -1}, {0, 2, 0}, {0, 0, 2}));
  insert_rod({}, "vel constant 10 0 0");
  run(R"(fix gate all mesh/surface file gate.stl
         fix meter all massflow/mesh mesh gate vec_side 1 0 0 delete_atoms yes
         run 400)");
  EXPECT_EQ(value("atoms"), 0);
  EXPECT_EQ(session().simulation.lost(), 0);
  for (const int mass : {1, 5}) {
    EXPECT_NEAR(value(fmt::format("f_meter[{}]", mass)), 3 * m, 1e-12 * m);
    EXPECT_NEAR(value(fmt::format("f_meter[{}]", mass + 1)), 1, 1e-12);
  }
}

TEST_F(ClumpAccounts, ARemoverCountsTheWholeClump) {
  start();
  insert_rod({}, "vel constant 10 0 0");
  run("region far block 0.05 1 -1 1 -1 1 \n"
      "delete_particles id drain every_time 1e-4 region far \n run 400");
  EXPECT_EQ(value("atoms"), 0);
  EXPECT_EQ(session().simulation.lost(), 0);
  EXPECT_EQ(value("id_drain[1]"), 1);
  EXPECT_NEAR(value("id_drain[2]"), 3 * m, 1e-12 * m);
}

}  // namespace
}  // namespace scree
