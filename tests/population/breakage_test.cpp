#include "population/fragmentation.hpp"
#include "support/bond_sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

TEST(Fragmentation, FragmentsHaveTheVolumeTheCentreAndOnAverageTheGivenSizes) {
  std::vector<ParticleKind> kinds;
  for (const auto& [size, share] : {std::pair(0.6, 0.3), std::pair(0.4, 0.5), std::pair(0.2, 0.2)})
    kinds.push_back({.particle = {.radius = size}, .weight = share});
  const Fragmentation fragmentation(Mixture(kinds, true), true);
  std::map<double, double> shares;
  constexpr int count = 400;
  for (int number = 0; number < count; ++number) {
    Random random(1, Random::Use::breakage, number);
    double volume = 0;
    Vec3 moment{};
    for (const auto& [offset, radius, kind] : fragmentation(2, 0.1, random)) {
      const double own = std::pow(radius / 2, 3);
      volume += own;
      moment += own * offset;
      shares[kind->particle.radius] += own / count;
      EXPECT_LE(norm(offset) + radius, 1.9 + 1e-12);
      EXPECT_GE(radius, fragmentation.least_fragment(2));
    }
    EXPECT_NEAR(volume, 1, 1e-14);
    EXPECT_TRUE(near(moment, {}, 1e-14));
  }
  EXPECT_NEAR(shares[0.6], 0.3, 0.015);
  EXPECT_NEAR(shares[0.4], 0.5, 0.015);
  EXPECT_NEAR(shares[0.2], 0.2, 0.015);
}

class Replacement : public BondSandbox {
 protected:
  Replacement() { define_debris(); }

  void define_debris() {
    run(R"(fix chip all particletemplate/sphere 1 atom_type 2 density constant 1 radius uniform 0.35 0.6 relative yes
           fix debris all particledistribution/discrete 1 1 chip 1
           timestep 2e-6)");
  }
  void break_by(const std::string& criterion) {
    run("fix crush all break/particle seed 7 distributiontemplate debris min_radius 0.009 " +
        criterion);
  }
  void squeeze_a_sphere() {
    add_sphere({0, 0, 0}, radius);
    run("fix low all wall/gran model hertz primitive type 1 zplane -0.0095");
    run("fix high all wall/gran model hertz primitive type 1 zplane 0.0095");
  }
  /// Whether a sphere breaks that meets an elastic wall at this speed.
  bool breaks_at(double speed, const std::string& criterion) {
    start();
    define_debris();
    set_properties("coefficientRestitution 1");
    run("unfix bounce \n fix floor all wall/gran model hertz primitive type 1 zplane 0");
    add_sphere({0, 0, radius}, radius, {0, 0, -speed});
    break_by(criterion);
    run("run 1000");
    return value("f_crush[1]") == 1;
  }
};

TEST_F(Replacement, EachCriterionActsAtItsThreshold) {
  // Hertz's impact at 1 m/s.
  const double stiffness = 4.0 / 3 * test_young * std::sqrt(radius);
  const double force = stiffness * std::pow(1.25 * mass / stiffness, 0.6);
  for (const auto& [name, peak] :
       {std::pair("force_threshold", force), std::pair("energy_threshold", 0.5),
        std::pair("von_mises_stress", force * radius / (mass / 2500))}) {
    EXPECT_TRUE(breaks_at(1, fmt::format("{} {}", name, 0.99 * peak))) << name;
    EXPECT_FALSE(breaks_at(1, fmt::format("{} {}", name, 1.01 * peak))) << name;
  }
}

