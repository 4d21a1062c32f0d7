
#include "math/pose.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

constexpr const char* dumbbell = "nspheres 2 spheres -0.01 0 0 0.01  0.01 0 0 0.01";

class Clump : public Sandbox {
 protected:
  static constexpr double r = 0.01;
  static constexpr double m = test_mass(r);

  /// Inserts one at the first step.
  void insert(const std::string& shape, const Vec3& at, const std::string& motion = "",
              const std::string& style = "multisphere") {
    run(fmt::format(R"(fix shape all particletemplate/{} 1 density constant 2500 {}
        fix shapes all particledistribution/discrete 2 1 shape 1
        region spot sphere {} {} {} 1e-13
        fix in all insert/pack seed 3 distributiontemplate shapes region spot particles_in_region 1 &
            insert_every once {}
        fix rigid all multisphere
        run 1)",
                    style, shape, at.x, at.y, at.z, motion));
  }
};

TEST_F(Clump, HasTheMassAndInertiaOfItsShape) {
  start();
  insert(dumbbell, {}, "vel constant 3 0 0 omega constant 2 5 0");
  EXPECT_NEAR(value("mass(all)"), 2 * m, 1e-12 * m);
  EXPECT_NEAR(value("ke"), 9 * m, 1e-9 * m);
  EXPECT_NEAR(value("erotate"), (0.8 * 4 + 2.8 * 25) * m * r * r / 2, 1e-12);
  EXPECT_EQ(value("mol[2]"), 1);

  // Centres one radius apart share a lens of 5/16 of a sphere.
  start();
  write("pair.txt", "# x y z r\n0 0 0 1\n0.6 0.8 0 1\n");
  insert("nspheres 2 spheres file pair.txt scale 0.01", {});
  EXPECT_NEAR(value("mass(all)"), 27.0 / 16 * m, 1e-3 * m);
  EXPECT_EQ(value("fnorm"), 0);

  start();
  insert(dumbbell + std::string(" use_volume mass 3 inertia_tensor 1 0 0 2 0 2"), {},
         "omega constant 0 0 1");
  EXPECT_NEAR(value("mass(all)"), 3, 1e-12);
  EXPECT_NEAR(value("erotate"), 1, 1e-12);
}

TEST_F(Clump, PrecessesLikeASymmetricTopAsItFallsThroughPeriodicFaces) {
  start("p p p");
  run("fix weight all gravity 10 vector 0 0 -1");
  insert(dumbbell, {0.9, 0, -0.9}, "vel constant 2 0 0 omega constant 70 30 0");
  run("run 20000");
  const Vec3 momentum{0.8 * 70, 2.8 * 30, 0};
  const Vec3 axis = Rotation::about(unit_or_zero(momentum), 0.2 * norm(momentum) / 2.8)({1, 0, 0});
  EXPECT_TRUE(near(vector("", 2) - vector("", 1), 2 * r * axis, 1e-7));
  EXPECT_NEAR(value("xcm(all,x)"), 1.3, 1e-9);
  EXPECT_NEAR(value("xcm(all,z)"), -1.1, 2e-5);
}

TEST_F(Clump, TakesAnOffCentreBlowLikeARigidBody) {
  start();
  run("fix bounce all property/global coefficientRestitution peratomtypepair 2 1 1 1 1 \n"
      "fix young all property/global youngsModulus peratomtype 1e11 1e11 \n"
      "pair_style gran model hertz \n timestep 1e-7");
  insert(dumbbell, {});
  run("create_atoms 1 single 0.01 0 0.02001 \n set atom 3 diameter 0.02 density 2500 vz -1 \n run "
      "2000");
  // An elastic impulse is twice the speed over the sum of the mobilities at the contact.
  const double impulse_over_m = 2 / (1 + 1 / 2.0 + 1 / 2.8);
  EXPECT_NEAR(value("vz[3]"), impulse_over_m - 1, 1e-4);
  EXPECT_NEAR(value("omegay[1]"), impulse_over_m / (2.8 * r), 0.01);
  EXPECT_NEAR(value("vcm(all,z)"), -1.0 / 3, 1e-12);
}

