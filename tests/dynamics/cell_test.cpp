#include "domain/cell.hpp"

#include <cmath>

#include "math/random.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

constexpr const char* laws = R"(
    fix young all property/global youngsModulus peratomtype 1e7
    fix poisson all property/global poissonsRatio peratomtype 0.3
    fix bounce all property/global coefficientRestitution peratomtypepair 1 0.5
    fix friction all property/global coefficientFriction peratomtypepair 1 0.4
    pair_style gran model hertz tangential history
    timestep 1e-5
    fix move all nve/sphere
)";

class Sheared : public Sandbox {
 protected:
  void open(const Edges& edges, const std::string& boundary = "p p p") {
    reset();
    const auto& [length, tilt] = edges;
    run(fmt::format(
        "units si\nboundary {}\nregion box prism 0 {} 0 {} 0 {} {} {} {}\ncreate_box 1 box",
        boundary, length.x, length.y, length.z, tilt.xy, tilt.xz, tilt.yz));
    run(laws);
  }

  /// The ends of all contacts, as the simulation counts them.
  double ends() {
    run("compute each all contact/atom\ncompute ends all reduce sum c_each\nrun 0");
    return value("c_ends");
  }

  /// 48 spheres that soon collide.
  void crowd() {
    Random random(3, Random::Use::position, 0, 0);
    for (int k = 0; k < 48; ++k) {
      const std::array<int, 3> place{k % 4, k / 4 % 4, k / 16};
      const Vec3 centre = 0.005 * Vec3{place[0] + 0.5, place[1] + 0.5, place[2] + 0.5};
      add_sphere(centre, 0.00225, random.uniform(Vec3{-1, -1, -1}, Vec3{1, 1, 1}));
    }
  }
};

TEST(Flips, ComposeAsTheyAct) {
  const Edges edges{{2, 3, 5}, {7, -11, 13}};
  const Flips first{{2, -1, 3}};
  const Flips second{{-1, 4, 2}};
  EXPECT_EQ(first.then(second)(edges), second(first(edges)));
}

TEST(TiltedCell, WrapsIntoItselfAndBack) {
  const Cell cell{{{-1, 2, 0.5}, {1, 5, 1.5}}, {0.9, -0.7, 1.4}};
  Random random(1, Random::Use::position, 0, 0);
  for (int k = 0; k < 1000; ++k) {
    const Vec3 far = random.uniform(Vec3{-20, -20, -20}, Vec3{20, 20, 20});
    Vec3 point = far;
    Image image{};
    ASSERT_TRUE(cell.wrap(point, image));
    EXPECT_TRUE((Bounds{{}, {1, 1, 1}}.grown(1e-12).contains(cell.fractions_of(point))));
    EXPECT_TRUE(near(cell.unwrapped(point, image), far, 1e-12));
  }
}

struct Shape {
  const char* name;
  Edges edges;
  int spheres;
};

class Search : public Sheared, public testing::WithParamInterface<Shape> {};

TEST_P(Search, FindsTheContactsThatAllImagesHave) {
  const Edges& edges = GetParam().edges;
  open(edges);
  Random random(5, Random::Use::position, 0, 0);
  std::vector<std::pair<Vec3, double>> spheres;
  for (int k = 0; k < GetParam().spheres; ++k) {
    spheres.emplace_back(edges * random.uniform(Vec3{}, Vec3{1, 1, 1}), k % 4 == 0 ? 0.5 : 0.15);
    add_sphere(spheres.back().first, spheres.back().second);
  }
  int expected = 0;
  for (std::size_t i = 0; i < spheres.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      constexpr int most = 5;
      constexpr int row = 2 * most + 1;
      for (int n = 0; n < row * row * row; ++n) {
        const std::array turns{n % row - most, n / row % row - most, n / (row * row) - most};
        const Vec3 shift = edges * Vec3{1.0 * turns[0], 1.0 * turns[1], 1.0 * turns[2]};
        if (norm(spheres[i].first - spheres[j].first + shift) <
            spheres[i].second + spheres[j].second) {
          expected += 2;
        }
      }
    }
  }
  ASSERT_GT(expected, 20);
  run("neighbor 0.1 bin");
  EXPECT_EQ(ends(), expected);
}

