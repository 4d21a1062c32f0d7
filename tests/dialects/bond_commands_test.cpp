#include "support/bond_sandbox.hpp"
#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class BondCommands : public BondSandbox {
 protected:
  /// Along x, 0.025 apart.
  void row_of(int count) {
    for (int k = 0; k < count; ++k) add_sphere({0.025 * k, 0, 0}, radius);
  }
  void bonded_row_of(int count) {
    row_of(count);
    run("bond_type 1 youngs_modulus 1e6 \n create_bonds distance 0.03 \n run 0");
  }
  const BondLaw& law(int type) { return session().simulation.setup().bond_types.laws.at(type); }
};

TEST_F(BondCommands, TheLayoutsOfBondCoeffAreToldApartByTheirLengths) {
  run(R"(bond_style gran
         bond_coeff 1 0.8 1e9 2e9 0 0.011
         bond_coeff 2 0.8 1e9 2e9 1 3e6 4e6
         bond_coeff 3 1.0 0.5 1e9 2e9 1 50 1 3e6 4e6
         bond_coeff 4 1.0 0.5 1e9 2e9 2 1e-6 0.1 7 1 3e6 4e6
         bond_style timoshenko
         bond_coeff 5*6 1.0 0 1e9 2e9 1 0 4 3e6 4e6)");
  EXPECT_EQ(
      law(1),
      (BondLaw{
          .outer_radius = 0.8, .normal = 1e9, .tangential = 2e9, .limits = {.distance = 0.022}}));
  EXPECT_EQ(law(2).limits, (BondLimits{3e6, 3e6, 4e6}));
  EXPECT_EQ(law(3), (BondLaw{.model = BondModel::rod,
                             .inner_radius = 0.5,
                             .normal = 1e9,
                             .tangential = 2e9,
                             .damping = {.ratio = {50, 50, 50, 50}},
                             .limits = {3e6, 3e6, 4e6}}));
  EXPECT_EQ(law(4).damping,
            (BondDamping{.linear = {0.1, 0.1, 0.1, 0.1}, .constant = 1e-6, .quadratic = 7}));
  EXPECT_EQ(law(6).model, BondModel::timoshenko);
}

TEST_F(BondCommands, ALayoutThatIsNotCertainIsRefused) {
  EXPECT_THAT(error_of("bond_coeff 1 1 1e9 1e9 0 1"), HasSubstr("needs a bond_style"));
  run("bond_style gran");
  EXPECT_THAT(error_of("bond_coeff 1 1 0 1 1e9 2 1e9 1e9 0.1 2 5e6 0 300"), HasSubstr("fit both"));
  EXPECT_THAT(error_of("bond_coeff 1 1 0 1 1e9 1e9 1e9 1e9 0.1 0 0 1 1e6 1e6"),
              HasSubstr("layout of LIGGGHTS-PFM"));
  EXPECT_THAT(error_of("bond_coeff 1 1 1e9 1e9 1 1e6"), HasSubstr("fit no layout"));
  EXPECT_THAT(error_of("bond_coeff 1 0.5 0.6 1e9 1e9 1 0 1 1e6 1e6"),
              HasSubstr("inner radius must be below"));
}

TEST_F(BondCommands, ATubeIsStressedAtItsOuterSurface) {
  add_sphere({0, 0, 0}, radius, {}, {0, 0, 1});
  add_sphere({0.025, 0, 0}, radius, {}, {0, 0, -1});
  run(R"(bond_style gran
         bond_coeff 1 0.9 0.6 1e6 4e5 1 0 1 1e32 1e32
         create_bonds distance 0.03
         fix still all freeze
         run 100)");
  // The fibre at the radius 0.009 is strained by that times the angle, over the length.
  EXPECT_NEAR(bonds().at(0).stresses.bending, 1e6 * 0.009 * 2e-3 / 0.025, 1e-6);
}

TEST_F(BondCommands, CreationKeepsToItsTypesItsIntervalAndItsLimits) {
  row_of(5);
  run(R"(set atom 5 type 2
         bond_style gran
         bond_coeff * 1 1e8 1e8 0 1
         fix near all bond/create/gran 10 1 1 0.06 1 6 iparam 2 1
         run 9)");
  EXPECT_EQ(value("numbonds"), 0);
  // The ends would take a second partner, but the two in the middle choose their nearest.
  run("run 1");
  EXPECT_EQ(value("numbond"), 3);
  run("fix_modify near every 0 \n fix mixed all bond/create/gran 1 2 1 0.06 2 1 \n run 1");
  EXPECT_EQ(value("f_mixed[1]"), 1);
  run("run 30");
  EXPECT_EQ(value("f_mixed[2]"), 2);
  EXPECT_EQ(value("f_near[2]"), 3);
  run("delete_bonds all bond 1 remove \n unfix mixed \n run 20");
  EXPECT_EQ(value("numbonds"), 2);
}

