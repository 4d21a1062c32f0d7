#include "io/text/stl.hpp"
#include "shapes/mesh_edges.hpp"
#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

class TextDumps : public Sandbox {
 protected:
  TextDumps() {
    start("p f m");
    add_sphere({0.5, 0.25, 0}, 0.01);
    add_sphere({-0.5, 0, 0.125}, 0.01);
    run("set atom 2 type 2 \n displace_atoms all move 2 0 0");
  }
};

TEST_F(TextDumps, XyzHasTheLayoutOfLiggghts) {
  run(R"(write_dump all xyz a.xyz
         write_dump all xyz b.xyz modify element Si O sort 2 format "%-3s %.2f %g %g"
         output_file file c.xyz elements {Si, O} write_every_time once)");
  const std::string title = "2\nAtoms. Timestep: 0\n";
  EXPECT_EQ(read("a.xyz"), title + "1 0.5 0.25 0\n2 -0.5 0 0.125\n");
  EXPECT_EQ(read("b.xyz"), title + "O   -0.50 0 0.125\nSi  0.50 0.25 0\n");
  EXPECT_EQ(read("c.xyz"), title + "Si 0.5 0.25 0\nO -0.5 0 0.125\n");
  EXPECT_THAT(error_of("write_dump all xyz d.xyz modify element Si"), HasSubstr("needs 2 names"));
  EXPECT_THAT(error_of("write_dump all xyz d.xyz modify format \"%n %g %g %g\""),
              HasSubstr("not a format for one word"));
}

TEST_F(TextDumps, ColumnsMayBeScaledAndUnwrapped) {
  run(R"(write_dump all atom a.txt
         write_dump all atom b.txt modify scale no image yes
         write_dump all custom c.txt element xsu ysu)");
  EXPECT_THAT(read("a.txt"), HasSubstr("ITEM: ATOMS id type xs ys zs \n1 1 0.75 0.625 0.5 \n"));
  EXPECT_THAT(read("b.txt"), HasSubstr("id type x y z ix iy iz \n1 1 0.5 0.25 0 1 0 0 \n"));
  EXPECT_THAT(read("c.txt"), EndsWith("C 1.75 0.625 \nC 1.25 0.5 \n"));
}

template <class Number>
std::vector<Number> take_numbers(std::string_view& bytes, std::size_t count) {
  std::vector<Number> numbers(std::min(count, bytes.size() / sizeof(Number)));
  bytes.copy(reinterpret_cast<char*>(numbers.data()), numbers.size() * sizeof(Number));
  bytes.remove_prefix(numbers.size() * sizeof(Number));
  return numbers;
}

TEST_F(TextDumps, ABinaryOneHasTheLayoutOfLiggghts) {
  run("reset_timestep 7 \n write_dump all custom a.bin id x");
  const std::string file = read("a.bin");
  std::string_view bytes = file;
  EXPECT_THAT(take_numbers<std::int64_t>(bytes, 2), ElementsAre(7, 2));
  EXPECT_THAT(take_numbers<std::int32_t>(bytes, 7), ElementsAre(0, 0, 0, 1, 1, 3, 3));
  EXPECT_THAT(take_numbers<double>(bytes, 6), ElementsAre(-1, 1, -1, 1, -1, 1));
  EXPECT_THAT(take_numbers<std::int32_t>(bytes, 3), ElementsAre(2, 1, 4));
  EXPECT_THAT(take_numbers<double>(bytes, 5), ElementsAre(1, 0.5, 2, -0.5));
  EXPECT_THAT(error_of("write_dump all xyz b.bin"), HasSubstr("only the styles custom and atom"));
}

class OutputFiles : public KeywordSandbox {};

TEST_F(OutputFiles, AreThoseOfDump) {
  add_ball({0, 0, 0.0099}, {1, 0, 0});
  add_ball({0, 0.5, 0.5});
  run(R"(mesh id floor file floor.stl material glass
         output_file id a file a.txt properties {id, x, fz} write_every_time 2e-5 thresh z < 0.1
         output_file file a_*.stl content meshes meshes {floor} write_every_time 2e-5 pad 3
         output_file file a.contacts content contacts write_every_time 2e-5
         dump b all custom 2 b.txt id x fz
         dump_modify b thresh z < 0.1
         dump c all stl 2 b_*.stl floor
         dump d all contacts 2 b.contacts
         simulate time_steps 4)");
  EXPECT_THAT(read("a.txt"), HasSubstr("ITEM: TIMESTEP\n4\nITEM: NUMBER OF ATOMS\n1\n"));
  EXPECT_EQ(read("a.txt"), read("b.txt"));
  EXPECT_EQ(read("a_004.stl"), read("b_4.stl"));
  EXPECT_EQ(read("a.contacts"), read("b.contacts"));
  run("undump a \n simulate time_steps 2");
  EXPECT_THAT(read("a.txt"), Not(HasSubstr("TIMESTEP\n6\n")));
}

std::string counts_of(const std::vector<Triangle>& triangles, int FaceLinks::* count) {
  std::string digits;
  for (const FaceLinks& links : links_of(triangles, 1 - 1e-5))
    digits += std::to_string(links.*count);
  return digits;
}