INSTANTIATE_TEST_SUITE_P(
    In, Search,
    testing::Values(Shape{"Tilted", {{5, 4.5, 4}, {2.4, -2, 2.2}}, 120},
                    Shape{"FarTilted", {{4, 4.5, 4}, {7, -3, 5}}, 120},
                    Shape{"JustTwoDiameters", {{2.01, 2.02, 2.03}, {1, 1, -1}}, 40},
                    Shape{"Thin", {{4, 1.05, 3}, {}}, 60},
                    Shape{"ThinAndTilted", {{1.3, 1.1, 1.6}, {0.6, -0.5, 0.4}}, 20}),
    [](const auto& shape) { return shape.param.name; });

TEST_F(Sheared, AnImpactAcrossTheFaceIsOneInsideABoxAtRest) {
  open({{0.02, 0.02, 0.02}, {}});
  add_sphere({0.01, 0.018999, 0.01}, 0.001, {0, 0.2, 0});
  add_sphere({0.01, 0.001001, 0.01}, 0.001, {0, -0.2, 0});
  run("timestep 1e-6\nfix shear all deform 1 xy erate 50 remap v\nrun 400");
  const Vec3 velocity = vector("v", 1);
  const Vec3 spin = vector("omega", 1);

  open({{1, 1, 1}, {}});
  add_sphere({0.01, 0.018999, 0.01}, 0.001, {0, 0.2, 0});
  add_sphere({0.01, 0.021001, 0.01}, 0.001, {1, -0.2, 0});
  run("timestep 1e-6\nrun 400");
  EXPECT_GT(norm(spin), 100);
  EXPECT_TRUE(near(velocity, vector("v", 1), 1e-9));
  EXPECT_TRUE(near(spin, vector("omega", 1), 1e-6));
}

TEST_F(Sheared, AFreeParticleGoesStraightThroughFacesAndFlips) {
  open({{0.02, 0.03, 0.04}, {}});
  add_sphere({0.01, 0.01, 0.01}, 0.001, {0.3, 1.1, -0.9});
  run("fix shear all deform 1 xy erate 20 xz erate -7 yz erate 9 remap v\nrun 20000");
  run("compute path all property/atom xu yu zu");
  const Vec3 unwrapped{value("c_path[1][1]"), value("c_path[1][2]"), value("c_path[1][3]")};
  EXPECT_TRUE(near(unwrapped, Vec3{0.01, 0.01, 0.01} + 0.2 * Vec3{0.3, 1.1, -0.9}, 1e-9));
  EXPECT_LE(std::abs(value("xy")), 0.01);
  EXPECT_LE(std::abs(value("xz")), 0.01);
  EXPECT_LE(std::abs(value("yz")), 0.015);
}

TEST_F(Sheared, ATiltAtATrueRateGrowsAsInLiggghts) {
  open({{1, 1, 1}, {0.1, 0.05, -0.02}});
  run("timestep 1e-3\nfix shear all deform 1 xy trate 3 xz trate -2\nrun 100");
  EXPECT_NEAR(value("xy"), 0.1349858807576, 1e-13);
  EXPECT_NEAR(value("xz"), 0.040936537653899, 1e-13);
  EXPECT_EQ(value("yz"), -0.02);
}

TEST_F(Sheared, ImagesStopSlidingWithTheirFix) {
  open({{0.02, 0.02, 0.02}, {}});
  add_sphere({0.01, 0.019, 0.01}, 0.001, {0, 1, 0});
  run("fix shear all deform 1 xy erate 50 remap v\nrun 10\nunfix shear");
  run("fix press all deform 1 z erate -1 remap v\nrun 200");
  EXPECT_EQ(value("iy[1]"), 1);
  EXPECT_EQ(value("vx[1]"), 0);
}

TEST_F(Sheared, AGridOfAveragesTakesImagesForItsCorners) {
  open({{0.04, 0.04, 0.04}, {0.02, 0, 0}});
  run(R"(
    lattice sc 0.005 origin 0.5 0.5 0.5
    create_atoms 1 box
    set group all diameter 0.004 density 2500
    fix grid all ave/euler nevery 1 cell_size_relative 4.9 parallel no
    dump grid all euler/vtk 1 grid_*.vtk
    run 0)");
  EXPECT_EQ(value("atoms"), 512);
  // Each of the eight cells has 64 spheres, so a fraction of 0.268.
  const std::string text = read("grid_0.vtk");
  int even = 0;
  for (auto at = text.find("0.268"); at != std::string::npos; at = text.find("0.268", at + 1))
    ++even;
  EXPECT_EQ(even, 8) << text;
}

