#include "support/bond_sandbox.hpp"

// Bonds, when a script changes the particles, the walls or the step number between runs.

namespace scree {
namespace {

using testing::HasSubstr;
using testing::Not;

class BondEdits : public BondSandbox {
 protected:
  void row_of(int count, double spacing = 0.025) {
    for (int k = 0; k < count; ++k) add_sphere({spacing * k, 0, 0}, radius);
  }
  std::string floor_at(double height) {
    return fmt::format("fix floor all wall/gran {} primitive type 1 zplane {}", cement(), height);
  }
  static std::ptrdiff_t rows_in(const std::string& dump) {
    const std::string text = read(dump);
    std::ptrdiff_t rows = 0;
    const std::string heading = "ENTRIES\n";
    for (std::size_t at = text.find(heading); at != std::string::npos;
         at = text.find(heading, at + 1))
      rows += std::stoi(text.substr(at + heading.size()));
    return rows;
  }
};

TEST_F(BondEdits, TheLimitOnBondsCountsThoseOfEarlierTurns) {
  row_of(3);
  run("bond_type 1 youngs_modulus 1e6 \n create_bonds distance 0.03 max_bonds 1 every 2 \n run 10");
  EXPECT_EQ(value("numbonds"), 1);
}

TEST_F(BondEdits, BondsThatAreDeletedAtTheStepOfTheirMakingStayAway) {
  row_of(3);
  run("pair_style gran " + cement() + "\n" + floor_at(-0.02));
  run("compute count all bond/counter \n run 0");
  ASSERT_EQ(value("c_count[3] + c_count[6]"), 5);
  run("delete_bonds all multi \n run 10");
  EXPECT_EQ(value("c_count[3] + c_count[6]"), 0);
  run("pair_style gran " + cement() + "\n run 0");
  EXPECT_EQ(value("c_count[3] + c_count[6]"), 5);
}

TEST_F(BondEdits, OverlappingSpheresStayAtRestWhenTheirBondsAreRemoved) {
  row_of(3, 0.015);
  run("bond_type 1 youngs_modulus 1e6 contact no \n create_bonds gap 0 \n remove_bonds \n run 100");
  EXPECT_THAT(screen(), HasSubstr("Deleted 2 bonds"));
  EXPECT_EQ(value("numbonds"), 0);
  EXPECT_EQ(value("ke"), 0);
  run("write_data a.data");
  EXPECT_THAT(screen(), HasSubstr("2 pairs of fragments overlap without a force"));
}

TEST_F(BondEdits, ARestartFileHasTheBondsThatWereAskedForJustBeforeIt) {
  row_of(3);
  const std::string cementing = "create_bonds distance 0.03";
  run("bond_type 1 youngs_modulus 1e6 \n" + cementing + "\n write_restart a.restart");
  reset();
  run("read_restart a.restart");
  EXPECT_EQ(value("numbonds"), 2);
  run("pair_style none \n run 0");
  EXPECT_THAT(screen(), Not(HasSubstr("state for fix create_bonds")));
  reset();
  run("read_restart a.restart \n" + cementing);
  EXPECT_THAT(screen(), HasSubstr("makes no more"));
}

TEST_F(BondEdits, AWallThatIsDefinedAnewLosesItsBondsButNotTheirCount) {
  row_of(2);
  run(floor_at(-0.02) + "\n compute count all bond/counter \n run 10");
  run("fix floor all wall/gran model hertz primitive type 1 zplane -0.02 \n run 10");
  EXPECT_THAT(screen(), HasSubstr("2 bonds with a wall are removed"));
  EXPECT_EQ(value("c_count[6]"), 0);
  EXPECT_EQ(value("c_count[7]"), 2);
}

TEST_F(BondEdits, AfterARestartOnlyAWallInItsOldPlaceKeepsItsBonds) {
  row_of(2);
  run(floor_at(-0.02) + "\n run 10 \n write_restart a.restart");
  for (const auto& [height, kept] : {std::pair(-0.02, 2), std::pair(-0.021, 0)}) {
    reset();
    run(R"(read_restart a.restart
           fix young   all property/global youngsModulus peratomtype 1e7 1e7
           fix poisson all property/global poissonsRatio peratomtype 0.3 0.3)");
    set_properties("coefficientRestitution 0.5 coefficientFriction 0.5");
    run(floor_at(height) + "\n fix when all property/global tsCreateBond scalar 0");
    run("compute count all bond/counter \n run 10");
    EXPECT_EQ(value("c_count[6]"), kept);
  }
  EXPECT_THAT(screen(), HasSubstr("2 bonds with a wall are removed"));
}

TEST_F(BondEdits, EachBreakIsWrittenOnceWhateverTheStepNumberDoes) {
  row_of(4);
  run(R"(bond_type 1 youngs_modulus 1e3 max_length 0.03
         create_bonds distance 0.026
         dump breaks all bonds/broken 100 breaks.txt
         run 100
         set atom 1 vx -10
         run 80
         reset_timestep 5
         set atom 4 vx 10
         run 295)");
  EXPECT_EQ(value("numbonds"), 1);
  EXPECT_EQ(rows_in("breaks.txt"), 2);
}

TEST_F(BondEdits, HealingByASecondVisitOfTheStepIsAnnounced) {
  row_of(2);
  run("pair_style gran " + cement());
  set_properties("maxDistanceBond 0.026 normalBondStiffnessPerUnitArea 1");
  run("set atom 2 vx 1 \n run 200");
  ASSERT_EQ(value("numbonds"), 0);
  run("reset_timestep 0 \n run 0");
  EXPECT_THAT(screen(), HasSubstr("broken bonds are made anew"));
}

TEST_F(BondEdits, ANewFibreHasAMoleculeIdOfItsOwnAfterTheIdsAreCompressed) {
  run(R"(bond_type 1 youngs_modulus 1e6
         fix pair all particletemplate/multiplespheres 1 density constant 2500 nspheres 2 &
           spheres 0 0 0 0.01  0.02 0 0 0.01 bonded yes
         create_particles template pair mode single position (0, 0, 0)
         create_particles template pair mode single position (0, 0.1, 0)
         group first id 1 2
         delete_atoms group first compress yes
         create_particles template pair mode single position (0, 0.2, 0))");
  EXPECT_EQ(value("mol[1]"), 3);
  EXPECT_EQ(value("mol[3]"), 4);
  EXPECT_EQ(value("mol[4]"), 4);
}

TEST_F(BondEdits, ATemplateThatWouldFallApartIsNamed) {
  run(R"(fix three all particletemplate/multiplespheres 1 density constant 2500 nspheres 3 &
           spheres 0 0 0 0.01  0.02 0 0 0.01  -0.022 0 0 0.01 bonded yes)");
  EXPECT_THAT(screen(), HasSubstr("from sphere 1 of this template to sphere 3"));
}

}  // namespace
}  // namespace scree