TEST(MeshEdges, AreActiveWhereLiggghtsSaysSo) {
  std::vector<Triangle> grid = sheet({}, {2, 0, 0}, {0, 2, 0}, 2);
  EXPECT_EQ(counts_of(grid, &FaceLinks::active_edges), "11022011");
  EXPECT_EQ(counts_of(grid, &FaceLinks::active_corners), "01011001");
  for (Triangle& triangle : grid) {
    for (Vec3& corner : triangle.corners) corner.z = std::max(0.0, corner.x - 1);
  }
  EXPECT_EQ(counts_of(grid, &FaceLinks::active_edges), "11022112");
  EXPECT_EQ(counts_of(grid, &FaceLinks::active_corners), "01011102");
}

class MeshFiles : public KeywordSandbox {
 protected:
  std::vector<Triangle> triangles_of(const std::string& id) {
    run(fmt::format("write_dump all mesh/stl {0}.out.stl {0}", id));
    return read_stl(id + ".out.stl");
  }
};

TEST_F(MeshFiles, MayHaveStrayBytesAfterTheLastSolid) {
  const std::string text = to_ascii_stl({square(1)[0]});
  for (const std::string& tail : {std::string("\x1a"), std::string(300, '\0'),
                                  std::string("\r\n\xff"), std::string("made by a program\n")}) {
    write("a.stl", text + tail);
    EXPECT_EQ(read_stl("a.stl").size(), 1U);
  }
  write("a.stl", text + "\x1a" + "facet normal 0 0 1\nouter loop\nvertex 0 0 0\n");
  EXPECT_THAT(error_of("mesh file a.stl solid no"), HasSubstr("a vertex lies outside any facet"));
}

TEST_F(MeshFiles, AreWeldedWithoutAWarning) {
  // A seam where one side has sin(2 pi) and the other zero.
  std::vector<Triangle> triangles = square(0.5);
  triangles[1].corners[0].z = -2.4e-16;
  write("text.stl", to_ascii_stl(triangles));
  write("binary.stl", to_binary_stl(triangles));
  run("mesh id a file text.stl solid no \n mesh id b file binary.stl solid no");
  EXPECT_EQ(triangles_of("b")[1].corners[0].z, 0);
  EXPECT_THAT(screen(), Not(HasSubstr("WARNING")));
}

TEST_F(MeshFiles, AFlatOneExtrudesItsBorder) {
  write_stl("plate.stl", square(0.5, 2));
  run(R"(fix lid all mesh/surface file plate.stl move 0 0 0.25 extrude_planar 0.75
         fix a all mesh/surface fix lid
         mesh id top file plate.stl translate (0,0,0.25) solid no planar_extrusion_length 0.75
         mesh id b from_command top material glass)");
  const std::vector<Triangle> walls = triangles_of("a");
  double area = 0;
  Bounds bounds;
  for (const Triangle& triangle : walls) {
    area += triangle.area();
    bounds.merge(triangle.bounds());
    EXPECT_EQ(dot(triangle.normal(), triangle.centre()), 0.5);
  }
  EXPECT_EQ(area, 3);
  EXPECT_TRUE(near(bounds.low, {-0.5, -0.5, -0.5}, 0) && near(bounds.high, {0.5, 0.5, 0.25}, 0));
  EXPECT_EQ(to_ascii_stl(triangles_of("b")), to_ascii_stl(walls));
  EXPECT_THAT(error_of("fix c all mesh/surface fix a"), HasSubstr("neither 'extrude_planar'"));
  EXPECT_THAT(error_of("fix c all mesh/surface fix lid extrude_planar 1"),
              HasSubstr("only a flat mesh"));
}

TEST_F(MeshFiles, ARegionKeepsTheTrianglesThatLiggghtsKeeps) {
  write_stl("grid.stl", sheet({}, {0.02, 0, 0}, {0, 0.02, 0}, 2));
  run(R"(region r block -1 0.0101 -1 0.017 -1 1 units box
         fix m all mesh/surface file grid.stl region r move -0.01 0 0)");
  const std::vector<Triangle> kept = triangles_of("m");
  ASSERT_EQ(kept.size(), 2U);
  EXPECT_TRUE(near(kept[1].corners[2], {-0.01, 0.01, 0}, 0));
  EXPECT_THAT(screen(), HasSubstr("lie wholly in it before the mesh is scaled"));
}

TEST_F(MeshFiles, TheKeywordDialectReadsAnExclusionList) {
  write("list.txt", "2\n");
  run("mesh id m file floor.stl solid no element_exclusion_list read list.txt");
  const std::vector<Triangle> kept = triangles_of("m");
  ASSERT_EQ(kept.size(), 1U);
  EXPECT_EQ(kept[0].corners, square(0.5)[1].corners);
}

class ServoWithoutTarget : public Sandbox {};

TEST_F(ServoWithoutTarget, WaitsForOne) {
  start();
  write_stl("lid.stl", square(0.5));
  add_sphere({0, 0, -0.0099}, 0.01);
  run(R"(fix lid all mesh/surface/stress/servo file lid.stl com 0 0 0 axis 0 0 1 vel_max 0.01 kp 1e6
         fix wall all wall/gran model hertz mesh n_meshes 1 meshes lid
         run 10)");
  EXPECT_GT(value("f_lid[3]"), 0);
  EXPECT_EQ(value("f_lid[12]"), 0);
  // It moves at its top speed from the second step on.
  run("fix_modify lid servo/target_val 10 \n run 11");
  EXPECT_NEAR(value("f_lid[12]"), 10 * 0.01 * 1e-5, 1e-18);
}

}  // namespace
}  // namespace scree
