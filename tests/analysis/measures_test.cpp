#include <map>
#include <random>
#include <set>

#include "dialects/session.hpp"
#include "particles/particles.hpp"
#include "support/lattice_sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;
using Measures = LatticeSandbox;

constexpr double lattice_fraction = sphere_volume(0.202) / 0.064;

TEST_F(Measures, ALatticeHasItsClosedForms) {
  fill();
  run(R"(compute s all pressure
         compute f all fabric contact
         compute z all coordination
         compute e all void/ratio
         compute u all unbalanced
         calculate stress id s2
         calculate void_ratio id e2
         run 0)");
  for (int k = 1; k <= 6; ++k) {
    EXPECT_NEAR(output("c_s", k), k <= 3 ? lattice_stress() : 0, 1e-9 * lattice_stress());
    EXPECT_NEAR(output("c_f", k), k <= 3 ? 1.0 / 3 : 0, 1e-15);
  }
  EXPECT_NEAR(value("c_s"), lattice_stress(), 1e-9 * lattice_stress());
  EXPECT_EQ(value("c_s"), value("id_s2.p"));
  EXPECT_NEAR(value("c_s[8]/c_s[7]"), 0, 1e-9);
  EXPECT_NEAR(value("c_f"), 0, 1e-14);
  EXPECT_EQ(value("c_z"), 6);
  EXPECT_NEAR(value("c_e"), 1 / lattice_fraction - 1, 1e-14);
  EXPECT_NEAR(value("id_e2.porosity"), 1 - lattice_fraction, 1e-14);
  EXPECT_LT(value("c_u[2]"), 1e-6);
}

TEST_F(Measures, AnyWholePeriodsOfALatticeStandForIt) {
  fill();
  // The last two reach through periodic faces, as do the spheres that they cut.
  for (const char* bounds :
       {"-0.33 0.47 0.05 0.45 -0.71 0.49", "-1 -0.2 0.13 0.53 INF INF", "0.6 7 INF INF INF INF"}) {
    run(fmt::format(R"(region part block {}
                       compute s all pressure region part
                       compute e all void/ratio region part
                       run 0)",
                    bounds));
    EXPECT_NEAR(value("c_e[3]"), lattice_fraction, 1e-8) << bounds;
    EXPECT_NEAR(value("c_s[2]") / lattice_stress(), 1, 1e-8) << bounds;
    run("uncompute s \n uncompute e \n region part delete");
  }
}

TEST_F(Measures, TheStressBetweenWallsIsTheirLoadOverTheirArea) {
  start();
  for (const double x : {-0.19, 0.0, 0.19}) add_sphere({x, 0, 0}, 0.1);
  // At these places a wall pushes as hard as a neighbour.
  const double wall = 0.29 - 0.01 / std::cbrt(2);
  run(fmt::format(
      R"(fix left all wall/gran model hertz tangential history primitive type 1 xplane -{0}
                     fix right all wall/gran model hertz tangential history primitive type 1 xplane {0}
                     variable room equal 2*{0}*0.04
                     compute s all pressure volume v_room
                     compute pairs all pressure pair volume v_room
                     compute old all pressure thermo_temp
                     compute z all coordination
                     compute inner all coordination walls no
                     compute f all fabric
                     run 0)",
      wall));
  const double force = hertz_force(0.05, 0.01);
  EXPECT_NEAR(value("c_s[1]"), force / 0.04, 1e-6);
  EXPECT_NEAR(value("c_s[8]"), force / 0.04, 1e-6);
  EXPECT_NEAR(value("c_pairs[1]*v_room"), force * 0.38, 1e-6);
  EXPECT_NEAR(value("c_old*3*vol"), force * 0.38, 1e-6);
  EXPECT_EQ(value("c_z"), 2);
  EXPECT_DOUBLE_EQ(value("c_inner[1]"), 4.0 / 3);
  EXPECT_EQ(value("c_inner[2]"), 2);
  EXPECT_DOUBLE_EQ(value("c_inner[3]"), 2.0 / 3);
  EXPECT_DOUBLE_EQ(value("c_f"), 7.5);
}

