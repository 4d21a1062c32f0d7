#include <csignal>
#include <random>
#include <sstream>

#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

std::vector<double> numbers_in(const std::string& text) {
  std::istringstream lines(text);
  std::vector<double> numbers;
  for (std::string line; std::getline(lines, line);) {
    if (std::isdigit(line[0]) != 0) numbers.push_back(std::stod(line));
  }
  return numbers;
}

/// The normal law, the coefficient of restitution, the modulus, and whether it is at a wall.
using Impact = std::tuple<std::string, double, double, bool>;

class AutoImpact : public Sandbox, public testing::WithParamInterface<Impact> {
 protected:
  /// Also gives the number of steps for which the contact lasted.
  double restitution(double speed, double gap, const std::string& timestep) {
    const auto [law, bounce, young, at_wall] = GetParam();
    start();
    run(fmt::format(R"(unfix young
        unfix bounce
        fix young all property/global youngsModulus peratomtype {0} {0}
        fix bounce all property/global coefficientRestitution peratomtypepair 2 {1} {1} {1} {1}
        fix speed all property/global characteristicVelocity scalar 2
        pair_style gran model {2} tangential history
        timestep {3})",
                    young, bounce, law, timestep));
    add_sphere({0, 0, 0.01 + gap}, 0.01, {0, 0, -speed});
    if (at_wall) {
      run(fmt::format(
          "fix floor all wall/gran model {} tangential history primitive type 2 zplane 0", law));
    } else {
      add_sphere({0, 0, -0.01}, 0.01);
    }
    const std::string parting = at_wall ? "vz[1]" : "(vz[1]-vz[2])";
    const std::string distance = at_wall ? "z[1]-0.01" : "z[1]-z[2]-0.02";
    while (value(parting) < 0 || value(distance) < 0) run("run 200");
    run("run 2");
    return value(parting) / speed;
  }
};