TEST_F(Replacement, ACollisionKeepsMassAndMomentumAndGainsNoEnergy) {
  add_sphere({0, 0, 0}, radius, {2, 0.3, 0}, {0, 30, 50});
  add_sphere({0.021, 0.004, 0}, radius, {-1, 0, 0.2});
  run("fix mark all property/atom mark scalar yes no no 0 \n set group all property/atom mark 5");
  run("compute marks all reduce min f_mark \n compute budget all energy");
  break_by("force_threshold 10");
  const Vec3 before = momentum();
  double energy = value("ke + erotate");
  for (int k = 0; k < 100; ++k) {
    run("run 50");
    const double now = value("c_budget[1] + c_budget[2]");
    EXPECT_LT(now, energy * (1 + 1e-4)) << k;
    energy = now;
  }
  EXPECT_EQ(value("f_crush[1]"), 2);
  EXPECT_EQ(value("atoms"), value("f_crush[3]"));
  EXPECT_GT(value("atoms"), 12);
  EXPECT_NEAR(value("mass(all)"), 2 * mass, 1e-15 * mass * 10);
  EXPECT_TRUE(near(momentum(), before, 1e-12 * norm(before)));
  EXPECT_EQ(value("c_marks"), 5);
  EXPECT_EQ(value("type[3]"), 2);
  EXPECT_EQ(value("numbonds"), 0);
}

TEST_F(Replacement, TheBudgetHasTheEnergyOfTheContactThatABreakHasEnded) {
  squeeze_a_sphere();
  run("compute budget all energy \n run 10");
  break_by("force_threshold 1");
  run("run 10");
  const double of_one_contact = 0.4 * 4 / 3 * test_young * std::sqrt(radius) * std::pow(5e-4, 2.5);
  EXPECT_NEAR(value("c_budget[14]"), 2 * of_one_contact, 1e-9 * of_one_contact);
  EXPECT_NEAR(value("c_budget[3]"), 2 * of_one_contact, 1e-9 * of_one_contact);
  EXPECT_NEAR(value("c_budget[7]"), 0, 1e-9 * of_one_contact);
}

TEST_F(Replacement, ASpinningSphereKeepsItsEnergyOfRotation) {
  squeeze_a_sphere();
  run("set atom 1 omegaz 100");
  const double energy = value("erotate");
  break_by("force_threshold 1");
  run("run 2");
  ASSERT_GT(value("atoms"), 5);
  EXPECT_NEAR(value("ke + erotate"), energy, 1e-6 * energy);
}

TEST_F(Replacement, FragmentsTakeEachOfTheParentsValuesInItsOwnWay) {
  squeeze_a_sphere();
  break_by("force_threshold 1");
  run(R"(fix again all break/particle distributiontemplate debris min_radius 0.009 force_threshold 2
         variable same equal 1
         fix swell all adapt 1 atom diameter v_same scale yes
         fix k all property/global thermalConductivity peratomtype 0 0
         fix c all property/global thermalCapacity peratomtype 1 1
         fix heat all heat/gran initial_temperature 0
         set atom 1 property/atom heatSource 5
         compute shift all displace/atom
         compute moved all reduce max c_shift[4]
         run 100)");
  EXPECT_EQ(value("f_crush[1] + f_again[1]"), 1);
  EXPECT_NEAR(value("mass(all)"), mass, 1e-12 * mass);
  EXPECT_NEAR(value("f_heat"), 5 * value("time"), 1e-9);
  EXPECT_NEAR(value("c_moved"), 0, 1e-15);
}

TEST_F(Replacement, FragmentsStayAtRestWhenTheIdsAreCompressedInTheSameStep) {
  for (int k = 0; k < 30; ++k) add_sphere({0.03 * k - 0.9, 0.5, 0}, 0.001);
  squeeze_a_sphere();
  run(R"(group gone id 1:30
         delete_atoms group gone compress no
         fix dot all particletemplate/sphere 1 density constant 2500 radius constant 0.001
         fix dots all particledistribution/discrete 1 1 dot 1
         region away block 0.5 0.9 0.5 0.9 -0.005 0.005
         fix feed all insert/pack seed 5 distributiontemplate dots insert_every once start 2 region away &
           particles_in_region 1 compress_tags yes)");
  break_by("force_threshold 1");
  run("run 100");
  ASSERT_GT(value("atoms"), 5);
  EXPECT_EQ(particles().last_id(), value("atoms"));
  EXPECT_LT(value("ke"), 1e-30);
}