TEST_F(Sheared, FlipsLeaveNoTrace) {
  std::array<std::vector<Vec3>, 2> spins;
  for (const int flips : {0, 1}) {
    open({{0.02, 0.02, 0.015}, {}});
    crowd();
    run(fmt::format("fix shear all deform 1 xy erate 100 remap v flip {}\nrun 700",
                    flips == 1 ? "yes" : "no"));
    EXPECT_NEAR(value("xy"), 0.014 - 0.02 * flips, 1e-12);
    for (int id = 1; id <= 48; ++id) spins[flips].push_back(vector("omega", id));
  }
  for (std::size_t k = 0; k < spins[0].size(); ++k) {
    EXPECT_TRUE(near(spins[0][k], spins[1][k], 1e-6));
  }
  EXPECT_GT(norm(spins[0][0]), 1);
}

TEST_F(Sheared, ATiltGoesOnSmoothlyWhenAFlippedBoxIsReplicated) {
  open({{0.02, 0.02, 0.015}, {}});
  run("fix shear all deform 1 xy erate 100 remap v\nrun 700\nreplicate 2 1 1\nrun 100");
  EXPECT_NEAR(value("xy"), 0.016 - 0.02, 1e-12);
}

TEST_F(Sheared, AClumpCrossesTheFaceAsItWouldFlyInTheOpen) {
  std::array<std::array<Vec3, 3>, 2> paths{};
  for (const int shears : {0, 1}) {
    open({{0.02, 0.02, 0.02}, {}});
    run(R"(
      fix rod all particletemplate/multisphere 1 density constant 2500 nspheres 3 &
          spheres 0 0 0 0.001  0.0015 0 0 0.001  0.003 0.001 0 0.001
      fix one all particledistribution/discrete 2 1 rod 1
      region middle block 0.009 0.011 0.009 0.011 0.009 0.011
      fix put all insert/pack seed 3 distributiontemplate one region middle insert_every once &
          particles_in_region 1 vel constant 0.1 1 0 omega constant 100 200 300
      fix rigid all multisphere
      compute path all property/atom xu yu zu)");
    if (shears == 1) run("fix shear all deform 1 xy erate 30 remap v");
    run("run 3000");
    for (int id = 1; id <= 3; ++id) {
      for (int k = 0; k < 3; ++k) {
        paths[shears][id - 1][k] = value(fmt::format("c_path[{}][{}]", id, k + 1));
      }
    }
  }
  EXPECT_GT(paths[1][0].y, 0.03);
  for (int k = 0; k < 3; ++k) EXPECT_TRUE(near(paths[0][k], paths[1][k], 1e-10));
}

TEST_F(Sheared, AThinPeriodGivesWhatSeveralOfThemGive) {
  std::array<Vec3, 2> velocities{};
  std::array<Vec3, 2> spins{};
  for (const int k : {0, 1}) {
    const int periods = 1 + 2 * k;
    open({{0.1, 0.0044 * periods, 0.1}, {}}, "f p f");
    for (int n = 0; n < periods; ++n) {
      add_sphere({0.05, 0.0021 + 0.0044 * n, 0.05}, 0.002, {0.5, 0.1, 0.2}, {10, 20, 30});
      add_sphere({0.0535, 0.0044 * n, 0.05}, 0.002, {-0.5, 0, 0});
    }
    run("neighbor 0.0001 bin\ntimestep 1e-6\nrun 330");
    EXPECT_EQ(ends(), 4 * periods);
    run("run 600");
    velocities[k] = vector("v", 1);
    spins[k] = vector("omega", 1);
  }
  EXPECT_LT(velocities[0].x, 0);
  EXPECT_TRUE(near(velocities[0], velocities[1], 1e-9));
  EXPECT_TRUE(near(spins[0], spins[1], 1e-6));
}

TEST_F(Sheared, APeriodMustBeLongerThanADiameter) {
  open({{0.1, 0.0039, 0.1}, {}});
  add_sphere({0.05, 0.002, 0.05}, 0.002);
  EXPECT_THAT(error_of("run 1"), HasSubstr("must be longer than the particle diameter of 0.004"));
}

