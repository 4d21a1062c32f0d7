#include <algorithm>

#include "dialects/session.hpp"
#include "particles/attributes.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class Insertion : public Sandbox {
 protected:
  void start_inserting(const std::string& fix) {
    start();
    write_stl("face.stl", square(0.1));
    run(R"(fix face all mesh/surface/planar file face.stl
           region can cylinder z 0 0 0.1 0 0.2
           group new initialize
           fix small all particletemplate/sphere 1 atom_type 1 density constant 1000 radius constant 0.005
           fix large all particletemplate/sphere 2 atom_type 2 density constant 1000 radius constant 0.01
           fix mix all particledistribution/discrete 3 2 small 0.2 large 0.8
           fix in new insert/)" +
        fix + " seed 4 distributiontemplate mix");
  }

  std::vector<double> all(Attribute attribute) {
    const Particles& particles = session().simulation.particles();
    std::vector<double> values;
    for (const Index i : members(particles, all_particles)) {
      values.push_back(scree::read(particles, i, attribute));
    }
    return values;
  }

  /// Two small particles come with each large one.
  static constexpr double mean_mass = 1000 * 4 * pi / 3 * (2 * 0.005 * 0.005 * 0.005 + 1e-6) / 3;
};

TEST_F(Insertion, PackMeetsItsCountWithoutOverlapInsideTheRegion) {
  start_inserting("pack region can particles_in_region 600 insert_every once all_in yes");
  run("run 0");
  EXPECT_EQ(value("atoms"), 0);
  run(R"(run 1
         group large type 2
         variable out atom sqrt(x^2+y^2)+r>0.1||z<r||z>0.2-r
         group out variable out)");
  EXPECT_EQ(value("count(new)"), 600);
  EXPECT_EQ(value("count(large)"), 200);
  EXPECT_EQ(value("r[200]-r[201]"), 0.005);
  EXPECT_EQ(value("count(out)"), 0);
  EXPECT_EQ(value("fnorm"), 0);
  EXPECT_NEAR(value("f_in[2]"), 600 * mean_mass, 1e-12);
  EXPECT_NEAR(value("xcm(all,z)"), 0.1, 0.01);
}

TEST_F(Insertion, PackMeetsAMassOrAVolumeFraction) {
  start_inserting("pack region can mass_in_region 0.5 insert_every once");
  run("run 1");
  EXPECT_NEAR(value("atoms"), 0.5 / mean_mass, 1);
  start_inserting("pack region can volumefraction_region 0.2 insert_every once");
  run("run 1");
  EXPECT_NEAR(value("atoms"), 0.2 * pi * 0.002 * 1000 / mean_mass, 1.1);
}

TEST_F(Insertion, PackTopsUpOnSchedule) {
  start_inserting(
      "pack region can particles_in_region 30 insert_every 100 start 50 vel constant 0 0 300");
  for (const auto& [step, count] : {std::pair{49, 0}, {50, 30}, {149, 30}, {150, 60}}) {
    run(fmt::format("run {} upto", step));
    EXPECT_EQ(value("f_in[1]"), count);
  }
}

TEST_F(Insertion, AShortfallIsReported) {
  start_inserting("pack region can volumefraction_region 0.7 insert_every once maxattempt 5");
  run("run 1");
  EXPECT_THAT(screen(), HasSubstr("WARNING: fix in found room for only"));
  EXPECT_EQ(value("fnorm"), 0);
}

TEST_F(Insertion, ARateGoesOnUntilItsTotal) {
  start_inserting("rate/region region can insert_every 100 particlerate 20000 nparticles 50");
  run("run 200");
  EXPECT_EQ(value("atoms"), 40);
  run("run 1000");
  EXPECT_EQ(value("atoms"), 50);
  start_inserting("rate/region region can insert_every 10 massrate 100 mass 0.1");
  run("run 1000");
  EXPECT_EQ(value("atoms"), std::floor(0.1 / mean_mass));
}

TEST_F(Insertion, VelocitiesSpreadAsAsked) {
  const std::string pack =
      "pack region can particles_in_region 500 insert_every once omega constant 0 7 0 vel ";
  start_inserting(pack + "uniform 1 0 0 0.5 0 0");
  run("unfix move \n run 1");
  EXPECT_THAT(all(Attribute::vx), testing::Each(testing::DoubleNear(1, 0.5)));
  EXPECT_THAT(all(Attribute::vx), testing::Contains(testing::Lt(0.52)));
  EXPECT_THAT(all(Attribute::omegay), testing::Each(7));
  start_inserting(pack + "gaussian 0 0 0 0 0 2");
  run("unfix move \n run 1");
  EXPECT_NEAR(value("sqrt(2*ke/mass(all))"), 2, 0.3);
}

