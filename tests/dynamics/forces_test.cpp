#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class BodyForces : public Sandbox {
 protected:
  /// The force on a sphere at (0.1, 0.2, 0.3) that moves at (1, 2, 3).
  Vec3 force_under(const std::string& fixes) {
    start();
    add_sphere({0.1, 0.2, 0.3}, 0.01, {1, 2, 3});
    run(fixes + "\n run 0");
    return vector("f", 1);
  }
};

TEST_F(BodyForces, GravityTakesEveryFormOfDirection) {
  const double m = test_mass(0.01);
  EXPECT_TRUE(near(force_under("fix g all gravity 10 vector 0 3 -4"), m * Vec3{0, 6, -8}, 1e-15));
  EXPECT_TRUE(
      near(force_under("fix g all gravity 10 chute 30"), m * Vec3{5, 0, -std::sqrt(75)}, 1e-15));
  EXPECT_TRUE(near(force_under("fix g all gravity v_g spherical -90 90 \n variable g equal 2"),
                   m * Vec3{0, -2, 0}, 1e-15));
}

TEST_F(BodyForces, FreeFallIsExact) {
  force_under("fix g all gravity 10 vector 0 0 -1");
  run("run 10000");
  EXPECT_TRUE(near(vector("", 1), {0.2, 0.4, 0.3 + 0.3 - 0.05}, 1e-11));
}

TEST_F(BodyForces, ActInScriptOrder) {
  EXPECT_TRUE(
      near(force_under("fix a all addforce 1 2 3 \n fix s all setforce NULL 7 0"), {1, 7, 0}, 0));
  EXPECT_EQ(value("f_s[3]"), 3);
  EXPECT_TRUE(
      near(force_under("fix a all addforce 1 2 3 \n fix f all freeze \n fix b all addforce 4 0 0"),
           {4, 0, 0}, 0));
  EXPECT_EQ(value("f_f[2]"), 2);
  const std::string wall = "fix w all wall/gran model hertz primitive type 2 zplane 0.305 \n";
  EXPECT_EQ(force_under(wall + "fix f all freeze").z, 0);
  EXPECT_LT(force_under("fix f all freeze \n" + wall).z, 0);
}

TEST_F(BodyForces, TakeFormulasRegionsAndScales) {
  EXPECT_TRUE(
      near(force_under("variable f atom -10*y+vz \n fix a all addforce v_f 0 0"), {1, 0, 0}, 0));
  EXPECT_TRUE(
      near(force_under("region r sphere 0 0 0 0.1 \n fix a all addforce 1 0 0 region r"), {}, 0));
  EXPECT_TRUE(near(force_under("fix v all viscous 2 scale 1 0.25 scale 2 9"), {-0.5, -1, -1.5}, 0));
}

TEST_F(BodyForces, FollowAVariableThatIsRedefinedBetweenRuns) {
  force_under("variable f equal 1 \n variable g equal 2*v_f \n fix a all addforce v_g 0 0");
  run("variable f equal 5 \n run 0");
  EXPECT_EQ(value("fx[1]"), 10);
}

TEST_F(BodyForces, AdaptResizesAtConstantDensity) {
  force_under(
      "compute r all property/atom radius \n variable d atom 2.2*c_r \n fix grow all adapt 2 atom "
      "diameter v_d");
  run("run 3 \n run 2");
  EXPECT_NEAR(value("r[1]"), 0.01331, 1e-15);
  EXPECT_NEAR(value("mass[1]"), test_mass(0.01331), 1e-15);
}

TEST_F(BodyForces, AdaptReplacesOnlyItsOwnKind) {
  force_under("fix grow all adapt 1 atom diameter 2 scale yes");
  run("fix grow all adapt 1 atom diameter 1.5 scale yes \n run 1");
  EXPECT_NEAR(value("r[1]"), 0.03, 1e-15);
  EXPECT_THAT(error_of("fix drag all viscous 1 \n fix drag all adapt 1 atom diameter 0.1"),
              testing::HasSubstr("the ID drag is taken"));
}

