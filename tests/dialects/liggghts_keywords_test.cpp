#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class LiggghtsKeyword : public Sandbox {
 protected:
  static constexpr const char* row = R"(units si
      boundary f f f
      region box block -1 1 -1 1 -1 1
      create_box 1 box
      fix young all property/global youngsModulus peratomtype 1e7
      fix poisson all property/global poissonsRatio peratomtype 0.3
      fix bounce all property/global coefficientRestitution peratomtypepair 1 0.5
      pair_style gran model hertz
      create_atoms 1 single -0.29 0 0
      create_atoms 1 single -0.09 0 0
      create_atoms 1 single 0.09 0 0
      create_atoms 1 single 0.29 0 0
      create_atoms 1 single 0.48 0 0
      set group all diameter 0.2 density 1000
      group left id 1 2
      group right id 3 4
      )";
  /// Clumps 1 and 3 touch across x = 0, and the free sphere 5 touches the second.
  const std::string two_clumps = row + std::string("fix bodies all rigid group 2 left right\n");
};

TEST_F(LiggghtsKeyword, HalfstepTakesTheMotionAfterTheNextHalfKick) {
  start();
  constexpr double r = 0.01;
  add_sphere({0, 0, 0.99 * r}, r, {1, 0, 0}, {0, 2, 0});
  run(R"(fix floor all wall/gran model hertz tangential history primitive type 1 zplane 0
         compute moving all ke halfstep
         compute turning all erotate/sphere halfstep
         run 3)");
  const double mass = test_mass(r);
  const double inertia = 0.4 * mass * r * r;
  ASSERT_GT(norm(vector("tq", 1)), 0);
  const double moving = mass / 2 * norm_squared(vector("v", 1) + 0.5e-5 / mass * vector("f", 1));
  const double turning =
      inertia / 2 * norm_squared(vector("omega", 1) + 0.5e-5 / inertia * vector("tq", 1));
  EXPECT_NEAR(value("c_moving"), moving, 1e-13 * moving);
  EXPECT_NEAR(value("c_turning"), turning, 1e-13 * turning);
}

TEST_F(LiggghtsKeyword, ContactsNameTheirClumpsOnAnyNumberOfRanks) {
  write("a.in", two_clumps + R"(compute pairs all pair/gran/local ms_id id
      dump pairs all local 1 pairs.txt c_pairs[1] c_pairs[2] c_pairs[4] c_pairs[5]
      run 0)");
  for (const int ranks : {1, 2}) {
    const Outcome outcome = scree("-in a.in", {.ranks = ranks});
    ASSERT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(read("pairs.txt"), testing::EndsWith("\n2 3 1 3 \n4 5 3 -1 \n"));
  }
}

TEST_F(LiggghtsKeyword, SpheresOfAnExcludedMoleculeDoNotMeetOnAnyNumberOfRanks) {
  write("a.in", std::string(row) + R"(set group all diameter 0.21
      compute pairs all pair/gran/local id
      run 0
      set atom 2*3 mol 7
      neigh_modify exclude molecule all
      dump pairs all local 1 pairs.txt c_pairs[1] c_pairs[2]
      run 0)");
  for (const int ranks : {1, 2}) {
    const Outcome outcome = scree("-in a.in", {.ranks = ranks});
    ASSERT_EQ(outcome.status, 0) << outcome.output;
    EXPECT_THAT(read("pairs.txt"), testing::EndsWith("] \n1 2 \n3 4 \n4 5 \n"));
  }
}

TEST_F(LiggghtsKeyword, ClumpsAreCountedByTheirCentres) {
  run(two_clumps + R"(region most block -0.1 1 -1 1 -1 1
      compute ids all rigid property id
      compute sum all reduce sum c_ids
      compute moving all ke halfstep
      run 0)");
  EXPECT_EQ(value("countMS(all)"), 2);
  EXPECT_EQ(value("countMS(left)"), 1);
  EXPECT_EQ(value("countMS(all,most)"), 1);
  EXPECT_EQ(value("c_sum"), 1 + 3);
  EXPECT_THAT(error_of("print $(c_moving)"),
              HasSubstr("'halfstep' cannot be used in a simulation with clumps"));
}