TEST_F(Insertion, AStreamHoldsParticlesUntilTheFace) {
  start_inserting(
      "stream insertion_face face extrude_length 0.04 nparticles 40 particlerate 1000 "
      "vel constant 0.5 0 -2 all_in yes");
  run("fix weight all gravity 9.81 vector 0 0 -1 \n run 1");
  EXPECT_THAT(all(Attribute::x), testing::Each(testing::DoubleNear(0, 0.095)));
  run("run 999");
  ASSERT_EQ(value("atoms"), 20);
  const std::vector<double> heights = all(Attribute::z);
  EXPECT_THAT(heights, testing::Contains(testing::Gt(0.001)));
  EXPECT_THAT(heights, testing::Contains(testing::Lt(-0.001)));
  for (int id = 1; id <= 20; ++id) {
    const double z = heights[id - 1];
    const Vec3 expected = z > 0 ? Vec3{0, 0, -2} : Vec3{0.5, 0, -std::sqrt(4 - 2 * 9.81 * z)};
    EXPECT_TRUE(near(vector("v", id), expected, z > 0 ? 0 : 2e-4));
  }
  run("run 1000");
  EXPECT_EQ(value("atoms"), 20);
  run("run 1");
  EXPECT_EQ(value("atoms"), 40);
}

TEST_F(Insertion, AStreamKeepsTimeWhenTheStepChanges) {
  start_inserting(
      "stream insertion_face face extrude_length 0.04 nparticles INF particlerate 1000 "
      "vel constant 0.5 0 -2");
  run("run 400 \n timestep 4e-5 \n run 395");
  EXPECT_EQ(value("atoms"), 20);
  run("variable late atom z<0&&vx==0 \n group late variable late \n run 10");
  EXPECT_EQ(value("count(late)"), 0);
  EXPECT_EQ(value("atoms"), 40);
  EXPECT_THAT(error_of("fix m all move/mesh mesh face linear 1 0 0 \n run 1"),
              HasSubstr("cannot move"));
}

TEST_F(Insertion, ImpossibleRequestsAreRefused) {
  start_inserting("pack region can particles_in_region 1 insert_every once");
  const std::string fix =
      "fix more all insert/pack seed 1 distributiontemplate mix insert_every once ";
  EXPECT_THAT(error_of(fix + "region can"), HasSubstr("needs one of: particles_in_region"));
  EXPECT_THAT(error_of("region dot sphere 0 0 0 0.007 \n" + fix +
                       "particles_in_region 1 region dot all_in yes"),
              HasSubstr("too small"));
  EXPECT_THAT(
      error_of("region far sphere 9 0 0 1 \n" + fix + "particles_in_region 1 region far \n run 1"),
      HasSubstr("test.in:2:1: error: the insertion volume lies outside the box"));
}

TEST_F(Insertion, RandomRadiiHaveTheirDistribution) {
  const auto mean_of = [&](const std::string& radius, const std::string& formula) {
    start();
    run(fmt::format(R"(fix kind all particletemplate/sphere 1 density constant 1000 radius {}
        fix mix all particledistribution/discrete 2 1 kind 1
        fix in all insert/pack seed 0 distributiontemplate mix region box particles_in_region 20000 insert_every once
        variable q atom {}
        compute mean all reduce ave v_q
        run 1)",
                    radius, formula));
    EXPECT_EQ(value("atoms"), 20000);
    return value("c_mean");
  };
  // Cutting a bell off at three deviations leaves this share of its variance.
  constexpr double kept = 0.97334;
  EXPECT_NEAR(mean_of("uniform number 0.002 0.008", "r^2"), 28e-6, 5e-8);
  EXPECT_NEAR(mean_of("uniform mass 0.002 0.008", "r"), 2 / (1 / 0.002 + 1 / 0.008), 5e-6);
  EXPECT_NEAR(mean_of("gaussian number 0.005 0.001", "(r-0.005)^2"), kept * 1e-6, 1e-8);
  EXPECT_NEAR(mean_of("lognormal number -5 0.3", "(ln(r)+5)^2"), kept * 0.09, 1e-3);
}