TEST_F(Measures, KineticStressLeavesOutTheMeanFlow) {
  start();
  add_sphere({}, 0.1, {11, 2, 0});
  add_sphere({0.5, 0, 0}, 0.1, {9, -2, 0});
  run("compute s all pressure ke \n compute old all pressure thermo_temp ke");
  const double density = 2 * test_mass(0.1) / 8;
  EXPECT_NEAR(value("c_s[1]"), density, 1e-12);
  EXPECT_NEAR(value("c_s[4]"), 2 * density, 1e-12);
  EXPECT_NEAR(value("c_old[1]"), 101 * density, 1e-10);
}

TEST_F(Measures, ClumpsCountAsBodies) {
  fill_with_clumps(250);
  run(R"(compute s all pressure virial
         compute everywhere all pressure virial region box
         compute f all fabric branch
         compute z all coordination
         compute e all void/ratio)");
  // The oracle adds up contacts pair by pair, with the nearest images of the centres of mass.
  const Particles& p = session().simulation.particles();
  const auto centre = [&](Index i) { return p.sphere[i].centre - p.arm(i); };
  std::map<std::pair<ParticleId, ParticleId>, Vec3> branches;
  double xx = 0;
  double xy = 0;
  const std::vector<ContactReport> contacts = session().simulation.contacts(true, false);
  for (const ContactReport& c : contacts) {
    Vec3 branch = centre(c.index[0]) - centre(c.index[1]);
    for (int k = 0; k < 3; ++k) branch[k] = std::remainder(branch[k], 2);
    xx += branch.x * c.force.x / 8;
    xy += branch.x * c.force.y / 8;
    branches[{p.body_id(c.index[0]), p.body_id(c.index[1])}] = unit_or_zero(branch);
  }
  ASSERT_GT(branches.size(), 50U);
  ASSERT_GT(contacts.size(), branches.size());
  double fabric_yz = 0;
  for (const auto& [ids, direction] : branches) fabric_yz += direction.y * direction.z;
  const double clumps = value("atoms/3");
  const auto pairs = static_cast<double>(branches.size());
  EXPECT_NEAR(value("c_s[1]"), xx, 1e-12 * xx);
  EXPECT_NEAR(value("c_s[4]"), xy, 1e-12 * xx);
  EXPECT_NEAR(value("c_everywhere[1]"), xx, 1e-8 * xx);
  EXPECT_NEAR(value("c_f[6]"), fabric_yz / pairs, 1e-12);
  EXPECT_DOUBLE_EQ(value("c_z"), 2 * pairs / clumps);
  EXPECT_DOUBLE_EQ(value("c_z[4]"), 2 * static_cast<double>(contacts.size()) / clumps);
  EXPECT_NEAR(value("c_e[4]"), value("mass(all)") / 2500, 1e-12);
}

TEST_F(Measures, TheUnbalancedForceIsTheMeanResultantOverTheMeanContactForce) {
  start();
  for (const double x : {-0.19, 0.0, 0.19, 0.8}) add_sphere({x, 0, 0}, 0.1);
  run("compute u all unbalanced \n run 0");
  EXPECT_NEAR(value("c_u"), 0.5, 1e-6);
  EXPECT_NEAR(value("c_u[2]"), 1, 1e-6);
  run("group end id 1 \n fix hold end freeze \n run 0");
  EXPECT_NEAR(value("c_u"), 1.0 / 3, 1e-6);
}

TEST_F(Measures, TheInertialNumberTakesItsRateFromTheParticles) {
  fill();
  run(R"(variable flow atom 0.02*y+5
         velocity all set v_flow 0 0
         compute s all pressure
         compute fitted all inertial
         compute given all inertial shear_rate -3
         run 0)");
  const auto time = [&] { return 2 * radius * std::sqrt(2500 / value("c_s")); };
  EXPECT_NEAR(value("c_fitted"), 0.02 * time(), 1e-12);
  EXPECT_NEAR(value("c_given"), 3 * time(), 1e-12);
}