TEST_F(Clump, CreepsAtComplianceTimesForceHoweverManySpheresTouch) {
  for (const int count : {3, 4, 7}) {
    std::string ring = fmt::format("nspheres {} spheres", count);
    for (int k = 0; k < count; ++k) {
      ring += fmt::format(" {} {} 0 0.01", 0.03 * std::cos(2 * pi * k / count),
                          0.03 * std::sin(2 * pi * k / count));
    }
    start();
    run(fmt::format(R"(fix soft all property/global slipCompliancePrimary peratomtype 0 0.02
        fix floor all wall/gran model hertz tangential stick_slip primitive type 2 zplane 0
        fix weight all gravity 10 vector 0 0 -1
        fix push all addforce {} 0 0)",
                    0.01 / count));
    insert(ring, {0, 0, r});
    run("run 20000");
    EXPECT_NEAR(value("vcm(all,x)"), 0.02 * 0.01, 1e-9) << count;
  }
}

TEST_F(Clump, FlagsLeaveOutLoads) {
  start();
  insert(dumbbell + std::string(" fflag off on on"), {});
  run("fix weight all gravity 10 vector 1 0 0 \n variable lever atom x \n fix twist all addforce 0 "
      "v_lever 0.1");
  run("fix_modify rigid tflag on on off \n run 1000");
  EXPECT_NEAR(value("vcm(all,x)"), 0, 1e-15);
  EXPECT_NEAR(value("vcm(all,z)"), 0.1 / m * 0.01, 1e-12);
  EXPECT_NEAR(value("omegaz[1]"), 0, 1e-12);
}

TEST_F(Clump, HasOneTemperature) {
  start();
  insert(dumbbell, {});
  run(R"(fix k all property/global thermalConductivity peratomtype 1 1
         fix c all property/global thermalCapacity peratomtype 10 10
         fix heat all heat/gran initial_temperature 300
         set atom 1 property/atom Temp 500 property/atom heatSource 4
         run 100)");
  EXPECT_NEAR(value("f_Temp[2]"), 400 + 4 * 0.001 / (20 * m), 1e-10);
}

TEST_F(Clump, GoesAsAWhole) {
  start();
  insert(dumbbell, {0.9, 0, 0}, "vel constant 10 0 0");
  run("run 950");
  EXPECT_EQ(value("atoms"), 0);

  start();
  insert(dumbbell, {});
  run("group one id 2 \n delete_atoms group one");
  EXPECT_EQ(value("atoms"), 0);
}

TEST_F(Clump, SpheresOfAClusterAreFree) {
  start();
  insert(dumbbell, {}, "orientation constant 1 0 0 1", "multiplespheres");
  run("pair_style gran model hertz limitForce on \n set atom 2 vy 1 \n run 1000");
  EXPECT_TRUE(near(vector("", 1), {0, -0.01, 0}, 1e-9));
  EXPECT_TRUE(near(vector("", 2), {0, 0.02, 0}, 1e-9));
  EXPECT_EQ(value("mol[2]"), 0);
}

TEST_F(Clump, SaysWhatIsWrong) {
  start();
  insert(dumbbell, {});
  EXPECT_THAT(error_of("set atom 1 diameter 1"), HasSubstr("part of a clump"));
  EXPECT_THAT(error_of("unfix rigid \n run 1"),
              HasSubstr("clumps need one 'fix ID all multisphere'"));
  write("bad.txt", "0 0 0 1\n0 0 1\n");
  EXPECT_THAT(error_of("fix t all particletemplate/multisphere 1 density constant 1 nspheres 2 "
                       "spheres file bad.txt"),
              HasSubstr("bad.txt:2: error: expected x, y, z and a radius"));
}

}  // namespace
}  // namespace scree
