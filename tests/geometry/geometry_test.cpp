#include "geometry/flat_face.hpp"
#include "geometry/region.hpp"
#include "geometry/stl.hpp"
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
    for (std::size_t t = 0; t < found.size(); ++t)
      EXPECT_TRUE(found[t].corners == triangles[t].corners);
  }
}

TEST_F(Stl, KeepsDoublePrecisionThroughOddSpelling) {
  write("mesh.stl",
        "# note\r\nSOLID a b\r\n\r\nFACET NORMAL 0 0 0\r\nOUTER LOOP\r\nVERTEX 0.1234567890123 0 "
        "0\r\n"
        "\tvertex 1.E+000 0 0\r\nvertex 0 1 0\r\nENDLOOP\r\nENDFACET");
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

}  // namespace
}  // namespace scree