// Both laws give the script's coefficient in the limit of short steps.
TEST_P(AutoImpact, KeepsTheRestitutionWithinOnePercent) {
  const double wanted = std::get<1>(GetParam());
  std::mt19937 random(7);
  for (const double speed : {0.02, 0.3, 4.0}) {
    for (int trial = 0; trial < 3; ++trial) {
      const double gap = std::uniform_real_distribution(1e-6, 2e-6)(random) * 100 * speed;
      EXPECT_NEAR(restitution(speed, gap, "auto") / wanted, 1, 0.01) << speed << ' ' << gap;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(
    All, AutoImpact,
    testing::Values(Impact{"hertz", 1, 1e7, false}, Impact{"hertz", 0.9, 7e10, true},
                    Impact{"hertz", 0.5, 1e7, false}, Impact{"hertz", 0.1, 1e9, true},
                    Impact{"hooke", 1, 1e7, true}, Impact{"hooke", 0.8, 1e8, false},
                    Impact{"hooke", 0.3, 1e7, true}));

class AutoTimestep : public Sandbox {
 protected:
  /// Of two spheres that fly at each other.
  double step_for(double speed, const std::string& settings = "") {
    start();
    add_sphere({0, 0, 0.5}, 0.01, {0, 0, -speed});
    add_sphere({0, 0, -0.5}, 0.01);
    run("timestep auto " + settings + "\n run 0");
    return value("dt");
  }
};

TEST_F(AutoTimestep, FollowsTheDurationOfAnImpactAndIsNotNeedlesslyShort) {
  for (const double speed : {0.1, 3.2}) {
    const double mass = test_mass(0.01) / 2;
    const double duration =
        2.87 * std::pow(mass * mass / (0.005 * test_young * test_young * speed), 0.2);
    EXPECT_THAT(duration / step_for(speed), testing::AllOf(testing::Gt(30), testing::Lt(60)));
  }
}

TEST_F(AutoTimestep, HeedsItsSettings) {
  const double usual = step_for(1);
  EXPECT_LT(step_for(1, "tolerance 0.001"), usual / 5);
  EXPECT_GT(step_for(1, "tolerance 10%"), 3 * usual);
  EXPECT_DOUBLE_EQ(step_for(1, "max 1e-6"), 1e-6);
  run("timestep 3e-6 \n run 200");
  EXPECT_EQ(value("dt"), 3e-6);
}

// In a cubic lattice, the mode in which all spheres spin alike is the fastest. Four contacts resist
// it, each with a slip of two radii, so its frequency is known.
TEST_F(AutoTimestep, IsJustBelowTheLimitOfStabilityOfAJammedLattice) {
  start("p p p");
  const double radius = 0.2525;
  for (int k = 0; k < 64; ++k) {
    const auto at = [k](int stride) { return 0.5 * (k / stride % 4) - 0.75; };
    add_sphere({at(1), at(4), at(16)}, radius, {}, {0, 0, 1e-6});
  }
  run(R"(unfix bounce
         fix bounce all property/global coefficientRestitution peratomtypepair 2 1 1 1 1
         timestep auto
         run 0)");
  const double shear_modulus = 1e7 / (4 * (2 - 0.3) * (1 + 0.3));
  const double stiffness = 8 * shear_modulus * std::sqrt(radius / 2 * (2 * radius - 0.5));
  const double limit = 2 / std::sqrt(8 * stiffness / (0.4 * test_mass(radius)));
  EXPECT_THAT(value("dt") / limit, testing::AllOf(testing::Gt(0.6), testing::Lt(1)));
  const double energy = value("erotate");
  run("run 2000");
  EXPECT_LT(value("erotate"), 1.01 * energy);
}

TEST_F(AutoTimestep, ForeseesAFallAndAWallThatComes) {
  start();
  add_sphere({0, 0, 0.51}, 0.01);
  run(R"(fix floor all wall/gran model hertz primitive type 2 zplane 0
         fix weight all gravity 10 vector 0 0 -1
         timestep auto
         simulate time 0.4)");
  EXPECT_NEAR(std::sqrt((value("z[1]-0.01") + value("vz[1]^2") / 20) / 0.5), 0.5, 0.01);

  start();
  write_stl("bat.stl", square(0.5));
  add_sphere({0, 0, 0.011}, 0.01);
  run(R"(fix bat all mesh/surface file bat.stl type 2
         fix wall all wall/gran model hertz mesh n_meshes 1 meshes bat
         fix swing all move/mesh mesh bat linear 0 0 3
         timestep auto
         simulate time 0.01)");
  EXPECT_NEAR(value("vz[1]") / 3 - 1, 0.5, 0.005);
}

TEST_F(AutoTimestep, ResolvesPlasticAndWetImpactsToo) {
  const auto rebound = [&](const char* laws, const char* timestep) {
    start();
    add_sphere({0, 0, 0.0013}, 0.001, {0, 0, -0.5});
    add_sphere({0, 0, -0.001}, 0.001);
    run(fmt::format(R"(fix a all property/global coefficientYieldRatio peratomtype 0.05 0.05
        fix b all property/global surfaceEnergy peratomtypepair 2 0.1 0.1 0.1 0.1
        fix c all property/global contactAngle peratomtype 20 20
        fix d all property/global surfaceLiquidContentInitial scalar 0.01
        fix e all property/global surfaceTension scalar 0.07
        fix f all property/global fluidViscosity scalar 0.001
        fix g all property/global minSeparationDistanceRatio scalar 0.001
        fix h all property/global maxSeparationDistanceRatio scalar 1.1
        pair_style gran model {}
        timestep {}
        simulate time 0.003)",
                    laws, timestep));
    return value("vz[1]-vz[2]");
  };
  for (const char* laws : {"thornton_ning", "hertz cohesion washino/capillary/viscous",
                           "hertz cohesion easo/capillary/viscous"}) {
    EXPECT_NEAR(rebound(laws, "auto") / rebound(laws, "2e-8"), 1, 0.01) << laws;
  }
}

TEST_F(AutoTimestep, ATimeAverageCountsTimeAndNotSteps) {
  start();
  add_sphere({0, 0, 0.2}, 0.01);
  run(R"(fix floor all wall/gran model hertz primitive type 2 zplane 0
         fix weight all gravity 10 vector 0 0 -1
         timestep auto
         variable now equal time
         fix whole all ave/time 1 20000 20000 v_now
         fix running all ave/time 1 100 100 v_now ave running
         run 20000)");
  EXPECT_NEAR(value("f_whole/time"), 0.5, 1e-3);
  EXPECT_NEAR(value("f_running/time"), 0.5, 1e-3);
}

TEST_F(AutoTimestep, ARampOverSeveralRunsSurvivesARestart) {
  run("units si \n boundary f f f \n region box block -1 1 -1 1 -1 1 \n create_box 1 box \n fix "
      "move all nve/sphere");
  add_sphere({0, 0, 0.9}, 0.01);
  const std::string fixes =
      "fix weight all gravity 10 vector 0 0 -1 \n variable way equal vdisplace(0,1) \n";
  run(fixes + "timestep auto max 1e-2 \n run 10");
  const double start_time = value("time");
  run("run 30 start 10 stop 70 \n write_restart half.restart");
  reset();
  run("read_restart half.restart \n fix move all nve/sphere \n" + fixes +
      "fix last all ave/time 1 1 1 v_way \n run 30 start 10 stop 70");
  EXPECT_NEAR(value("f_last"), value("time") - start_time, 1e-14);
}

TEST_F(AutoTimestep, ResettingTheStepResetsOrKeepsTheTime) {
  step_for(1);
  run("simulate time 0.01 \n reset_timestep 5000");
  EXPECT_EQ(value("time"), 0.01);
  run("reset_timestep 0");
  EXPECT_EQ(value("time"), 0);
}

TEST_F(AutoTimestep, KeepsAStrongDragStable) {
  start();
  add_sphere({}, 0.01, {1, 0, 0});
  run(fmt::format("fix drag all viscous {} \n timestep auto \n run 300", 1e7 * test_mass(0.01)));
  EXPECT_NEAR(value("x[1]"), 1e-7, 2e-8);
}

TEST_F(AutoTimestep, RefusesWhatItCannotDo) {
  start();
  EXPECT_THAT(error_of("timestep auto \n run $(0.1/dt)"), HasSubstr("not known until a run"));
  EXPECT_THAT(error_of("run 0 \n run 1"), HasSubstr("give an upper limit with 'max'"));
  EXPECT_THAT(error_of("timestep auto tolerance 0.9"), HasSubstr("must be from 1e-05 to 0.5"));
  EXPECT_THAT(error_of("fix pace all dt/reset 1 NULL 1 0.1 \n run 1"),
              HasSubstr("already chosen by 'timestep auto'"));
}

class AutoTimestepByTime : public KeywordSandbox {
 protected:
  AutoTimestepByTime() {
    run(R"(simulation_timestep auto
           enable_gravity
           primitive_wall material glass type plane normal_axis z offset 0)");
  }
};

TEST_F(AutoTimestepByTime, OutputAndTheEndOfARunAreOnTime) {
  add_ball({0, 0, 0.1});
  run(R"(variable step equal dt
         write_to_file file round.txt string id_time write_every_time 0.02
         write_to_file file odd.txt string id_time write_every_time 0.0312345
         write_to_file file steps.txt string "${step}" write_every_time 0.01
         simulate time 0.3)");
  EXPECT_EQ(value("time"), 0.3);
  const std::vector<double> steps = numbers_in(read("steps.txt"));
  ASSERT_EQ(steps.size(), 30U);
  const auto [shortest, longest] = std::ranges::minmax(steps);
  EXPECT_GT(longest, 1.5 * shortest);
  const std::vector<double> round = numbers_in(read("round.txt"));
  ASSERT_EQ(round.size(), 15U);
  for (int k = 0; k < 15; ++k) EXPECT_NEAR(round[k], 0.02 * (k + 1), 1e-15);
  const std::vector<double> odd = numbers_in(read("odd.txt"));
  ASSERT_EQ(odd.size(), 9U);
  for (int k = 0; k < 9; ++k) EXPECT_NEAR(odd[k] - 0.0312345 * (k + 1), longest / 2, longest / 2);
}

TEST_F(AutoTimestepByTime, AStreamKeepsItsRate) {
  run(R"(insertion id pour mode stream particle_distribution balls insertion_shape circle center (0, 0, 0.3) radius 0.3 &
           velocity constant (0, 0, -1) particlerate 200 insert_every_time 0.05
         simulate time 0.49)");
  EXPECT_EQ(value("atoms"), 100);
}

TEST_F(AutoTimestepByTime, ResolvesAnImpactOnALightFreeBody) {
  const auto plate_speed = [&](const char* timestep) {
    begin();
    add_ball({0, 0, 0.0101}, {0, 0, -0.5});
    run(fmt::format(R"(simulation_timestep {}
        mesh_module 6dof id free mass 1e-5 center_of_mass (0, 0, 0) moment_of_inertia principal (1, 1, 1) off_diagonal (0, 0, 0)
        mesh id plate file floor.stl material glass mesh_modules {{free}}
        simulate time 0.004)",
                    timestep));
    return value("id_plate.zcm");
  };
  EXPECT_NEAR(plate_speed("auto") / plate_speed("5e-8"), 1, 0.01);
}

TEST_F(AutoTimestepByTime, ALaterInsertionDoesNotShortenTheStepsBeforeIt) {
  add_ball({0, 0, 0.5});
  run("simulate time 0.01");
  const double alone = value("dt");
  run(R"(particle_template id dust material glass radius 0.0002
         particle_distribution id cloud templates {dust} fractions {1}
         region high block low (0, 0, 0.8) high (0.1, 0.1, 0.9)
         insertion id late mode pack particle_distribution cloud region high target_particle_count 5 start_time 0.03
         simulate time 0.01)");
  EXPECT_GT(value("dt"), alone / 2);
  run("simulate time 0.0101");
  EXPECT_EQ(value("atoms"), 6);
  EXPECT_LT(value("dt"), alone / 10);
}

TEST_F(AutoTimestepByTime, ARampGoesByTime) {
  add_ball({0, 0, 0.9});
  run(fmt::format(
      "variable push equal ramp(0,{}) \n fix push all addforce v_push 0 0 \n simulate time 0.3",
      test_mass(0.01)));
  EXPECT_NEAR(value("vx[1]"), 0.15, 1e-9);
}

TEST_F(AutoTimestepByTime, TheCheckEstimatesTheSteps) {
  write("a.asx", R"(simulation_domain low (-1,-1,-1) high (1,1,1)
                    simulation_timestep auto max 1e-6
                    simulate time 2)");
  EXPECT_THAT(scree("a.asx --check").output, HasSubstr("2000000 in 1 run"));
}

TEST_F(AutoTimestepByTime, ARunByTimeResumesToTheSameEnd) {
  write("a.asx", R"script(simulation_domain low (-1,-1,-1) high (1,1,1)
      simulation_timestep auto
      materials {glass}
      material_properties glass density 2500 youngsModulus 1e9 poissonsRatio 0.3 &
        coefficientRestitution 0.9 coefficientFriction 0.4
      wall_contact_model normal hertz
      primitive_wall material glass type plane normal_axis z offset 0
      particle_template id ball material glass radius 0.01
      create_particles template ball position (0, 0, 0.5)
      variable weight equal ramp(5,15)
      enable_gravity magnitude v_weight
      write_to_terminal_timestep 0.5
      status_style terminal {time, ke}
      simulate time 4
      print "End $(step) $(time) $(z[1])")script");
  const auto end_of = [](const std::string& output) {
    const std::size_t start = output.find("\nEnd ");
    return start == std::string::npos ? ""
                                      : output.substr(start, output.find('\n', start + 1) - start);
  };
  const std::string expected = end_of(scree("a.asx --precision mixed").output);
  ASSERT_THAT(expected, HasSubstr(" 4 "));
  Job job("a.asx --precision mixed --fresh");
  job.wait_for_output(" 0.5 ");
  job.signal(SIGUSR1);
  ASSERT_EQ(job.wait().status, 75);
  EXPECT_THAT(scree("a.asx --resume").output, HasSubstr("resume it with --precision mixed"));
  EXPECT_EQ(end_of(scree("a.asx --resume --precision mixed").output), expected);
}

class TravelLimit : public Sandbox {};

// The numbers are those of LIGGGHTS 3.8.0.
TEST_F(TravelLimit, ChoosesTheStepsThatLiggghtsDoes) {
  start();
  add_sphere({0, 0, 0}, 0.01);
  add_sphere({0.5, 0, 0}, 0.01, {0.05, 0, 0});
  run("fix weight all gravity 10 vector 0 0 -1 \n fix pace all dt/reset 3 NULL 0.1 0.001 \n run 0");
  EXPECT_NEAR(value("dt"), 0.0115470053838, 1e-13);
  run("run 4");
  EXPECT_NEAR(value("dt"), 0.00274615949592, 1e-13);
  EXPECT_EQ(value("f_pace"), 3);
  run("run 2");
  EXPECT_NEAR(value("dt"), 0.00225628488247, 1e-13);
  EXPECT_NEAR(value("time"), 0.0428794946392, 1e-12);
}

TEST_F(TravelLimit, KeepsWithinItsBounds) {
  start();
  add_sphere({}, 0.01, {1, 0, 0});
  run("fix pace all dt/reset 1 1e-4 1e-3 1e-9 \n run 1");
  EXPECT_EQ(value("dt"), 1e-4);
  run("unfix pace \n fix pace all dt/reset 1 1e-4 1e-3 1 \n run 1");
  EXPECT_EQ(value("dt"), 1e-3);
  EXPECT_THAT(error_of("fix other all dt/reset 1 1e-3 1e-4 1"), HasSubstr("above the shortest"));
  EXPECT_THAT(error_of("fix other all dt/reset 1 NULL NULL 1 \n run 1"),
              HasSubstr("already chosen by fix pace"));
}

TEST_F(TravelLimit, GathersNoRoundingInTheTimeAndWarnsOfAnUnstableStep) {
  start();
  add_sphere({}, 0.01);
  run("fix pace all dt/reset 1000 NULL 2e-3 1 \n simulate time 100");
  EXPECT_EQ(value("step"), 50000);
  EXPECT_EQ(value("time"), 100);
  EXPECT_THAT(screen(), HasSubstr("fix pace does not look at stiffness"));
}

TEST_F(TravelLimit, AStreamWithoutAnOverlapCheckGoesOnWhenStepsShrink) {
  start();
  write_stl("face.stl", square(0.5));
  run(R"(fix grain all particletemplate/sphere 13 density constant 2500 radius constant 0.002
         fix mix all particledistribution/discrete 14 1 grain 1
         fix face all mesh/surface/planar file face.stl type 1 move 0 0 0.9
         fix feed all insert/stream seed 21 distributiontemplate mix insertion_face face insert_every 50 &
           particlerate 1000 nparticles INF overlapcheck no vel constant 0 0 -1
         fix weight all gravity 10 vector 0 0 -1
         fix pace all dt/reset 5 NULL 1e-4 1e-4
         simulate time 0.3)");
  EXPECT_LT(value("dt"), 3e-5);
  EXPECT_NEAR(value("atoms"), 300, 15);
}

TEST_F(TravelLimit, AnInsertionKeepsItsRate) {
  start();
  run(R"(fix grain all particletemplate/sphere 13 density constant 2500 radius constant 0.002
         fix mix all particledistribution/discrete 14 1 grain 1
         region high block -0.9 0.9 -0.9 0.9 0.8 0.9
         fix feed all insert/rate/region seed 21 distributiontemplate mix region high insert_every 20 &
           particlerate 10000 nparticles INF
         fix weight all gravity 10 vector 0 0 -1
         fix pace all dt/reset 5 NULL 1e-3 2e-4
         simulate time 0.3)");
  EXPECT_LT(value("dt"), 1e-4);
  EXPECT_NEAR(value("atoms"), 3000, 30);
}

}  // namespace
}  // namespace scree
