#include "dialects/session.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

struct Scale {
  std::string name;
  double radius;
  /// Of the contact from the origin, along each axis.
  double diameters_away;
};

/// Spheres of 70 GPa. Sphere 1 lies above sphere 2, and sphere 3 above a floor.
class MixedPrecision : public Sandbox,
                       public testing::WithParamInterface<std::tuple<Scale, LoopShape>> {
 protected:
  static constexpr double young = 70e9 / (2 * (1 - 0.3 * 0.3));
  static constexpr double shear = 70e9 / (4 * (2 - 0.3) * (1 + 0.3));
  static constexpr double friction = 0.3;

  const double r = std::get<0>(GetParam()).radius;
  const double away = 2 * r * std::get<0>(GetParam()).diameters_away;
  const Vec3 origin{away, away, away};

  /// Far away, positions are rounded to 10^-10 diameters, in double precision too.
  [[nodiscard]] double allowed(double at_origin, double far_away) const {
    return away == 0 ? at_origin : far_away;
  }

  void begin(Precision precision) {
    reset();
    session().simulation.set_precision(precision);
    session().simulation.set_loop_shape(std::get<1>(GetParam()));
    run("units si");
  }

  void define_laws(double restitution) {
    run(fmt::format(R"(fix young all property/global youngsModulus peratomtype 70e9
        fix poisson all property/global poissonsRatio peratomtype 0.3
        fix bounce all property/global coefficientRestitution peratomtypepair 1 {}
        fix friction all property/global coefficientFriction peratomtypepair 1 {}
        pair_style gran model hertz tangential history
        group third id 3
        fix floor third wall/gran model hertz tangential history primitive type 1 zplane {})",
                    restitution, friction, away));
  }

  /// The first two have the `normal` between them. Spheres 1 and 3 have the `velocity`.
  void place(Precision precision, double overlap, const Vec3& normal, const Vec3& velocity = {}) {
    begin(precision);
    run(fmt::format(
        "region box block {0} {1} {0} {1} {0} {1} \n create_box 1 box \n neighbor {2} bin",
        away - 20 * r, away + 20 * r, r));
    add_sphere(origin + (2 * r - overlap) * normal, r, velocity);
    add_sphere(origin, r);
    add_sphere(origin + Vec3{0, 10 * r, r - overlap}, r, velocity);
  }

  static double hertz_force(double radius, double overlap) {
    return 4.0 / 3 * young * std::sqrt(radius * overlap) * overlap;
  }

  /// Of the pair, in an elastic impact.
  [[nodiscard]] double contact_time(double speed) const {
    const double stiffness = hertz_force(r / 2, 1);
    return 2.94328 * std::pow(1.25 * test_mass(r) / 2 * speed * speed / stiffness, 0.4) / speed;
  }

  /// Spheres 1 and 3 cannot turn, and are pressed to `rest_overlap` and pulled with a third of what
  /// friction holds.
  static constexpr double rest_overlap = 1e-4;
  void load() {
    define_laws(0.2);
    const auto force = [&](double radius) {
      const double load = hertz_force(radius, rest_overlap * r);
      return fmt::format("addforce {} 0 {}", 0.1 * load, -load);
    };
    run(fmt::format(R"(group first id 1
        group moving id 1 3
        fix on_first first {}
        fix on_third third {}
        fix move moving nve
        timestep {})",
                    force(r / 2), force(r), contact_time(0.2) / 50));
  }

  /// By Mindlin's stiffness. On a sphere, the tilt of the normal adds to the pull.
  void expect_at_rest() {
    const double overlap = rest_overlap * r;
    const auto shift = [&](double radius, double curvature) {
      const double load = hertz_force(radius, overlap);
      return 0.1 * load / (8 * shear * std::sqrt(radius * overlap) - load * curvature);
    };
    // A spring misses any stretch under its last digit, so a contact may creep by that in a step.
    const double tolerance = allowed(0x1p-24 * value("step"), 2e-3);
    EXPECT_NEAR((value("x[1]") - away) / shift(r / 2, 1 / (2 * r)), 1, tolerance);
    EXPECT_NEAR((value("x[3]") - away) / shift(r, 0), 1, tolerance);
    EXPECT_NEAR((away + 2 * r - value("z[1]")) / overlap, 1, allowed(3e-7, 5e-6));
    EXPECT_NEAR((away + r - value("z[3]")) / overlap, 1, allowed(3e-7, 5e-6));
  }
};

TEST_P(MixedPrecision, TheForceIsHertzsAtAnyOverlap) {
  for (const double share : {1e-1, 1e-3, 1e-5, 1e-7, 1e-9}) {
    place(Precision::mixed, share * r, {2.0 / 7, 3.0 / 7, 6.0 / 7});
    define_laws(1);
    run("run 0");
    const Vec3 apart = vector("", 1) - vector("", 2);
    const double force = hertz_force(r / 2, 2 * r - norm(apart));
    EXPECT_NEAR(norm(vector("f", 1) - force * unit_or_zero(apart)) / force, 0, 1e-6) << share;
    EXPECT_EQ(vector("f", 1), -vector("f", 2));
    EXPECT_NEAR(value("fz[3]") / hertz_force(r, r - (value("z[3]") - away)), 1, 1e-6) << share;
  }
}

