#include "support/keyword_sandbox.hpp"

namespace scree {

namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class Status : public KeywordSandbox {};

TEST_F(Status, TheDefaultColumnsAreThoseOfTheRunItsChecksAndItsMeshes) {
  add_ball({0, 0, 0.5});
  run("mesh id floor file floor.stl material glass\ncheck_timestep id ts\nsimulate time_steps 1");
  EXPECT_THAT(read("simulation_data_aspherix.csv"),
              StartsWith("Time Step Atoms KinEng rke Cu ts.rayleigh_fraction ts.hertz_fraction "
                         "Elapsed CPULeft T/CPU Volume floor.fx floor.fy floor.fz\n0 0 1 "));
  EXPECT_THAT(screen(), ContainsRegex("Cu +ts.rayleigh_fraction .* Volume +floor.fx"));
}

TEST_F(Status, ColumnsGoByTheirHeadingsAndPropertiesByTheirNames) {
  add_ball({0, 0, 0}, {2, 0, 0});
  run(R"(material_properties glass thermalConductivity 50 thermalCapacity 800
         enable_heat_transfer initial_particle_temperature 350
         calculate average id mean quantity Temp
         status_style all {Step, Atoms, id_mean}
         simulate time 0)");
  EXPECT_EQ(read("simulation_data_aspherix.csv"), "Step Atoms mean\n0 1 350\n");
}

TEST_F(Status, TheTimestampIsATimeOfDay) {
  run("status_style all {step, timestamp}\nstatus_log file t.txt\nsimulate time 0");
  for (const char* file : {"simulation_data_aspherix.csv", "t.txt"}) {
    EXPECT_THAT(read(file), ContainsRegex("Timestamp ?\n *0 +[0-2][0-9]:[0-5][0-9]:[0-6][0-9]"));
  }
}

TEST_F(Status, ThePressureIsTheVirialAndTheMotionOverTheVolume) {
  run("boundary_conditions x periodic y periodic z periodic\n"
      "simulation_domain low (-1, -1, -1) high (1, 1, 1)");
  add_ball({0, 0, 0});
  add_ball({0.019, 0, 0});
  add_ball({0.5, 0.5, 0.5}, {0, 2, 3});
  run("simulate time 0");
  const double force = 4.0 / 3 * test_young * std::sqrt(0.005) * std::pow(0.001, 1.5);
  EXPECT_NEAR(value("pxx*vol") / (force * 0.019), 1, 1e-6);
  EXPECT_NEAR(value("pyy*vol") / test_mass(0.01), 4, 1e-9);
  EXPECT_NEAR(value("pyz*vol") / test_mass(0.01), 6, 1e-9);
  EXPECT_EQ(value("pxy"), 0);
  run("status_style terminal {step, density} \n simulate time 0");
  EXPECT_THAT(screen(), HasSubstr(fmt::format(" {:.8g} ", 3 * test_mass(0.01) / 8)));
}

TEST_F(Status, TheCellsEdgesAndAnglesAndTheLatticeSpacing) {
  reset();
  run(R"(boundary_conditions x periodic y periodic z periodic
         simulation_domain low (0, 0, 0) high (10, 4, 12) tilt (3, 5, 0)
         lattice sc 0.25
         thermo_style custom step part xlat cellb
         run 0)");
  EXPECT_EQ(value("cella"), 10);
  EXPECT_EQ(value("cellb"), 5);
  EXPECT_EQ(value("cellc"), 13);
  EXPECT_NEAR(value("cos(cellalpha*PI/180)"), 15.0 / 65, 1e-14);
  EXPECT_NEAR(value("cos(cellbeta*PI/180)"), 5.0 / 13, 1e-14);
  EXPECT_NEAR(value("cos(cellgamma*PI/180)"), 3.0 / 5, 1e-14);
  EXPECT_THAT(screen(), ContainsRegex("Part +Xlat +Cellb \n +0 +0 +0.25 +5 "));
}

TEST_F(Status, TheCheckNamesTheDeepestContactsAndTheConductionTime) {
  for (const double x : {0.5, 0.0, 0.0195, 0.0385}) add_ball({x, 0, 0.5});
  add_ball({0, 0, 0.0098});
  run(R"(mesh id floor file floor.stl material glass
         check_timestep id ts check_overlap yes check_conduction yes conduction_fraction 1e-9
         material_properties glass thermalConductivity 50 thermalCapacity 800
         integrator disable yes
         status 1)");
  EXPECT_THAT(error_of("simulate time_steps 1"), HasSubstr("needs enable_heat_transfer"));
  run("fix heat all heat/gran initial_temperature 300\nsimulate time_steps 1");
  EXPECT_EQ(value("id_ts.maximum_overlap_pp_i + id_ts.maximum_overlap_pp_j"), 7);
  EXPECT_EQ(value("id_ts.maximum_overlap_pp_i * id_ts.maximum_overlap_pp_j"), 12);
  EXPECT_EQ(value("id_ts.maximum_overlap_pw_i"), 5);
  // The middle one of three has two circles of contact.
  const auto conductance = [](double distance) {
    return 2 * 50 * std::sqrt(pi * (1e-4 - distance * distance / 4));
  };
  const double time = 800 * test_mass(0.01) / (conductance(0.0195) + conductance(0.019));
  EXPECT_NEAR(value("id_ts.conduction") / time, 1, 1e-9);
  EXPECT_THAT(screen(), HasSubstr("of the conduction time, above the limit of 1e-09"));
}

class KeywordSteering : public KeywordSandbox {};

TEST_F(KeywordSteering, AServoIsChangedAndReadThroughItsModule) {
  run(R"(mesh_module servo id press center_of_mass (0, 0, 0) maximum_velocity 1 target_val 1 kp 1
         mesh id a file floor.stl material glass mesh_modules {press})");
  run("modify_command old_style yes id press servo/vel_max 0.5\nsimulate time 0.001");
  EXPECT_NEAR(value("id_press.center_of_mass_z"), -0.0005, 1e-5);
  run("mesh id b file floor.stl material glass mesh_modules {press}\n"
      "modify_command id press old_style yes servo/integrate stop\nsimulate time 0.001");
  EXPECT_NEAR(value("id_a.zcm"), -0.0005, 1e-5);
  EXPECT_EQ(value("id_b.zcm"), 0);
  EXPECT_THAT(error_of("print $(id_press.zcm)"), HasSubstr("use the ID of a mesh"));
}

TEST_F(KeywordSteering, TheBoxChangesAtOnceAndAtARate) {
  run("boundary_conditions x periodic\nsimulation_domain low (-1, -1, -1) high (1, 1, 1)");
  add_ball({0.5, 0, 0});
  run("change_domain x scale 2 remap");
  EXPECT_EQ(value("x[1]"), 1);
  const double length = value("lx");
  EXPECT_NEAR(length, 4, 1e-9);
  run("strain_domain id squeeze x erate -10\nsimulate time 0.01");
  EXPECT_NEAR(value("lx"), 0.9 * length, 1e-12);
  EXPECT_NEAR(value("x[1]"), 0.9, 1e-12);
}

TEST_F(KeywordSteering, FacesFollowParticlesOrLoseThem) {
  add_ball({0, 0, 0.99}, {0, 0, 100});
  add_ball({0.5, 0, -0.99}, {0, 0, -100});
  run("boundary_conditions zhi growing\nstatus_modify lost warn\nsimulate time 0.001");
  EXPECT_EQ(value("atoms"), 1);
  EXPECT_THAT(screen(), HasSubstr("1 particles have left the box"));
  run("boundary_conditions z fixed");
  EXPECT_NEAR(value("zhi"), 1.09, 0.001);
  expect_error("boundary_conditions x periodic xlo fixed", "periodic on both sides");
}

TEST_F(KeywordSteering, ADomainHasTwoDimensionsOnlyFromItsStart) {
  const std::string flat = "simulation_domain low (0, 0, -1) high (2, 3, 1) dimension 2";
  expect_error(flat, "cannot change");
  reset();
  run("boundary_conditions x periodic y periodic z periodic\n" + flat);
  EXPECT_EQ(value("vol"), 6);
}

TEST_F(KeywordSteering, ARunEndsAtAHaltOrAtItsLimit) {
  add_ball({0, 0, 0}, {1, 0, 0});
  run(R"(enable_halt id far condition "x[1] > 0.00025" check_every_time 1e-4 error continue
         simulate time 1)");
  EXPECT_EQ(value("step"), 30);
  run("disable_command id far\nsimulate mode until_settled check_convergence_every_time 1e-4 "
      "time 0.0005");
  EXPECT_EQ(value("step"), 80);
  run("variable late boolean \"step >= 100\"\nsimulate mode until_condition_reached "
      "condition_id late check_convergence_every_time 1e-4 time 1");
  EXPECT_EQ(value("step"), 100);
}

TEST_F(KeywordSteering, RestartFilesComeAtTimesThatOutliveAChangeOfStep) {
  run(R"(write_restart_timestep 1e-4 file r_*.basx
         simulate time 1e-4
         simulation_timestep 2e-5
         simulate time 1e-4
         write_restart_timestep 0
         simulate time 1e-4)");
  EXPECT_TRUE(std::filesystem::exists("r_10.basx"));
  EXPECT_TRUE(std::filesystem::exists("r_15.basx"));
  EXPECT_FALSE(std::filesystem::exists("r_20.basx"));
}

}  // namespace

}  // namespace scree