TEST_F(BodyForces, TheTimestepCheckGivesBothFractions) {
  force_under("fix check all check/timestep/gran 1 0.01 0.5");
  run("run 1");
  const double rayleigh = pi * 0.01 * std::sqrt(2500 * 2.6 / 1e7) / (0.1631 * 0.3 + 0.8766);
  const double hertz =
      2.87 * std::pow(std::pow(test_mass(0.01) / test_young, 2) / (0.005 * 2 * std::sqrt(14)), 0.2);
  EXPECT_NEAR(value("f_check[1]"), 1e-5 / rayleigh, 1e-15);
  EXPECT_NEAR(value("f_check[2]"), 1e-5 / hertz, 1e-15);
  EXPECT_THAT(screen(), HasSubstr("of the Rayleigh time, above the limit of 0.01"));
}

TEST_F(BodyForces, EachKindOfFaceTreatsParticlesItsWay) {
  start("p fm s");
  add_sphere({0.95, 0, 0.5}, 0.01, {1, 0, 0});
  add_sphere({0, -0.95, 0}, 0.01, {0, -1, 0});
  add_sphere({0, 0.95, 0.2}, 0.01, {0, 1, 0});
  run("run 10000");
  EXPECT_EQ(value("atoms"), 2);
  EXPECT_NEAR(value("x[1]"), -0.95, 1e-9);
  EXPECT_EQ(value("ix[1]"), 1);
  EXPECT_TRUE(near({value("ylo"), value("yhi"), value("zlo")}, {-1, 1.0502, 0.1998}, 1e-9));
  EXPECT_THAT(screen(), HasSubstr("Particles lost = 1"));
  EXPECT_THAT(error_of("thermo_modify lost error \n set atom 3 vy -1000 \n run 1000"),
              HasSubstr("have left the box"));
}

TEST_F(BodyForces, ABlowUpIsAnError) {
  force_under("variable f equal exp(1000) \n fix a all addforce v_f 0 0");
  EXPECT_THAT(error_of("run 10"), HasSubstr("at step 1: particle 1 has a position, velocity or"));
}

TEST_F(BodyForces, ADiscHasTheMassAndInertiaOfUnitThickness) {
  run("dimension 2 \n region box block -1 1 -1 1 -1 1 \n create_box 1 box");
  add_sphere({}, 0.1, {}, {0, 0, 2});
  EXPECT_DOUBLE_EQ(value("mass[1]"), 25 * pi);
  EXPECT_DOUBLE_EQ(value("erotate"), 0.25 * pi);
}

TEST_F(BodyForces, MomentumIsClearedAlongSomeAxes) {
  start();
  add_sphere({}, 0.01, {9, 9, 9});
  add_sphere({0.5, 0, 0}, 0.02);
  run("fix halt all momentum 10 linear 1 0 1 \n run 10");
  EXPECT_TRUE(near(vector("v", 1), {8, 9, 8}, 1e-12));
}

TEST_F(BodyForces, PairDistancesOfALatticeGiveItsCoordination) {
  start("p p p");
  run("lattice fcc 0.25 \n create_atoms 1 box \n set group all diameter 0.2 \n compute rdf all rdf "
      "4");
  EXPECT_EQ(value("c_rdf[3][3]"), 0);
  EXPECT_EQ(value("c_rdf[4][3]"), 12);
  EXPECT_NEAR(value("c_rdf[4][2]"), 12 / (256 * 4 * pi / 3 * (0.008 - 0.003375)), 1e-12);
  run("compute ids all property/local patom1 ptype2 \n compute sum all reduce sum c_ids[2] \n run "
      "0");
  EXPECT_EQ(value("c_sum"), 6 * value("atoms"));
}

}  // namespace
}  // namespace scree
