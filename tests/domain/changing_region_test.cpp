#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class RegionCommands : public Sandbox {
 protected:
  /// The sites of a lattice, which lie on no surface of these tests.
  void fill() {
    start();
    run(R"(lattice sc 0.2 origin 0.013 0.027 0.041
           create_atoms 1 box
           set group all diameter 0.01 density 1000
           variable code atom sin(id))");
  }

  /// Tells one set of sites from another.
  double code_of(const std::string& region) {
    run(fmt::format("region r {} \n compute code all reduce/region r sum v_code \n run 0", region));
    const double code = value("c_code");
    run("uncompute code \n region r delete");
    return code;
  }
  /// The same for the sites at which a formula holds.
  double code_where(const std::string& condition) {
    run(fmt::format(
        "variable own atom \"v_code*({})\" \n compute code all reduce sum v_own \n run 0",
        condition));
    const double code = value("c_code");
    run("uncompute code");
    return code;
  }
};

TEST_F(RegionCommands, KeywordFormsAreTheSameRegions) {
  fill();
  write("tet.vtk",
        "# vtk DataFile Version 2.0\nt\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n"
        "0 0 0\n1 0 0\n0 1 0\n0 0 1\nCELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n");
  run("region p sphere 0 0 0 0.5 \n region q plane 0 0 0 1 1 1 \n variable s equal 0.3");
  for (const auto& [positional, keywords] : std::vector<std::pair<const char*, const char*>>{
           {"block 0 0.5 -0.3 0.3 0 1 side out",
            "block side out high (0.5, v_s, 1) low (0, -0.3, 0)"},
           {"sphere 0.1 0 0 0.3 seed 7", "sphere radius v_s center (0.1, 0, 0) volume_limit 1e-16"},
           {"cylinder y 0.1 0.2 0.5 -0.3 0.7",
            "cylinder center_bottom (0.1, -0.3, 0.2) center_top (0.1, 0.7, 0.2) radius 0.5"},
           {"cone z 0 0 0.7 0.1 -0.5 0.5",
            "cone center_top (0, 0, -0.5) radius_top 0.7 center_bottom (0, 0, 0.5) radius_bottom "
            "0.1"},
           {"plane 0 0.1 0 1 2 3", "plane normal (1, 2, 3) point (0, 0.1, 0)"},
           {"prism -0.5 0.5 0 0.5 0 0.7 0.3 0.2 0.1",
            "prism low (-0.5, 0, 0) high (0.5, 0.5, 0.7) tilt (0.3, 0.2, 0.1)"},
           {"wedge axis x center 0 0 radius 0.9 bounds -0.5 0.5 angle0 45 angle 200",
            "wedge center_bottom (0.5, 0, 0) center_top (-0.5, 0, 0) radius 0.9 first_side (0, "
            "-0.42261826, -0.90630779) angle 200"},
           {"mesh/tet file tet.vtk scale 0.9 move -0.2 0 0 rotate 10 20 30",
            "mesh/tet file tet.vtk scale 0.9 translate (-0.2, 0, 0) angles (10, 20, 30)"},
           {"union 2 p q", "union regions {p, q}"},
           {"intersect 2 p q move 0.3 NULL NULL rotate v_s 0 1 0 0 0 1",
            "intersect regions {p, q} displacement (v_s, 0, 0) rotation_angle 0.3 rotation_origin "
            "(0, 1, 0) rotation_axis (0, 0, 1)"}}) {
    const double expected = code_of(positional);
    EXPECT_EQ(code_of(keywords), expected) << keywords;
    EXPECT_NE(expected, 0) << positional;
  }
  EXPECT_EQ(code_of("cylinder center_bottom (0, 0, 0) center_top (0.6, -0.8, 0) radius 0.35"),
            code_where("0.6*x-0.8*y>0 && 0.6*x-0.8*y<1 && (0.8*x+0.6*y)^2+z^2<0.35^2"));
  EXPECT_THAT(error_of("region r cone radius_top 1"),
              HasSubstr("needs the keyword 'center_bottom'"));
}

TEST_F(RegionCommands, ARegionTurnsAndThenShifts) {
  fill();
  EXPECT_EQ(
      code_of("block 0.2 0.9 -0.1 0.3 INF INF move NULL -0.4 NULL rotate $(PI/2) 0.2 0 0 0 0 2"),
      code_where("x>-0.1 && x<0.3 && y>-0.4 && y<0.3"));
}

TEST_F(RegionCommands, ForcesFollowARegionInEachStep) {
  start();
  add_sphere({}, 0.01);
  run(R"(region near sphere -0.1 0 0 0.0105 move v_x NULL NULL
         region never sphere 0.5 0 0 v_r
         region both union 2 never near
         fix push all addforce 0 0 1e-6 region both
         region near delete
         variable x equal 0.001*step
         variable r equal 0.1
         run 200)");
  EXPECT_NEAR(value("vz[1]"), 21 * 1e-5 * 1e-6 / test_mass(0.01), 1e-20);
  run("variable r equal 0.6 \n run 0");
  EXPECT_EQ(value("fz[1]"), 1e-6);
  EXPECT_THAT(error_of("variable r equal 201.5-step \n run 5"),
              HasSubstr("test.in:2:10: error: a radius cannot be negative"));
}

TEST_F(RegionCommands, CommandsBetweenRunsSeeThePresentRegion) {
  fill();
  run("region ball sphere 0 0 0 v_r \n variable r equal 0.1 \n group one region ball");
  run("variable r equal 0.25 \n group seven region ball");
  EXPECT_EQ(value("count(one)"), 1);
  EXPECT_EQ(value("count(seven)"), 7);
  EXPECT_THAT(error_of("region lost sphere 0 0 0 v_none \n group g region lost"),
              HasSubstr("none"));
  EXPECT_THAT(
      error_of(
          "region own sphere 0 0 0 v_n \n variable n equal count(all,own) \n group g region own"),
      HasSubstr("cannot depend on that region"));
}

TEST_F(RegionCommands, AnInsertionFollowsItsRegion) {
  start();
  run(R"(unfix move
         region source sphere 0 0 0 0.05 move v_x NULL NULL
         fix ball all particletemplate/sphere 1 density constant 2500 radius constant 0.002
         fix balls all particledistribution/discrete 2 1 ball 1
         fix feed all insert/rate/region seed 3 distributiontemplate balls region source &
           insert_every 10 particlerate 1e5 nparticles 30
         variable x equal 0.03*(step-1)
         run 30)");
  ASSERT_EQ(value("atoms"), 30);
  for (int id = 1; id <= 30; ++id) {
    const int event = (id - 1) / 10;
    EXPECT_TRUE(near(vector("", id), {0.3 * event, 0, 0}, 0.05)) << id;
  }
}

TEST_F(RegionCommands, AMeasureCutsSpheresAtAMovedRegion) {
  start();
  add_sphere({0.3, 0, 0}, 0.1);
  // The sphere's centre is on an edge of the turned cube.
  run(R"(region cube block 0 0.4 0 0.4 -0.2 0.2 move 0.3 NULL NULL rotate 0.7 0 0 0 0 0 1
         compute voids all void/ratio region cube
         run 0)");
  const double solid = pi / 3 * 1e-3;
  EXPECT_NEAR(value("c_voids"), (0.064 - solid) / solid, 1e-6);
}

}  // namespace
}  // namespace scree