TEST_F(Insertion, ADensePackReachesWhatRandomPlacementCannot) {
  start_inserting("pack region can all_in yes volumefraction_region 0.58 insert_every once");
  run("run 1");
  const double reached = value("mass(all)") / 1000 / (pi * 0.002);
  EXPECT_LT(reached, 0.45);
  EXPECT_THAT(screen(),
              HasSubstr(fmt::format("a volume fraction of {:.3f}", reached).substr(0, 25)));

  start_inserting("pack/dense region can all_in yes volumefraction_region 0.58");
  run("run 1 \n variable out atom sqrt(x^2+y^2)+r>0.1||z<r||z>0.2-r \n group out variable out");
  EXPECT_NEAR(value("mass(all)") / 1000 / (pi * 0.002), 0.58, 1e-3);
  EXPECT_EQ(value("count(out)"), 0);
  EXPECT_EQ(value("fnorm"), 0);

  start_inserting("pack/dense region can all_in yes volumefraction_region 0.8");
  run("run 1");
  EXPECT_GT(value("mass(all)") / 1000 / (pi * 0.002), 0.58);
  EXPECT_EQ(value("fnorm"), 0);
  EXPECT_THAT(screen(), HasSubstr("has reached a volume fraction of 0."));
}

TEST_F(Insertion, AfterARestartASinglePackActsAgainOnlyIfItHasChanged) {
  start_inserting("pack region can particles_in_region 20.9 insert_every once");
  run("run 1 \n group few id 1:5 \n delete_atoms group few \n write_restart filled.restart");
  for (const auto& [target, count] : {std::pair{20, 15}, {40, 40}}) {
    reset();
    run(fmt::format(R"(read_restart filled.restart
        pair_style gran model hooke/stiffness
        fix a all property/global kn peratomtypepair 2 1 1 1 1
        fix b all property/global kt peratomtypepair 2 1 1 1 1
        fix c all property/global gamman peratomtypepair 2 1 1 1 1
        fix d all property/global gammat peratomtypepair 2 1 1 1 1
        region can cylinder z 0 0 0.1 0 0.2
        fix small all particletemplate/sphere 1 atom_type 1 density constant 1000 radius constant 0.005
        fix large all particletemplate/sphere 2 atom_type 2 density constant 1000 radius constant 0.01
        fix mix all particledistribution/discrete 3 2 small 0.2 large 0.8
        fix in new insert/pack seed 4 distributiontemplate mix region can particles_in_region {} insert_every once
        run 2)",
                    target));
    EXPECT_EQ(value("atoms"), count);
    EXPECT_EQ(screen().find("nothing left to insert") != std::string::npos, count == 15);
  }
}

TEST_F(Insertion, NewParticlesGetTheirProperties) {
  start_inserting("pack region can particles_in_region 3 insert_every once set_property age 7");
  EXPECT_THAT(error_of("run 1"), HasSubstr("no property 'age'"));
  run("fix years all property/atom age scalar yes no no 2 \n create_atoms 1 single 0 0 -0.6 \n run "
      "1");
  EXPECT_EQ(value("f_years[1]"), 2);
  EXPECT_EQ(value("f_age[4]"), 7);
}

TEST_F(Insertion, DeletionThinsOutAndKeepsTheOrderOfIds) {
  start();
  run("lattice sc 0.1 origin 0.5 0.5 0.5 \n create_atoms 1 box \n delete_atoms overlap 0.11 all "
      "all");
  EXPECT_LT(value("atoms"), 4001);
  run("set group all diameter 0.11 \n run 0");
  EXPECT_EQ(value("fnorm"), 0);

  start();
  run("lattice sc 0.1 origin 0.5 0.5 0.5 \n create_atoms 1 box \n delete_atoms porosity box 0.3 5");
  EXPECT_NEAR(value("atoms"), 5600, 3 * std::sqrt(8000 * 0.3 * 0.7));
  EXPECT_EQ(all(Attribute::id).back(), value("atoms"));
  EXPECT_TRUE(std::ranges::is_sorted(all(Attribute::z)));
  run("set group all type/fraction 2 0.25 6 \n group second type 2");
  EXPECT_NEAR(value("count(second)/atoms"), 0.25, 0.02);
}

}  // namespace
}  // namespace scree