TEST_F(Replacement, FragmentsThatFitNoParticleAreAnnounced) {
  squeeze_a_sphere();
  run(R"(fix huge all particletemplate/sphere 1 density constant 2500 radius constant 0.6
         fix debris all particledistribution/discrete 1 1 huge 1)");
  break_by("force_threshold 1");
  run("run 1");
  EXPECT_THAT(screen(), HasSubstr("crush can break none of its particles"));
}

TEST_F(Replacement, FragmentsOfASqueezedSphereStartAtRestAndStayThere) {
  squeeze_a_sphere();
  break_by("force_threshold 1");
  run("run 2000");
  EXPECT_GT(value("atoms"), 5);
  EXPECT_EQ(value("ke"), 0);
}

TEST_F(Replacement, RepeatedImpactsBreakVogelAndPeukertsShare) {
  // A layer of spheres bounces between two elastic walls, with 0.5 J/kg at each impact.
  set_properties("coefficientRestitution 1");
  run(R"(unfix bounce
         pair_style none
         lattice sc 0.04
         region layer block -0.99 0.99 -0.99 0.99 -0.001 0.001
         create_atoms 1 region layer
         set group all diameter 0.02 density 2500 vz -1
         fix low  all wall/gran model hertz primitive type 1 zplane -0.0105
         fix high all wall/gran model hertz primitive type 1 zplane 0.0105
         timestep 1e-5)");
  const double count = value("atoms");
  break_by("energy_threshold 0.2 fMat 50");
  const double duration =
      2.943 * std::pow(1.25 * mass / (4.0 / 3 * test_young * std::sqrt(radius)), 0.4);
  for (int impacts = 1; impacts <= 3; ++impacts) {
    run(fmt::format("run {:.0f} upto", impacts * (1e-3 + duration) / 1e-5));
    EXPECT_NEAR(value("f_crush[1]") / count, 1 - std::exp(-50 * 0.02 * impacts * 0.3), 0.025)
        << impacts;
  }
}

TEST_F(Replacement, AbsoluteSizesStopAtTheFinest) {
  run(R"(fix big   all particletemplate/sphere 1 density constant 2500 radius constant 0.02
         fix small all particletemplate/sphere 1 density constant 2500 radius constant 0.005
         fix sieve all particledistribution/discrete 1 2 big 0.5 small 0.5
         fix floor all wall/gran model hertz primitive type 1 zplane 0
         fix crush all break/particle distributiontemplate sieve force_threshold 1e-3)");
  add_sphere({0, 0, radius}, radius, {0, 0, -1});
  run("run 5000");
  EXPECT_EQ(value("f_crush[1]"), 1);
  EXPECT_EQ(value("atoms"), 8);
}

TEST_F(Replacement, MistakesAreNamed) {
  const std::string fix = "fix crush all break/particle distributiontemplate debris ";
  EXPECT_THAT(error_of(fix + "force_threshold 1"), HasSubstr("give 'min_radius'"));
  EXPECT_THAT(error_of(fix + "min_radius 1 force_threshold 1 fMat 2"),
              HasSubstr("needs 'energy_threshold'"));
  EXPECT_THAT(error_of(R"(region room block 0 1 0 1 0 1
      fix fill all insert/pack seed 5 distributiontemplate debris insert_every once region room particles_in_region 1
      run 1)"),
              HasSubstr("only gives the sizes of fragments"));
  EXPECT_THAT(
      error_of(
          R"(fix dust all particletemplate/sphere 1 density constant 1 radius constant 0.01 relative yes
      fix debris all particledistribution/discrete 1 1 dust 1
      )" + fix +
          "min_radius 1 force_threshold 1"),
      HasSubstr("but the limit is 2000"));
}

}  // namespace
}  // namespace scree