TEST_F(LiggghtsKeyword, PrintMayLeaveTheLineOfAFileOpen) {
  run("print a, file p.txt newline no \n print b append p.txt");
  EXPECT_EQ(read("p.txt"), "a,b\n");
}

TEST_F(LiggghtsKeyword, ALabelIsAnItemOfADumpThatCanBeReadBack) {
  start();
  add_sphere({0.25, 0, 0}, 0.01);
  run(R"(write_dump all custom d.txt id x modify label TIMESTEP
         set atom 1 x 0
         read_dump d.txt 0 x)");
  EXPECT_THAT(read("d.txt"), HasSubstr("0\nITEM: LABEL\nTIMESTEP\nITEM: NUMBER OF ATOMS\n"));
  EXPECT_EQ(value("x[1]"), 0.25);
}

TEST_F(LiggghtsKeyword, AGlobalMatrixIsReadByRowAndColumn) {
  start();
  run(R"(fix square all property/global a peratomtypepair 2 1 2 3 4
         fix wide all property/global b matrix 3 1 2 3 4 5 6)");
  EXPECT_EQ(value("f_square[2][1]"), 3);
  EXPECT_EQ(value("f_wide[2][1]"), 4);
  EXPECT_EQ(value("f_wide[5]"), 5);
}

TEST_F(LiggghtsKeyword, TheDiamondLatticeHasItsBasisInTheOrderOfLiggghts) {
  start("p p p");
  run(R"(lattice diamond 2 origin 0.5 0.5 0.5
         create_atoms 1 box basis 2 2
         group second type 2)");
  EXPECT_TRUE(near({value("xcm(second,x)"), value("xcm(second,y)"), value("xcm(second,z)")},
                   {-1, 0, 0}, 1e-12));
}

TEST_F(LiggghtsKeyword, AStreamTakesItsDurationAsATimeAndATemplateASecondGroup) {
  write("face.stl", R"(solid
      facet normal 0 0 1
      outer loop
      vertex 0 0 0
      vertex 0.5 0 0
      vertex 0 0.5 0
      endloop
      endfacet
      endsolid)");
  const auto height = [&](const std::string& duration) {
    start();
    run(R"(group fed type 2
           fix grain all particletemplate/sphere 1 density constant 2500 radius constant 0.001 &
               additional_group fed
           fix mix all particledistribution/discrete 2 1 grain 1
           fix face all mesh/surface file face.stl
           fix feed all insert/stream seed 3 distributiontemplate mix nparticles 20 &
               particlerate 2000 insert_every 1000 vel constant 0 0 -10 insertion_face face )" +
        duration + "\n run 1");
    EXPECT_EQ(value("count(fed)"), 20);
    return value("bound(all,zmax)");
  };
  const double by_time = height("duration_time 0.002");
  EXPECT_LT(by_time, 10 * 0.002);
  EXPECT_EQ(by_time, height("duration 200"));
}

TEST_F(LiggghtsKeyword, OfOtherKindsOfParticleIsRefusedWithAdvice) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"compute c all property/atom q", "'fix property/atom'"},
      {"thermo_style custom step temp", "temp/granular"},
      {"atom_style hybrid sphere bond", "For granular bonds, use"},
      {"fix g all gravity 1 gradient 0 0 1 1", "fix addforce"},
      {"write_restart r region box", "delete_atoms region"},
      {"write_data d tag_offset 5", "add append"}};
  for (const auto& [script, advice] : cases) {
    start();
    EXPECT_THAT(error_of(script), testing::AllOf(HasSubstr("is not supported"), HasSubstr(advice)))
        << script;
  }
}

}  // namespace
}  // namespace scree