TEST_F(Sheared, RemapXCarriesParticlesWithTheTilt) {
  open({{1, 1, 1}, {}});
  add_sphere({0.1, 0.5, 0.25}, 0.001);
  run("fix shear all deform 1 xy final 0.2 yz delta 0.4\nrun 10");
  EXPECT_TRUE(near(vector("", 1), {0.2, 0.6, 0.25}, 1e-14));
  run("unfix shear\nchange_box all xy final 0 yz final 0 remap ortho");
  EXPECT_TRUE(near(vector("", 1), {0.1, 0.5, 0.25}, 1e-14));
}

TEST_F(Sheared, InsertionFillsThePrismWithoutOverlaps) {
  open({{0.02, 0.02, 0.02}, {0.009, -0.005, 0.007}});
  run(R"(
    fix grain all particletemplate/sphere 1 atom_type 1 density constant 2500 radius constant 0.001
    fix mix all particledistribution/discrete 2 1 grain 1
    fix fill all insert/pack seed 3 distributiontemplate mix region box insert_every once &
        volumefraction_region 0.25 all_in yes
    run 1)");
  EXPECT_NEAR(value("atoms"), 0.25 * 8e-6 / (4 * pi / 3 * 1e-9), 2);
  EXPECT_EQ(ends(), 0);
}

TEST_F(Sheared, AFloorOfOnePeriodCarriesAParticleEverywhere) {
  open({{0.02, 0.02, 0.02}, {0.008, 0, 0}}, "p p f");
  write("floor.stl", R"(solid
facet normal 0 0 1
outer loop
vertex 0 0 0.001
vertex 0.02 0 0.001
vertex 0.02 0.02 0.001
endloop
endfacet
facet normal 0 0 1
outer loop
vertex 0 0 0.001
vertex 0.02 0.02 0.001
vertex 0 0.02 0.001
endloop
endfacet
endsolid
)");
  add_sphere({0.01, 0.01, 0.001999}, 0.001, {0.37, 1, 0}, {-1000, 370, 0});
  run(R"(
    fix floor all mesh/surface file floor.stl type 1
    fix walls all wall/gran model hertz tangential history mesh n_meshes 1 meshes floor
    fix weight all gravity 9.81 vector 0 0 -1
    run 10000)");
  EXPECT_NEAR(value("z[1]"), 0.002, 2e-6);
  EXPECT_NEAR(value("vy[1]"), 1, 1e-3);
}

TEST_F(Sheared, FilesKeepTheTilts) {
  open({{2, 3, 4}, {0.5, -0.25, 1}});
  add_sphere({1.5, 2.5, 2}, 0.001);
  run("write_data box.data\nwrite_dump all custom box.dump id xs ys zs");
  // LAMMPS writes the upright box around the cell.
  EXPECT_THAT(read("box.dump"),
              HasSubstr("BOX BOUNDS xy xz yz pp pp pp\n-0.25 2.5 0.5\n0 4 -0.25\n0 4 1\n"));

  reset();
  run("read_data box.data");
  EXPECT_TRUE(near({value("xy"), value("xz"), value("yz")}, {0.5, -0.25, 1}, 0));

  open({{1, 1, 1}, {}});
  add_sphere({0.5, 0.5, 0.5}, 0.001);
  run("read_dump box.dump 0 x y z");
  EXPECT_TRUE(near({value("lx"), value("ly"), value("yz")}, {2, 3, 1}, 0));
  EXPECT_TRUE(near(vector("", 1), {1.5, 2.5, 2}, 1e-5));
}

TEST_F(Sheared, MistakesAreNamed) {
  start("p s p");
  EXPECT_THAT(error_of("change_box all xy final 0.1"),
              HasSubstr("a tilt xy needs the boundary p or f along y"));
  start("p p p");
  EXPECT_THAT(error_of("compute far all msd\nreplicate 2 1 1"), HasSubstr("define it after this"));
  EXPECT_THAT(error_of("change_box all xy final 0.1 ortho"), HasSubstr("the box has a tilt"));
  EXPECT_THAT(error_of("fix a all deform 1 x erate 1\nfix b all deform 1 xy erate 1\nrun 1"),
              HasSubstr("fix a deforms the box already"));
}

}  // namespace
}  // namespace scree