TEST_F(Measures, TheFlowOfAShearedBoxIsNoAgitation) {
  fill();
  run("set group all diameter 0.2");
  shear(30);
  run(R"(region part block -1 -0.2 -0.5 0.3 INF INF
         compute s all pressure
         compute whole all inertial
         compute part all inertial region part
         fix fields all ave/continuum 1 1 1000 width 0.3 cells 4 20 1
         fix layers all ave/spatial 1 1 1000 y lower 0.4 vx
         run 1000)");
  ASSERT_NEAR(value("xy"), 0.6, 1e-9);
  EXPECT_NEAR(value("c_s[1]"), 0, 1e-12);
  EXPECT_NEAR(value("c_whole[2]"), 30, 1e-9);
  EXPECT_NEAR(value("c_part[2]"), 30, 1e-9);
  EXPECT_NEAR(value("f_layers[2][3]"), 18, 1e-9);
  EXPECT_NEAR(value("max(f_fields[9])"), 0, 1e-12);
  EXPECT_NEAR(value("ave(f_fields[4])"), value("mass(all)/vol"), 1e-9);
  // The first cells have the images below the box among their neighbours.
  EXPECT_NEAR(value("ave(f_fields[6])"), 30, 0.01);
  EXPECT_NEAR(value("f_fields[1][6]"), 1.5, 0.05);
}

TEST_F(Measures, LaceysIndexGoesFromSegregatedToRandom) {
  start();
  std::mt19937 random(7);
  const auto some = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
  for (int k = 0; k < 4000; ++k) add_sphere({some(), some(), some()}, 0.001);
  run(R"(region half block 0 INF INF INF INF INF
         set region half type 2
         group early id <= 1000
         compute apart all mixing tracer_type 2 cell_size 0.25
         calculate mixing_index id mixed tracer_group early cell_size 0.25)");
  EXPECT_NEAR(value("c_apart"), 0, 1e-14);
  // Over 512 cells of 8, the index of a random mixture scatters by 0.009.
  EXPECT_NEAR(value("id_mixed.index"), 1, 0.03);
  EXPECT_EQ(value("id_mixed.tracer_share"), 0.25);

  start();
  for (const double x : {-0.9, -0.8, -0.7, -0.6, 0.6, 0.7, 0.8, 0.9})
    add_sphere({x, 0.5, 0.5}, 0.001);
  run("group some id 1 2 3 5 \n compute m all mixing tracer_group some cell_size 1");
  EXPECT_DOUBLE_EQ(value("c_m[2]"), 1.0 / 16);
  EXPECT_DOUBLE_EQ(value("c_m"), (0.25 - 1.0 / 16) / (0.25 - 0.25 / 7));
}

TEST_F(Measures, TheTracersMayBeAMaterialByName) {
  run(R"(simulation_domain low (0, 0, 0) high (1, 1, 1)
         materials {sand, salt}
         create_atoms 1 single 0.1 0.1 0.1
         create_atoms 1 single 0.2 0.1 0.1
         create_atoms 1 single 0.8 0.1 0.1
         create_atoms 2 single 0.9 0.1 0.1
         set group all diameter 0.01 density 2000
         calculate mixing_index id mixed tracer_type salt cell_size 0.5)");
  EXPECT_EQ(value("id_mixed.tracer_share"), 0.25);
}

TEST_F(Measures, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"compute f all fabric radius contact", "scaled deviatoric tensors"},
      {"compute f all fabric contact branch", "one kind of fabric"},
      {"compute m all mixing", "needs one of: tracer_group, tracer_type"},
      {"region far block 3 4 3 4 3 4 \n compute e all void/ratio region far \n print $(c_e)",
       "outside the box"},
      {"compute e all void/ratio volume v_v \n variable v equal c_e[5] \n print $(c_e)",
       "needs its own result"},
      {"compute s all pressure \n print $(c_s)", "add 'run 0'"}};
  for (const auto& [script, cause] : cases) {
    fill();
    EXPECT_THAT(error_of(script), HasSubstr(cause)) << script;
  }
}

}  // namespace
}  // namespace scree