TEST_F(BondCommands, AScriptOfFlexibleFibersRunsAsItIs) {
  reset();
  write("fibre.data", R"(A fibre

3 atoms
1 atom types
2 bonds
1 bond types
4 extra bond per atom

-1 1 xlo xhi
-1 1 ylo yhi
-1 1 zlo zhi

Atoms

1 1 0.000 0 0 0.002 1000 1
2 1 0.001 0 0 0.002 1000 1
3 1 0.002 0 0 0.002 1000 1

Bonds

1 1 1 2
2 1 3 2
)");
  run(R"(units si
         atom_style hybrid granular bond/gran n_bondtypes 1 bonds_per_atom 6 disableNormalContact 1
         read_data fibre.data
         mass 1 1.0
         fix m1 all property/global youngsModulus peratomtype 1e7
         fix m2 all property/global poissonsRatio peratomtype 0.3
         fix m3 all property/global coefficientRestitution peratomtypepair 1 0.5
         pair_style gran model hertz
         bond_style gran
         bond_coeff 1 1 0 1e7 4e6 1 0.1 1 1e32 1e32
         special_bonds lj/coul 0 1 1
         fix move all nve/sphere
         compute b all property/local batom1 batom2 btype batom2x bforceX beqdist
         dump b all local 10 bonds.txt c_b[1] c_b[2] c_b[3] c_b[4] c_b[5] c_b[6]
         timestep 1e-6
         run 10)");
  EXPECT_THAT(read("bonds.txt"), testing::EndsWith("1 2 1 0.001 0 0.001 \n2 3 1 0.002 0 0.001 \n"));
  EXPECT_EQ(value("ke"), 0);
}

TEST_F(BondCommands, ADataFileKeepsTheBondsAndNamesABadRow) {
  bonded_row_of(3);
  run("write_data row.data");
  const std::string text = read("row.data");
  EXPECT_THAT(text, testing::EndsWith("Bonds\n\n1 1 1 2\n2 1 2 3\n"));
  run("read_data row.data add append shift 0 0.1 0 \n run 0");
  EXPECT_EQ(bonds().at(3).ids, (BondIds{5, 6}));
  for (const auto& [row, message] :
       {std::pair("2 1 2 9", "there is no particle 9"), std::pair("2 1 2 1", "have a bond already"),
        std::pair("2 1 2 2", "bonded to itself"), std::pair("2 1 2", "there are 3 values")}) {
    reset();
    write("bad.data", text.substr(0, text.size() - 8) + row + "\n");
    EXPECT_THAT(error_of("read_data bad.data"), HasSubstr(message));
  }
  reset();
  EXPECT_THAT(error_of("read_data row.data \n run 0"),
              HasSubstr("bonds of type 1, but that type is not defined"));
}

TEST_F(BondCommands, BondsFollowTheirParticlesThroughDeletionTurningAndCopying) {
  bonded_row_of(6);
  run("group third id 3 \n delete_atoms group third compress yes");
  EXPECT_EQ(value("numbonds"), 3);
  run("displace_atoms all rotate 0 0 0 1 2 3 70 \n replicate 1 2 1 \n run 0");
  std::vector<BondIds> ids;
  for (const BondReport& bond : bonds()) {
    ids.push_back(bond.ids);
    EXPECT_LT(bond.energy, 1e-20);
  }
  EXPECT_EQ(ids, (std::vector<BondIds>{{1, 2}, {3, 4}, {4, 5}, {6, 7}, {8, 9}, {9, 10}}));
}

TEST_F(BondCommands, CopiesOfAPeriodicRingJoinIntoOneLoadedRing) {
  start("p f f");
  for (int k = 0; k < 4; ++k) add_sphere({-0.75 + 0.5 * k, 0, 0}, 0.2, {}, {1.0 * k, 0, 2.0 * k});
  run("bond_type 1 youngs_modulus 1e6 \n create_bonds gap 0.15 \n fix still all freeze \n run 100");
  run("compute budget all energy \n unfix still \n run 0");
  const double energy = value("c_budget[13]");
  run("uncompute budget \n replicate 3 1 1 \n compute budget all energy \n compute pieces all "
      "fragments \n run 0");
  EXPECT_EQ(value("numbonds"), 12);
  EXPECT_EQ(value("c_pieces[1]"), 1);
  EXPECT_NEAR(value("c_budget[13]"), 3 * energy, 1e-8 * energy);
}

TEST_F(BondCommands, FragmentsHaveLabelsAndASizeDistribution) {
  bonded_row_of(10);
  run(R"(group cut id 1 2 4 5
         delete_bonds cut multi remove
         compute pieces all fragments
         compute label all fragment/atom
         compute sizes all fragment/sizes
         write_dump all fragments sizes.txt)");
  EXPECT_EQ(value("c_pieces[1]"), 3);
  EXPECT_NEAR(value("c_pieces[3]"), 0.6, 1e-15);
  EXPECT_NEAR(value("c_pieces[5]"), 0.02 * std::cbrt(6), 1e-15);
  EXPECT_EQ(value("c_label[4][1]"), 2);
  EXPECT_EQ(value("c_label[10][2]"), 6);
  EXPECT_NEAR(value("c_sizes[2][5]"), 0.4, 1e-15);
  EXPECT_THAT(read("sizes.txt"), HasSubstr("label particles mass diameter passing \n1 1 "));
  EXPECT_THAT(error_of("fix mean all ave/time 1 1 1 c_sizes mode vector"),
              HasSubstr("dump fragments"));
}

