#include "domain/region.hpp"
#include "io/text/stl.hpp"
#include "shapes/flat_face.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

TEST(Region, HasTheVolumeOfItsShape) {
  const Bounds all = Bounds{{}, {}}.grown(10);
  const Region ball = Region::sphere({1, 0, 0}, 2);
  EXPECT_EQ(Region::block({{0, 0, 0}, {1, 2, 30}}).volume(all), 20);
  EXPECT_NEAR(ball.volume(all), 32 * pi / 3, 0.02);
  EXPECT_NEAR(Region::cone({1, {1, 0, 1}, 0, 3, 2, 0}).volume(all), 4 * pi, 0.02);
  const Region half = Region::intersection_of({ball, Region::half_space({1, 0, 0}, {1, 2, 3})});
  EXPECT_NEAR(half.volume(all), 16 * pi / 3, 0.02);
  EXPECT_NEAR(Region::union_of({half, Region::sphere({1, 0, 0}, 1)}).volume(all), 6 * pi, 0.02);
}

TEST(Region, OwnsItsSurfaceAndKeepsMargins) {
  const Region block = Region::block({{0, 0, 0}, {1, 1, 1}});
  EXPECT_TRUE(block.contains({1, 0.5, 0.5}));
  EXPECT_FALSE(block.outside().contains({1, 0.5, 0.5}));
  EXPECT_FALSE(block.contains({0.95, 0.5, 0.5}, 0.1));
  EXPECT_TRUE(block.outside().contains({1.08, 1.08, 0.5}, 0.1));
  EXPECT_FALSE(block.outside().contains({1.06, 1.06, 0.5}, 0.1));
}

TEST(Triangle, NearestPointBeatsEverySample) {
  Random random(3, Random::Use::position, 0);
  const auto point = [&] { return random.uniform({-1, -1, -1}, {1, 1, 1}); };
  for (int trial = 0; trial < 200; ++trial) {
    const Triangle triangle{{point(), point(), point()}};
    const Vec3 p = point();
    const double least = norm_squared(p - triangle.nearest(p));
    EXPECT_LE(TrianglePlanes(triangle).distances(p).least_squared(), least + 1e-12);
    const FlatFace face({triangle});
    double sampled = infinity;
    for (int k = 0; k < 2000; ++k) sampled = std::min(sampled, norm(p - face.sample(random)));
    EXPECT_LE(std::sqrt(least), sampled + 1e-12);
    EXPECT_GT(std::sqrt(least), sampled - 0.15);
  }
}

class Stl : public Sandbox {
 protected:
  static std::string error_reading(const std::string& bytes) {
    write("bad.stl", bytes);
    try {
      read_stl("bad.stl");
    } catch (const std::runtime_error& error) {
      return error.what();
    }
    return "(no error)";
  }
};

TEST_F(Stl, ReadsBothFormsEvenIfABinaryTitleSaysSolid) {
  const std::vector<Triangle> triangles = square(0.5, 2);
  for (const std::string& bytes :
       {to_ascii_stl(triangles), to_binary_stl(triangles).replace(0, 5, "solid")}) {
    write("mesh.stl", bytes);
    const std::vector<Triangle> found = read_stl("mesh.stl");
    ASSERT_EQ(found.size(), triangles.size());
    for (std::size_t t = 0; t < found.size(); ++t) {
      EXPECT_TRUE(found[t].corners == triangles[t].corners);
    }
  }
}

TEST_F(Stl, KeepsDoublePrecisionThroughOddSpelling) {
  write("mesh.stl",
        "# note\r\nSOLID a b\r\n\r\nFACET NORMAL 0 0 0\r\nOUTER LOOP\r\nVERTEX 0.1234567890123 0 "
        "0\r\n"
        "\tvertex 1.E+000 0 0\r\nvertex 0 1 0\r\nENDLOOP\r\nENDFACET\r\nENDSOLID");
  EXPECT_EQ(read_stl("mesh.stl").at(0).corners[0].x, 0.1234567890123);
}

TEST_F(Stl, SaysWhereAFileIsWrong) {
  EXPECT_THAT(error_reading("solid\nfacet\nvertex 0 0 0,5\n"),
              HasSubstr("bad.stl:3: error: expected a number, not '0,5'"));
  EXPECT_THAT(error_reading("solid\nfacet\nvertex 0 0 0\n"), HasSubstr("ends inside a facet"));
  EXPECT_THAT(error_reading(to_binary_stl(square(1)).substr(0, 150)),
              HasSubstr("announces 2 triangles but holds 1"));
  EXPECT_THAT(error_reading(""), HasSubstr("holds no triangle"));
}

TEST_F(Stl, TakesSeveralSolidsAByteOrderMarkAndNonBreakingSpaces) {
  const std::string solid = to_ascii_stl(square(1));
  write("mesh.STL", "\xEF\xBB\xBF" + solid +
                        "solid\nfacet normal 0 0 -1\nvertex\xC2\xA0"
                        "0 0 1\nvertex 1 0 1\nvertex 0 1 1\nendfacet\nendsolid");
  EXPECT_EQ(read_stl("mesh.STL").size(), 3U);
  std::string coloured = to_binary_stl(square(1));
  coloured.back() = 'c';
  write("mesh.stl", coloured);
  EXPECT_EQ(read_stl("mesh.stl").size(), 2U);
}

TEST_F(Stl, IsRepairedWithOneLineAndThenCarriesOneContact) {
  std::vector<Triangle> triangles = square(0.5);
  triangles[1].corners[0].z = 1e-9;
  const auto [a, b, c] = triangles[0].corners;
  const Triangle sliver{{a, b, a + Vec3{0, -1e-5, 0}}};
  const Triangle fin{{a, c, Vec3{0, 0, -0.5}}};
  write_stl("mesh.stl", triangles + std::vector<Triangle>{{{c, b, a}}, {{a, a, b}}, sliver, fin});
  start();
  add_sphere({0, 0, 0.0099}, 0.01);
  run(R"(fix floor all mesh/surface file mesh.stl
         fix wall all wall/gran model hertz mesh n_meshes 1 meshes floor
         run 0)");
  EXPECT_THAT(screen(), HasSubstr("mesh.stl: left out 1 triangles that have no "
                                  "area, left out 1 duplicate triangles\n"));
  EXPECT_NEAR(value("fz[1]"), 4.0 / 3 * test_young * 0.1 * 1e-6, 1e-9);
}

TEST_F(Stl, LeavesOutListedFacets) {
  write("mesh.stl", to_ascii_stl(square(0.5)));
  write("list.txt", "9\n");
  start();
  run("fix floor all mesh/surface file mesh.stl element_exclusion_list read list.txt \n write_dump "
      "all stl kept.stl");
  ASSERT_EQ(read_stl("kept.stl").size(), 1U);
  EXPECT_TRUE(read_stl("kept.stl")[0].corners == square(0.5)[0].corners);
}

}  // namespace
}  // namespace scree
