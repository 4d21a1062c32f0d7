#include <cmath>

#include "support/sandbox.hpp"

// Luding's friction, multicontact surfaces, coarse-graining, the other pair styles, and what heat
// conduction reports. Recorded numbers are those of LIGGGHTS 3.8 for the same scripts.

namespace scree {
namespace {

using testing::HasSubstr;

class PairStyles : public Sandbox {
 protected:
  /// One material, and no integrator, so the spheres keep their places and their velocities.
  void open_box(const std::string& first = "") {
    reset();
    run(first + R"(
        units si
        boundary f f f
        region box block -1 1 -1 1 -1 1
        create_box 1 box
        timestep 1e-5
        fix young all property/global youngsModulus peratomtype 1e7
        fix poisson all property/atomtype poissonsRatio peratomtype 0.3
        fix p all custom_property/global overlapExponent scalar 1.5
        fix chi all property/global adhesionExponent scalar 1.2)");
    atoms_ = 0;
    define({{"coefficientRestitution", 0.6},
            {"coefficientFriction", 0.5},
            {"coefficientRollingFriction", 0.1},
            {"coefficientRollingViscousDamping", 0.3},
            {"LoadingStiffness", 2e4},
            {"UnloadingStiffness", 3},
            {"coefficientAdhesionStiffness", 0.2},
            {"coefficientPlasticityDepth", 0.05},
            {"pullOffForce", 0},
            {"surfaceEnergy", 5},
            {"FrictionViscosity", 0.05},
            {"FluidViscosity", 0.35},
            {"coeffFrictionStiffness", 0.4},
            {"coeffRollingStiffness", 0.15}});
  }

  void define(const std::vector<std::pair<std::string, double>>& properties) {
    for (const auto& [name, number] : properties) {
      run(fmt::format("fix {0} all property/atomtypepair {0} peratomtypepair 1 {1}", name, number));
    }
  }

  void place(const Vec3& centre, double radius) {
    run(fmt::format("create_atoms 1 single {} {} {}\nset atom {} diameter {} density 2500",
                    centre.x, centre.y, centre.z, ++atoms_, 2 * radius));
  }

  /// The force on the second of three spheres, once the bulges have settled.
  double multicontact_force(const Vec3& second, double radius2, const Vec3& third, double radius3,
                            const std::string& more = "") {
    open_box();
    place({}, 0.01);
    place(second, radius2);
    place(third, radius3);
    run("pair_style gran model hertz tangential history surface multicontact\n" + more +
        "\nrun 30");
    return value("fz[2]");
  }