TEST_F(BondCommands, InsertedClustersAreBondedAndTurnAsOne) {
  run(R"(bond_style gran
         bond_coeff 2 1 1e9 1e9 0 1
         fix a all particletemplate/multiplespheres 1 density constant 2500 nspheres 3 &
           spheres 0 0 0 0.01  0.02 0 0 0.01  0.02 0.02 0 0.01 bonded yes bond_type 2
         fix b all particletemplate/multiplespheres 1 density constant 2500 nspheres 3 &
           spheres 0 0 0 0.01  0.05 0 0 0.01  0 0.05 0 0.01 bonded yes/explicit nbond_pairs 3 1 2 3 2 1 3 bond_type 2
         fix mix all particledistribution/discrete/numberbased 1 2 a 0.5 b 0.5
         region room block -0.8 0.8 -0.8 0.8 -0.8 0.8
         fix fill all insert/pack seed 5 distributiontemplate mix insert_every once region room &
           particles_in_region 10 vel uniform 0 0 0 0.1 0.1 0.1 omega constant 3 0 4
         compute pieces all fragments
         run 200)");
  EXPECT_EQ(value("numbonds"), 5 * 2 + 5 * 3);
  EXPECT_EQ(value("c_pieces[1]"), 10);
  for (const BondReport& bond : bonds()) EXPECT_LT(bond.energy, 1e-6 * value("ke"));
}

TEST_F(BondCommands, MistakesAreNamed) {
  row_of(2);
  EXPECT_THAT(error_of("pair_style gran model hertz stressBreak on"),
              HasSubstr("has the option 'stressBreak'"));
  EXPECT_THAT(error_of("pair_style gran " + cement("disableTangentialWhenBonded on")),
              HasSubstr("needs 'disableNormalWhenBonded on'"));
  EXPECT_THAT(error_of("pair_style gran " + cement("stressBreak on") + "\n run 0"),
              HasSubstr("maxSigmaBond"));
  run("pair_style gran " + cement());
  set_properties("createDistanceBond 25");
  EXPECT_THAT(error_of("run 0"), HasSubstr("10 times the largest radius"));
  run("pair_style gran " + cement() + "\n reset_timestep 7 \n run 0");
  EXPECT_THAT(screen(), HasSubstr("tsCreateBond is 0, but this run starts at step 7"));
  EXPECT_THAT(error_of("fix make all bond/create/gran 1 1 1 0.03 4 6 \n run 0"),
              HasSubstr("bond_coeff 4"));
}

TEST_F(BondCommands, APairOfMaterialsWithABondRadiusOfZeroGetsNoBonds) {
  row_of(3);
  run("set atom 3 type 2 \n pair_style gran " + cement());
  run("fix radiusMultiplierBond all property/global radiusMultiplierBond peratomtypepair 2 1 0 0 0 "
      "\n run 0");
  EXPECT_EQ(value("numbonds"), 1);
}

using KeywordBonds = KeywordSandbox;

TEST_F(KeywordBonds, AMaterialWithoutBondPropertiesGetsNoBonds) {
  run(R"(materials {steel}
         material_properties steel density 7800 youngsModulus 1e7 poissonsRatio 0.3 coefficientRestitution 0.5 coefficientFriction 0.4
         material_interaction_properties glass steel coefficientRestitution 0.5 coefficientFriction 0.4
         material_properties glass radiusMultiplierBond 1 bondYm 1e6 bondPoissonsRatio 0.3 createGapBond 0.002 &
           tsCreateBond 0 maxDistanceBond 1
         particle_contact_model normal hertz tangential history cohesion bond settings dampingBond off bondModel timoshenko
         particle_template id shot material steel radius 0.01
         create_particles template shot mode single position (0.042, 0, 0))");
  add_ball({0, 0, 0});
  add_ball({0.021, 0, 0});
  run("simulate time_steps 1");
  EXPECT_EQ(value("numbonds"), 1);
}

TEST_F(KeywordBonds, AStreamLetsEachFibreGoInOnePiece) {
  run(R"(bond_type 1 youngs_modulus 1e6 tensile_strength 1e3 shear_strength 1e3
         particle_template id fibre material glass shape fiber radius 0.005 spheres 8
         particle_distribution id fibres templates {fibre} fractions {1}
         fix face all mesh/surface/planar file floor.stl
         fix pour all insert/stream seed 3 distributiontemplate fibres insertion_face face extrude_length 0.1 &
           nparticles 12 particlerate 1e6 vel uniform 0 0 -5 0.1 0.1 0.1
         calculate bond_count id bonds
         simulate time_steps 4000)");
  EXPECT_EQ(value("id_bonds.intact"), 12 * 7);
  EXPECT_LT(value("bound(all,zmax)"), 0);
  EXPECT_EQ(value("mol[9]"), value("mol[16]"));
  EXPECT_THAT(
      error_of("particle_template id b material glass shape fiber radius 2 spheres 3 spacing 1.9"),
      HasSubstr("at least the radius"));
}

}  // namespace
}  // namespace scree