TEST_P(MixedPrecision, AnImpactLastsHertzsTimeAndReboundsAsSet) {
  for (const double restitution : {1.0, 0.5}) {
    place(Precision::mixed, 0, {0, 0, 1}, {0, 0, -1});
    define_laws(restitution);
    run(fmt::format("fix move all nve/sphere \n timestep {} \n run 4000", contact_time(1) / 2000));
    const double tolerance = restitution == 1 ? allowed(1e-7, 5e-6) : 1e-4;
    EXPECT_NEAR(value("vz[1]") - value("vz[2]"), restitution, tolerance);
    EXPECT_NEAR(value("vz[3]"), restitution, tolerance);
    EXPECT_NEAR(value("vz[1]") + value("vz[2]"), -1, 1e-12);
    if (restitution < 1) continue;
    const double gap = value("z[1]") - value("z[2]") - 2 * r;
    EXPECT_NEAR(gap / contact_time(1), 1, allowed(5e-6, 3e-5));
  }
}

TEST_P(MixedPrecision, AnImpactThatSlidesThroughoutTakesCoulombsImpulse) {
  place(Precision::mixed, 0, {0, 0, 1}, {0.03, 0, -0.01});
  define_laws(1);
  run(fmt::format("fix move all nve/sphere \n timestep {} \n run 4000", contact_time(0.01) / 2000));
  const double impulse = friction * 2 * 0.01;
  EXPECT_NEAR((0.03 - value("vx[3]")) / impulse, 1, allowed(2e-7, 1e-4));
  // The lever arm is short by half the overlap.
  EXPECT_NEAR(r * value("omegay[3]") / impulse, 2.5, 3e-4);
  // The pair's normal turns a little while it slides.
  EXPECT_NEAR(r * value("omegay[2]") / (impulse / 2), 2.5, 1e-3);
}

TEST_P(MixedPrecision, AStuckContactRestsAtMindlinsShiftAndBarelyCreeps) {
  place(Precision::mixed, rest_overlap * r, {0, 0, 1});
  load();
  run("run 1000");
  expect_at_rest();
  run("run 20000");
  expect_at_rest();
}

// A contact that lost its spring would shift as far again.
TEST_P(MixedPrecision, ARestartFileTakesTheHistoryToDoubleAndBack) {
  place(Precision::mixed, rest_overlap * r, {0, 0, 1});
  load();
  run("run 1000");
  for (const Precision precision : {Precision::all_double, Precision::mixed}) {
    run("write_restart rest.restart");
    begin(precision);
    run("read_restart rest.restart");
    load();
    run("run 1000");
    EXPECT_EQ(session().simulation.setup().precision, precision);
    expect_at_rest();
  }
}

INSTANTIATE_TEST_SUITE_P(All, MixedPrecision,
                         testing::Combine(testing::Values(Scale{"Millimetre", 5e-4, 0},
                                                          Scale{"Micron", 5e-7, 0},
                                                          Scale{"MillimetreFarAway", 5e-4, 1e6},
                                                          Scale{"MicronFarAway", 5e-7, 1e6}),
                                          testing::Values(LoopShape::host, LoopShape::device)),
                         [](const auto& test) {
                           return std::get<0>(test.param).name +
                                  (std::get<1>(test.param) == LoopShape::host ? "OnTheHost"
                                                                              : "OnTheDevice");
                         });

class LimitsOfMixedPrecision : public Sandbox {
 protected:
  /// Both the check and the run must refuse it, and only in mixed precision.
  static void expect_refusal(const std::string& commands, const std::string& radii) {
    write("a.in", "units si \n region box block -1e5 1e5 -1e5 1e5 -1e5 1e5 \n create_box 1 box \n" +
                      commands + "\n timestep 1e-9 \n run 10");
    for (const std::string task : {"a.in --check", "a.in"}) {
      const Outcome outcome = scree(task + " --precision mixed");
      EXPECT_EQ(outcome.status, 1) << task;
      EXPECT_THAT(outcome.output,
                  HasSubstr("the radii are " + radii +
                            ", but the limits in mixed precision are 1e-07 and 10000"));
      EXPECT_EQ(scree(task + " --precision double").status, 0) << task;
    }
  }
};

TEST_F(LimitsOfMixedPrecision, AreNamedForRadiiBeyondThem) {
  expect_refusal("create_atoms 1 single 0 0 0 \n set atom 1 diameter 1.8e-7",
                 "from 9e-08 to 9e-08");
  expect_refusal("create_atoms 1 single 0 0 0 \n set atom 1 diameter 2.2e4", "from 11000 to 11000");
}

TEST_F(LimitsOfMixedPrecision, HoldForParticlesThatAreInsertedLater) {
  expect_refusal(
      R"(fix dust all particletemplate/sphere 1 density constant 2500 radius constant 5e-8
      fix mix all particledistribution/discrete 2 1 dust 1
      region spot block 0 1e-5 0 1e-5 0 1e-5
      fix add all insert/pack seed 3 distributiontemplate mix region spot insert_every once &
          particles_in_region 5 start 5)",
      "from 5e-08 to 5e-08");
}

TEST_F(LimitsOfMixedPrecision, AnotherPrecisionIsAMistakeOnTheCommandLine) {
  const Outcome outcome = scree("a.in --precision single");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.output, HasSubstr("--precision takes double or mixed, not 'single'"));
}

}  // namespace
}  // namespace scree