 private:
  int atoms_ = 0;
};

TEST_F(PairStyles, LudingFrictionSticksUpToTheLoadAboveAdhesionAndThenSlips) {
  open_box();
  place({}, 0.01);
  place({0, 0, -0.0299}, 0.02);
  define({{"coefficientAdhesionStiffness", 0.7}, {"pullOffForce", -0.5}});
  run("pair_style gran model luding tangential tan_luding\nset atom 1 vx 1\nrun 21");
  // The normal of the half step gives a sliding pair a small normal speed.
  EXPECT_NEAR(value("fx[1]"), -1.89898, 1e-5);
  run("run 1");
  EXPECT_NEAR(value("fx[1]"), -0.595, 3e-4);
  run("run 1");
  EXPECT_NEAR(value("fx[1]"), -0.89398, 3e-4);
}

TEST_F(PairStyles, LudingRollingHasItsSpringItsDamperAndItsLimit) {
  for (const std::string torsion : {"off", "on"}) {
    open_box();
    place({}, 0.01);
    place({0, 0, -0.0299}, 0.02);
    // LIGGGHTS also winds this spring at step 0, so these are its torques at step 3.
    run("pair_style gran model luding rolling_friction luding torsion " + torsion +
        "\nset atom 1 omegax 1 omegaz 2\nrun 4");
    EXPECT_NEAR(value("tqx[1]"), -0.001149412895, 1e-10);
    EXPECT_NEAR(value("tqz[1]"), torsion == "on" ? -0.002298825791 : 0, 1e-10);
    run("set atom 1 omegax 1000 omegaz 0\nrun 100");
    EXPECT_NEAR(value("tqx[1]"), -0.0016, 1e-10);
  }
}

TEST_F(PairStyles, EdinburghWithAGivenStiffnessRebounds) {
  open_box();
  place({}, 0.01);
  place({0, 0, -0.0301}, 0.02);
  define({{"coefficientRestitution", 1},
          {"LoadingStiffness", 2e6},
          {"pullOffForce", -0.05},
          {"surfaceEnergy", 50}});
  run(R"(pair_style gran model edinburgh/stiffness tangential history
         set atom 1 vz -1
         timestep 1e-6
         fix move all nve/sphere
         run 6000)");
  EXPECT_NEAR(value("vz[1]"), 0.346709487196582, 1e-6);
}

// LIGGGHTS puts the points of contact a little differently, by a share of the bulge.
TEST_F(PairStyles, ASphereBulgesAtOneContactUnderTheForceAtAnother) {
  const auto expect_force = [](double force, double recorded) {
    EXPECT_NEAR(force, recorded, 2e-4 * recorded);
  };
  expect_force(multicontact_force({0, 0, 0.019}, 0.01, {0, 0, -0.018}, 0.01), 20.1048149464);
  expect_force(multicontact_force({0, 0, 0.019}, 0.01, {0, 0, -0.018}, 0.01,
                                  "fix bulge all multicontact/halfspace geometric_prefactor 2"),
               23.51437313);
  expect_force(multicontact_force({0, 0, 0.024}, 0.015, {0.016, 0, -0.005}, 0.008), 18.8018360474);
  // The bulge closes a gap.
  expect_force(multicontact_force({0, 0, 0.02001}, 0.01, {0, 0, -0.016}, 0.01), 4.12142408658);
}

// The force is that of LIGGGHTS for the positive side. On the other it gives 87.5458.
TEST_F(PairStyles, MirrorImagesBulgeAlike) {
  for (const double y : {0.017, -0.017}) {
    EXPECT_NEAR(multicontact_force({0, 0, 0.017}, 0.01, {0, y, 0}, 0.01), 87.5438113762, 1e-9);
  }
}

// Opposite a load F at the distance d, the bulge is g (1 + nu) (3 - 2 nu) F / (2 pi E d).
TEST_F(PairStyles, ASphereBulgesOppositeAWall) {
  const double per_force = 1.125 * 1.3 * 2.4 / (2 * pi * 1e7 * 0.0185);
  const auto hertz = [](double radius, double overlap) {
    return 4.0 / 3 * test_young * std::sqrt(radius) * std::pow(overlap, 1.5);
  };
  double in_pair = 0;
  for (int k = 0; k < 50; ++k) {
    in_pair = hertz(0.005, 0.001 + per_force * hertz(0.01, 0.001 + per_force * in_pair));
  }
  const double force = multicontact_force({0, 0, 0.019}, 0.01, {0.5, 0, 0.5}, 0.01,
                                          "fix floor all wall/gran model hertz tangential history "
                                          "surface multicontact primitive type 1 zplane -0.009");
  EXPECT_NEAR(force, in_pair, 1e-7 * in_pair);
}

TEST_F(PairStyles, ASurfaceThatDoesNotReachItsNeighbourGivesNoForce) {
  EXPECT_EQ(multicontact_force({0, 0, 0.0205}, 0.01, {0, 0, -0.018}, 0.01,
                               "pair_style gran model luding surface multicontact\n"
                               "set atom 2 vz -1"),
            0);
}

TEST_F(PairStyles, AMulticontactSurfaceIsInAllModelsOrInNone) {
  open_box();
  place({}, 0.01);
  EXPECT_THAT(error_of("pair_style gran model hertz\nfix bulge all multicontact/halfspace\nrun 1"),
              HasSubstr("needs 'surface multicontact'"));
  EXPECT_THAT(error_of("pair_style gran model hertz surface multicontact\n"
                       "fix floor all wall/gran model hertz primitive type 1 zplane -0.5\nrun 1"),
              HasSubstr("of all walls alike"));
  EXPECT_THAT(
      error_of("pair_style gran model hertz cohesion easo/capillary/viscous surface multicontact"),
      HasSubstr("liquid bridges need 'surface default'"));
}

TEST_F(PairStyles, CoarseParticlesCollideAsTheTrueGrainsDo) {
  for (const std::string laws : {"hooke/stiffness tangential history",
                                 "hooke/stiffness tangential history absolute_damping on",
                                 "hertz tangential history cohesion sjkr rolling_friction epsd"}) {
    std::vector<Vec3> velocities;
    for (const double factor : {1.0, 4.0}) {
      open_box(fmt::format("coarsegraining {}", factor));
      define({{"kn", 1e5},
              {"kt", 5e4},
              {"gamman", 900},
              {"gammat", 400},
              {"gamman_abs", 5},
              {"gammat_abs", 2},
              {"cohesionEnergyDensity", 1e5}});
      place({}, 0.01);
      place({0, 0, -0.0201 * factor}, 0.01);
      EXPECT_EQ(value("r[2]"), 0.01 * factor);
      run(
          fmt::format("pair_style gran model {}\nset atom 1 vx 0.3 vz -1\ntimestep {}\n"
                      "fix move all nve/sphere\nrun 300",
                      laws, 1e-5 * factor));
      velocities.push_back(vector("v", 2));
    }
    EXPECT_LT(velocities[0].z, -0.5);
    EXPECT_TRUE(near(velocities[1], velocities[0], 1e-6)) << laws;
  }
}

TEST_F(PairStyles, CoarseGrainingEnlargesTemplates) {
  open_box("coarsegraining 3");
  run(R"(fix grain all particletemplate/sphere 11 density constant 2500 radius lognormal -5 0.01
         fix clump all particletemplate/multisphere 13 density constant 2500 nspheres 1 &
             spheres 0 0 0 0.01 mass 2 inertia_tensor 1 0 0 1 0 1 use_volume
         fix mix all particledistribution/discrete 12 1 grain 1
         fix pack all insert/pack seed 5 distributiontemplate mix region box insert_every once &
             particles_in_region 100 overlapcheck yes all_in yes
         compute size all reduce ave radius
         run 1)");
  EXPECT_EQ(value("atoms"), 100);
  EXPECT_NEAR(value("c_size"), 3 * std::exp(-5), 1e-4);
  EXPECT_THAT(screen(), HasSubstr("mass 54,"));
  EXPECT_THAT(screen(), HasSubstr("bounding radius 0.03, inertia 243 "));
  EXPECT_THAT(error_of("coarsegraining 2"), HasSubstr("once, before any template"));
}

TEST_F(PairStyles, CoarseGrainingChecksTheLaws) {
  open_box("coarsegraining 2");
  EXPECT_THAT(error_of("pair_style gran model thornton_ning"), HasSubstr("under thornton_ning"));
  EXPECT_THAT(error_of("fix floor all wall/gran model luding primitive type 1 zplane 0"),
              HasSubstr("under luding"));
  open_box("coarsegraining 2 model_check warn");
  run("pair_style gran model edinburgh");
  EXPECT_THAT(screen(), HasSubstr("under edinburgh"));
}

TEST_F(PairStyles, PairsCanBeLeftOut) {
  start();
  add_sphere({}, 0.01);
  add_sphere({0, 0, 0.019}, 0.01);
  add_sphere({0.019, 0, 0}, 0.01);
  const double hertz = 4.0 / 3 * test_young * std::sqrt(0.005) * std::pow(0.001, 1.5);
  const auto expect_force = [&](const std::string& script, const Vec3& share) {
    run(script + "\nrun 0");
    EXPECT_TRUE(near(vector("f", 1), -hertz * share, 1e-6 * hertz)) << script;
  };
  expect_force(R"(set atom 3 type 2
                  pair_style hybrid gran model hertz bubble model hertz
                  pair_coeff * * gran
                  pair_coeff 2 2 bubble)",
               {1, 0, 1});
  expect_force("pair_coeff * 2 none", {0, 0, 1});
  expect_force("pair_coeff 1 2 gran\npair_coeff 1 1 none", {1, 0, 0});
  expect_force("pair_modify compute no", {});
  expect_force("pair_modify compute yes", {1, 0, 0});
  expect_force("pair_style none", {});
  expect_force("pair_style gran_bubble model hertz", {1, 0, 1});
  EXPECT_THAT(error_of("pair_style hybrid gran model hertz bubble model hooke"),
              HasSubstr("all pairs have the same laws"));
  EXPECT_THAT(error_of("pair_coeff 1 3 none"), HasSubstr("type"));
}

TEST_F(PairStyles, HeatConductionReportsItsContacts) {
  open_box();
  place({}, 0.01);
  place({0.012, 0, 0.02}, 0.015);
  place({0, -0.0195, 0}, 0.01);
  run(R"(pair_style gran model hertz tangential history heating_normal_hertz off
         fix floor all wall/gran model hertz primitive type 1 zplane -0.0099 temperature 500 &
             store_force_contact yes
         fix conductivity all property/global thermalConductivity peratomtype 10
         fix capacity all property/global thermalCapacity peratomtype 1e12
         fix heat all heat/gran initial_temperature 300 store_contact_data yes
         set atom 2 property/atom Temp 400
         set atom 3 property/atom Temp 250
         run 2)");
  const std::vector<std::pair<std::string, double>> recorded{
      {"f_directionalHeatFlux[1][1]", -0.09348736632},
      {"f_directionalHeatFlux[1][2]", -0.03840016641},
      {"f_directionalHeatFlux[2][3]", -0.1558122772},
      {"f_nContactsConduction[1]", 2},
      {"f_contactAreaConduction[1]", 3.810263902e-05},
      {"f_wallHeattransferCoeff[3]", 0.05000707702},
      {"f_wallHeatFlux[3]", 250 * 0.05000707702}};
  for (const auto& [name, number] : recorded) {
    EXPECT_NEAR(value(name), number, 1e-8 * std::abs(number)) << name;
  }
}

TEST_F(PairStyles, AScalarGrowsByItsSource) {
  open_box();
  place({}, 0.01);
  run(R"(fix capacity all property/global room peratomtype 7
         fix plain all transportequation/scalar equation_id a quantity A default_value 3 &
             flux_quantity flowA source_quantity gainA capacity_quantity none
         enable_scalar_transport id held quantity B default_value 3 flux_quantity flowB &
             source_quantity gainB capacity_quantity room
         set atom 1 property/atom gainA 5 property/atom gainB 5
         run 10)");
  EXPECT_NEAR(value("f_plain"), 3.0005, 1e-13);
  EXPECT_NEAR(value("f_B[1]"), 3.00682092613251, 1e-13);
  EXPECT_NEAR(value("f_held"), 0.220411485751286, 1e-13);
}

TEST_F(PairStyles, TheKeywordDialectHasTheLawsTheHeatAndCoarseGraining) {
  run(R"(particle_shape sphere
         materials {clay}
         simulation_domain low (-1, -1, -1) high (1, 1, 1)
         simulation_timestep 1e-5
         material_properties clay density 2500 youngsModulus 1e7 poissonsRatio 0.3 &
             coefficientRestitution 0.6 coefficientFriction 0.5 LoadingStiffness 2e4 &
             UnloadingStiffness 3 pullOffForce -0.1 surfaceEnergy 5 overlapExponent 1 &
             adhesionExponent 1 FluidViscosity 1 FrictionViscosity 1 coeffFrictionStiffness 1 &
             thermalConductivity 10 thermalCapacity 1
         particle_contact_model normal edinburgh/stiffness tangential tan_luding surface off &
             settings computeDissipatedEnergy on
         particle_template id grain material clay radius 0.005 coarsegraining 2
         enable_heat_transfer id heat initial_particle_temperature 300 &
             maximum_particle_temperature 301 number_of_shells 1 enable_radiation no
         create_particles grain single 0 0 0
         create_particles grain single 0 0 0.0199
         set atom 1 property/atom heatSource 100
         set atom 2 property/atom heatSource 1e6
         run 0)");
  EXPECT_NEAR(value("fz[2]"), 2e4 * 1e-4 - 0.1, 1e-6);
  run("run 1");
  EXPECT_NEAR(value("f_Temp[1]"), 300 + 100 * 1e-5 / test_mass(0.01), 1e-10);
  EXPECT_EQ(value("f_Temp[2]"), 301);
  EXPECT_THAT(error_of("enable_heat_transfer initial_particle_temperature 1 number_of_shells 9"),
              HasSubstr("Biot"));
}

}  // namespace
}  // namespace scree
