#include "dialects/session.hpp"
#include "support/keyword_sandbox.hpp"

namespace scree {

namespace {

using testing::HasSubstr;
using KeywordDialect = KeywordSandbox;

TEST_F(KeywordDialect, ImpliesSiUnitsFixedFacesAnIntegratorAndItsOwnGravity) {
  add_ball({0, 0, 0});
  add_ball({0.99, 0, 0}, {1, 0, 0});
  run("enable_gravity magnitude 1 \n enable_gravity \n simulate time 0.06 \n simulate target_time "
      "0.1");
  EXPECT_EQ(value("step"), 10000);
  EXPECT_EQ(value("atoms"), 1);
  EXPECT_NEAR(value("vz[1]"), -0.9807, 1e-12);
  EXPECT_DOUBLE_EQ(value("xhi"), 1 + 1e-10);
  run("integrator disable yes \n simulate time_steps 10 \n integrator disable no \n simulate "
      "target_time_steps 10020");
  EXPECT_NEAR(value("vz[1]"), -9.807 * 0.1001, 1e-12);
  EXPECT_THAT(screen(), testing::ContainsRegex("Time +Step +Atoms +KinEng +rke +Cu"));
}

TEST_F(KeywordDialect, SaysWhatIsWrongOrMissing) {
  expect_error("enable_gravity direction (0, 0)", "this needs 3 components, not 2");
  expect_error("enable_gravity direction (0, 0, 1", "has no closing ')'");
  expect_error("enable_gravity direction 0 0 1", "expected a vector such as (0, 0, 1), not '0'");
  expect_error("region r block low (0, x, 0) high (1, 1, 1)",
               "test.in:1:24: error: <point> must be a number or v_name");
  expect_error("particle_template id a material glas radius 1", "did you mean 'glass'?");
  expect_error("particle_template id a material glass radius 1e-5",
               "below the minimum_particle_volume");
  expect_error("material_interaction_properties glass glass coefficientFriction 1",
               "belong in material_properties");
  expect_error(
      "materials {glass, steel} \n material_properties steel youngsModulus 1 poissonsRatio 0.1 "
      "coefficientRestitution 1 \n simulate time 0",
      "add 'material_interaction_properties glass steel coefficientRestitution ...'");
  expect_error("mesh id m file floor.stl material glass \n print $(id_m.fq)",
               "m has no result 'fq'; it has fx, fy");
  expect_error("insertion mode pack particle_distribution balls massrate 1",
               "this keyword cannot be used with 'mode pack'");
  expect_error("primitive_wall material glass type plane normal_axis z offset 0 radius 1",
               "this keyword cannot be used with 'type plane'");
  expect_error(
      "insertion mode pack particle_distribution balls region simulation_domain_region_ "
      "target_particle_count 1 "
      "velocity constant (99, 0, 0) \n simulate mode until_settled",
      "no particles left to wait for");
  run("material_properties glass coefficientStaticFriction 1 \n simulate time 0");
  EXPECT_THAT(screen(),
              HasSubstr("coefficientStaticFriction has no effect without 'tangential stick_slip'"));
  expect_error("while \"1\" do", "this 'while' has no 'done'");
  for (const char* command :
       {"particle_template id a material glass shape fragments",
        "enable_heat_transfer enable_radiation yes", "insertion mode laser",
        "mesh_module deform id a", "mesh_module wear id a model combined",
        "material_properties glass density table.csv", "output_settings legacy_timeseries yes"}) {
    expect_error(command, "not supported");
  }
  reset();
  EXPECT_THAT(error_of("simulation_domain low (0,0,0) high (1,1,1) \n simulate time 1"),
              HasSubstr("needs a time step"));
  EXPECT_THAT(error_of("simulation_timestep 1 \n materials {a} \n mesh file floor.stl material a "
                       "\n simulate time 1"),
              HasSubstr("add a 'wall_contact_model'"));
}

TEST_F(KeywordDialect, LoopsWhileAConditionHolds) {
  run(R"(variable i equal 0
         variable sum equal 0
         while "${i} < 3" do
           variable i equal ${i}+1
           variable j equal 0
           while "v_j < v_i" do   # nested
             variable j equal ${j}+1
             variable sum equal ${sum}+${j}
           done
         done)");
  EXPECT_EQ(value("v_sum"), 1 + 3 + 6);
}

TEST_F(KeywordDialect, DistributionsHaveTheirWeights) {
  run(R"(region all block low (-1, -1, -1) high (1, 1, 1)
         particle_distribution id two templates {ball, ball} template_scales {1, 2} percentages {75, 25%} mode numberbased
         particle_distribution id bell templates {ball} normal_distribution standard_deviation 0.001 number_of_bins 41 cutoff 4 mode numberbased
         variable square atom (radius-0.01)^2
         calculate average id mean quantities {radius, v_square}
         insertion id first mode pack particle_distribution bell region all target_particle_count 2000
         simulate time_steps 1)");
  EXPECT_NEAR(value("id_mean.radius"), 0.01, 1e-5);
  EXPECT_NEAR(std::sqrt(value("id_mean[2]")), 0.001, 2e-5);
  run(R"(delete_particles material glass
         insertion id second mode pack particle_distribution two region all target_particle_count 100 insert_every_time 2e-5
         simulate time_steps 3)");
  EXPECT_EQ(value("id_second.count"), 200);
  EXPECT_DOUBLE_EQ(value("id_mean.radius"), 0.0125);
}

TEST_F(KeywordDialect, InsertsAtARateFromAStartTimeUntilATarget) {
  run(R"(region r block low (-0.5, -0.5, 0) high (0.5, 0.5, 0.5)
         insertion id feed mode rate_in_region particle_distribution balls region r particlerate 1000 start_time 0.05 target_particle_count 25
         simulate time 0.049)");
  EXPECT_EQ(value("atoms"), 0);
  run("simulate time 0.012");
  EXPECT_EQ(value("atoms"), 20);
  run("simulate time 0.05");
  EXPECT_EQ(value("atoms"), 25);
}

TEST_F(KeywordDialect, AFlowMeterCountsAStreamThatEndsWhenItsRegionIsFull) {
  run(R"(region below block low (-1, -1, -1) high (1, 1, 0)
         insertion id pour mode stream_regionfill particle_distribution balls insertion_shape square center (0, 0, 0) x_axis (1, 0, 0) &
           length 0.4 velocity constant (0, 0, -5) particlerate 2000 region below target_particle_count_region 50
         mesh id gate file floor.stl solid no translate (0, 0, -0.05)
         calculate massflow id up mesh gate outward_vector (0, 0, 1)
         calculate massflow id down mesh gate point_at_outlet (0, 0, -1) sum_additional_properties {vz} file flow.txt
         calculate massflow id sink outlet_shape circle center (0, 0, -0.4) radius 0.3 outward_vector (0, 0, -1) delete_atoms yes
         simulate time 0.04)");
  EXPECT_NEAR(value("id_down.count_rate"), 2000, 500);
  EXPECT_LT(value("bound(all,xmax)"), 0.19);
  run("simulate time 0.15");
  const double poured = value("id_pour.count");
  EXPECT_THAT(poured, testing::AnyOf(60, 80));
  EXPECT_EQ(value("id_down[2]"), poured);
  EXPECT_DOUBLE_EQ(value("id_down.vz"), -5 * poured);
  EXPECT_NEAR(value("id_sink.mass"), poured * test_mass(0.01), 1e-12);
  EXPECT_EQ(value("id_up.count + atoms"), 0);
  EXPECT_EQ(std::ranges::count(read("flow.txt"), '\n'), poured + 1);
}

TEST_F(KeywordDialect, AMeshListsNoTriangleToExclude) {
  run("mesh id m file floor.stl material glass element_exclusion_list write list.txt");
  EXPECT_TRUE(std::filesystem::exists("list.txt"));
  EXPECT_EQ(read("list.txt"), "");
}

TEST_F(KeywordDialect, GroupsFollowTheirParticles) {
  add_ball({-0.005, 0, 0}, {1, 0, 0});
  add_ball({0.005, 0.5, 0}, {-1, 0, 0});
  run(R"(write_output_timestep 0.001
         region right block low (0, -1, -1) high (1, 1, 1)
         define_group id live region right
         define_group id ever region right accumulative yes
         define_group id once region right static yes
         define_group id whole region right all_in yes
         define_group id moved subtract base_group ever operand_groups {live}
         define_group id first particle_ids {1}
         define_group id both intersect {first, live}
         calculate residence_time id stay particle_group first regions {right} check_every_time 1e-4
         calculate residence_distance id way check_every_time 1e-4
         simulate time 0.01)");
  EXPECT_EQ(value("count(ever) + 10*count(whole) + 100*count(both)"), 102);
  EXPECT_EQ(value("xcm(live,y) + 2*xcm(once,y) + 4*xcm(moved,y)"), 3);
  EXPECT_EQ(value("count_particles(ever,right)"), 1);
  EXPECT_NEAR(value("id_stay[1]"), 0.01, 1e-12);
  EXPECT_NEAR(value("id_stay[2]"), 0.005, 1.1e-4);
  EXPECT_NEAR(value("id_way"), 0.01, 1e-12);
  run("delete_group id whole");
  EXPECT_THAT(error_of("print $(count(whole))"), HasSubstr("there is no group 'whole'"));
}

TEST_F(KeywordDialect, DeletesAtARateUpToATarget) {
  run(fmt::format(
      R"(insertion mode pack particle_distribution balls region simulation_domain_region_ target_particle_count 500
                     delete_particles id drain every_time 1e-4 mode rate massrate {} target_mass {}
                     simulate time 0.01)",
      1e4 * test_mass(0.01), 200 * test_mass(0.01)));
  EXPECT_NEAR(value("atoms"), 400, 4);
  run("simulate time 0.02");
  EXPECT_NEAR(value("id_drain[1]"), 200, 4);
}

TEST_F(KeywordDialect, RunsUntilSettledOrFilled) {
  add_ball({0, 0, 0}, {1, 0, 0});
  add_ball({0, 0.5, 0}, {1, 0, 0});
  // The speed falls by e in 0.01 s, and so to 1e-3 in 0.069 s.
  run(fmt::format(
      "fix drag all viscous {} \n simulate mode until_settled check_convergence_every_time 0.02",
      100 * test_mass(0.01)));
  EXPECT_EQ(value("step"), 8000);
  EXPECT_THAT(screen(), HasSubstr("0.08     8000 "));
  run("region cup block low (-1, -1, -1) high (1, 0.1, 1) \n simulate mode until_filled "
      "filling_region cup mass_threshold 1e-3");
  EXPECT_EQ(value("step"), 18000);
  EXPECT_EQ(value("atoms"), 1);
}

TEST_F(KeywordDialect, ChecksTheTimeStepAndOverlaps) {
  add_ball({0, 0, 0});
  add_ball({0.018, 0, 0});
  run("integrator disable yes \n check_timestep id check check_overlap yes maximum_overlap 15% \n "
      "status 1 \n simulate time_steps 1");
  const double rayleigh = pi * 0.01 * std::sqrt(2500 * 2.6 / 1e7) / (0.1631 * 0.3 + 0.8766);
  EXPECT_NEAR(value("id_check.rayleigh"), rayleigh, 1e-15);
  EXPECT_NEAR(value("id_check.maximum_overlap_pp"), 0.2, 1e-12);
  EXPECT_THAT(screen(), HasSubstr("an overlap is 0.2 of the radius, above the limit of 0.15"));
  run("disable_command id check \n simulation_timestep 3e-4 \n simulate time_steps 1000");
  EXPECT_THAT(screen(), HasSubstr("of the Rayleigh time, above the limit of 0.2"));
}

TEST_F(KeywordDialect, WritesItsFilesAtTimesThatOutliveAChangeOfStep) {
  add_ball({0, 0, 0.5}, {1, 0, 0});
  run(R"(write_output_timestep 0.001
         variable next equal step+70
         status v_next
         mesh id floor file floor.stl material glass
         calculate center_of_mass id mid
         write_to_file file x.txt title "t x" string "id_time: id_mid.x id_mid[3] ${next}"
         output_settings
         simulate time 0.001
         simulation_timestep 5e-6
         output_settings write_meshes no
         status_style file {step, particles} comment_style "# "
         simulate time 0.0005)");
  EXPECT_THAT(read("x.txt"),
              testing::MatchesRegex("t x\n0.001: 0.001 0.5 170\n0.0015: 0.0015[0-9]* 0.5 270\n"));
  EXPECT_THAT(screen(), HasSubstr("0.0007       70 "));
  const std::string status = read("simulation_data_aspherix.csv");
  EXPECT_THAT(status, testing::StartsWith(
                          "Time Step Atoms KinEng rke Cu Elapsed CPULeft T/CPU Volume floor.fx "
                          "floor.fy floor.fz mid.x mid.y mid.z\n0 0 1 "));
  EXPECT_THAT(status, testing::EndsWith("# Step Particles\n100 1\n200 1\n"));
  EXPECT_THAT(read("post/aspherix_simulation.pvd"),
              testing::ContainsRegex(
                  "\"0\" file=\"dump_particle_0.vtm\".*\"0.0015\" file=\"dump_particle_200.vtm\""));
  EXPECT_THAT(read("post/dump_particle_100.vtm"),
              HasSubstr("name=\"Mesh_floor\" file=\"Mesh_floor/dump_particle_100.vtp\""));
  EXPECT_THAT(read("post/dump_particle_200.vtm"), testing::Not(HasSubstr("Mesh_floor")));
}

TEST_F(KeywordDialect, ReadsRestartAndDataFiles) {
  add_ball({0, 0, 0}, {1, 0, 0});
  run("simulate time 0.001 \n write_restart r_*.basx");
  reset();
  run("boundary_conditions x periodic \n simulation_timestep 2e-6");
  run("read file none.basx ignore_missing_file yes \n read file r_*.basx type restart "
      "reset_timestep yes");
  EXPECT_EQ(value("step + time"), 0);
  EXPECT_EQ(value("dt"), 2e-6);
  EXPECT_EQ(session().simulation.setup().cell.letters(), "pp ff ff");
  EXPECT_NEAR(value("x[1]"), 0.001, 1e-15);
  write("a.data",
        "title\n1 atoms\n1 atom types\n0 1 xlo xhi\n0 1 ylo yhi\n0 1 zlo zhi\nAtoms\n7 1 0.1 1 0.5 "
        "0.5 0.5\n");
  begin();
  run("read file a.data");
  EXPECT_EQ(value("x[7] + xlo"), 0.5);
}

}  // namespace

}  // namespace scree
