#include <cmath>

#include "dialects/session.hpp"
#include "io/vtk/vtk.hpp"
#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

using LiggghtsSetting = Sandbox;
using KeywordSetting = KeywordSandbox;

TEST_F(LiggghtsSetting, ThatScreeCannotHonourIsRefused) {
  const std::string dump = "dump d all custom 1 d.txt id \n dump_modify d ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"atom_style hybrid granular bond", "'atom_style bond' is not supported"},
      {"atom_style hybrid molecular", "must be 'granular' or 'sphere'"},
      {"mass 1 5", "set type N mass M"},
      {"pair_style none \n pair_modify compute no", "needs a pair_style before it"},
      {"pair_modify friction 0", "has no keyword 'friction'"},
      {"package fluid on", "'fluid' is unknown here"},
      {"create_atoms 1 single 1.5 0 0 remap no", "outside the box"},
      {dump + "unwrap yes", "Name the columns xs, ix or xu"},
      {dump + "precision 100", "'precision' is not supported"},
      {"dump d all contacts 1 d.txt \n dump_modify d thresh x > 0", "only a dump of particles"},
      {"dump d all mesh/stl 1 d.stl distaa", "'distaa' is not supported"},
      {"shell exit 3", "'exit 3' failed with status 3"},
      {"print a file a.txt \n shell mv a.txt no_folder/a.txt", "cannot rename 'a.txt'"}};
  for (const auto& [script, cause] : cases) {
    start("p p p");
    EXPECT_THAT(error_of(script), HasSubstr(cause)) << script;
  }
  run(R"(shell false || true
         shell mv absent b
         shell mkdir made || true
         package omp 4 force/neigh
         pair_modify shift yes mix arithmetic
         create_atoms 1 single 1.5 0 0)");
  EXPECT_EQ(value("x[1]"), -0.5);
  EXPECT_TRUE(std::filesystem::exists("made") && !std::filesystem::exists("true"));
}

TEST_F(LiggghtsSetting, ExcludingMoleculesKeepsOtherExclusions) {
  start();
  add_sphere({}, 0.01);
  add_sphere({0.019, 0, 0}, 0.01);
  run("neigh_modify exclude type 1 1 exclude molecule all \n run 0");
  EXPECT_EQ(value("fx[1]"), 0);
  run("neigh_modify exclude none \n run 0");
  EXPECT_LT(value("fx[1]"), 0);
}

TEST_F(LiggghtsSetting, LostErrorOutlastsTheThermoStyleAndACheckpoint) {
  const std::string script = R"(units si
      boundary f f f
      region box block 0 1 0 1 0 1
      create_box 1 box
      create_atoms 1 single 0.5 0.5 0.5
      velocity all set 1 0 0
      fix move all nve/sphere
      timestep 1e-3
      thermo_modify lost error
      thermo_style custom step atoms
      )";
  EXPECT_THAT(error_of(script + "run 1000"), HasSubstr("1 particles have left the box"));
  write("a.in", script + "shell 'kill -TERM $PPID' \n run 1000");
  EXPECT_EQ(scree("a.in").status, 75);
  EXPECT_THAT(scree("a.in --resume").output, HasSubstr("error: 1 particles have left the box"));
}

TEST_F(LiggghtsSetting, ThermoOutputMayTakeSeveralLines) {
  start();
  run("thermo_style custom step atoms ke vol \n thermo_modify line multi \n run 0");
  EXPECT_THAT(
      screen(),
      HasSubstr("Mbytes\n"
                "---------------- Step        0 ----- CPU =      0.0000 (sec) ----------------\n"
                "Step     =              0 Atoms    =              0 KinEng   =         0.0000 \n"
                "Volume   =         8.0000 \nLoop time"));
  run("thermo_style multi \n run 0");
  EXPECT_THAT(screen(), HasSubstr("0.0000 \nCPU      =         0.0000 \n"));
}

TEST_F(LiggghtsSetting, ARegionChoosesTheRowsOfAnyDump) {
  start();
  for (const double x : {-0.5, -0.481, 0.5, 0.518}) add_sphere({x, 0, 0}, 0.01);
  run(R"(region right block 0 1 -1 1 -1 1
         compute pairs all pair/gran/local id delta
         run 0
         write_dump all local d.txt index c_pairs[1] c_pairs[4] modify region right)");
  EXPECT_THAT(read("d.txt"), EndsWith("c_pairs[4] \n1 3 0.002 \n"));
  if (!has_vtk_library()) return;
  run(R"(fix grid all ave/euler cell_size_relative 49
         write_dump all local/gran/vtk pairs.vtk pairs modify region right
         write_dump all euler/vtk grid.vtk modify region right)");
  EXPECT_THAT(read("pairs.vtk"), HasSubstr("POINTS 2 "));
  EXPECT_THAT(read("grid.vtk"), HasSubstr("POINTS 4 "));
  EXPECT_THAT(error_of("write_dump all euler/vtk grid.vti modify region right"),
              HasSubstr("holds the whole grid"));
}

TEST_F(LiggghtsSetting, AMeshDumpCountsNeighboursAndMayHoldPointData) {
  if (!has_vtk_library()) GTEST_SKIP();
  start();
  std::vector<Triangle> strip = square(0.5);
  const auto& [a, b, c] = strip[0].corners;
  strip.push_back({{b, a, {0, 0, 0.5}}});
  strip.push_back({{c, {0, 0.1, 0.7}, {0.1, 0, 0.7}}});
  write_stl("strip.stl", strip);
  run(R"(fix strip all mesh/surface file strip.stl
         write_dump all mesh/vtk faces.vtk nneighs
         write_dump all mesh/vtk corners.vtk output interpolate id)");
  EXPECT_THAT(read("faces.vtk"), HasSubstr("nneighs 1 4 int\n2 1 1 0"));
  EXPECT_THAT(read("corners.vtk"), HasSubstr("POINT_DATA 12"));
  EXPECT_THAT(read("corners.vtk"), HasSubstr("meshid 1 12 int\n0 0 0 1 1 1 2 2 2"));
}

TEST_F(KeywordSetting, DefaultsWithDimensionsFollowTheUnits) {
  const std::vector<std::tuple<std::string, double, double>> systems{
      {"si", 1, 1}, {"cgs", 100, 1}, {"micro", 1e6, 1e6}, {"nano", 1e9, 1e9}};
  for (const auto& [units, metre, second] : systems) {
    const auto begin_in_units = [&](const std::string& first) {
      reset();
      run(fmt::format(R"({0}
          units {1}
          simulation_domain low (-{2}, -{2}, -{2}) high ({2}, {2}, {2})
          simulation_timestep {3}
          create_atoms 1 single 0 0 0)",
                      first, units, metre, 1e-3 * second));
    };
    begin_in_units("enable_gravity");
    run("simulate time_steps 100");
    EXPECT_NEAR(value("vz[1]") * second / metre, -0.9807, 1e-12) << units;

    // From 4.5 mm/s, it slows by 1 mm/s between checks.
    begin_in_units("");
    run(
        fmt::format("velocity all set {} 0 0 \n enable_gravity magnitude {} direction (-1, 0, 0) \n"
                    "simulate mode until_settled",
                    4.5e-3 * metre / second, 0.02 * metre / second / second));
    EXPECT_EQ(value("step"), 200) << units;
  }
}

TEST_F(KeywordSetting, AWallConductsHeatThroughItsContactArea) {
  constexpr double radius = 0.01;
  constexpr double overlap = 1e-3;
  // With eight times the modulus, the same force takes a quarter of the overlap.
  constexpr double stiff_overlap = overlap / 4;
  const std::vector<std::pair<std::string, double>> areas{
      {"", pi * overlap * (2 * radius - overlap)},
      {"area_correction yes", pi * stiff_overlap * (2 * radius - stiff_overlap)},
      {"contact_area projection", pi * radius * radius},
      {"contact_area constant 4e-6", 4e-6}};
  for (const std::string wall :
       {"primitive_wall type plane normal_axis z offset 0", "mesh file floor.stl"}) {
    for (const auto& [setting, area] : areas) {
      begin();
      add_ball({0.2, 0, radius - overlap});
      run(fmt::format(R"({} id base material glass temperature 500
          material_properties glass thermalConductivity 3 thermalCapacity 10 youngsModulusOriginal 8e7
          wall_contact_model {}
          integrator disable yes
          fix heat all heat/gran initial_temperature 300
          simulate time_steps 1)",
                      wall, setting));
      EXPECT_NEAR(value("f_heatFlux[1]"), 2 * 3 * std::sqrt(area) * 200, 1e-9) << wall << setting;
      EXPECT_EQ(value("f_force_base[1][3]"), value("fz[1]"));
    }
  }
  expect_error("wall_contact_model area_shape square", "'area_shape square' is not supported");
}

TEST_F(KeywordSetting, ShearAcrossACylinderIsTheSpeedOfItsRim) {
  for (const char* shape :
       {"axis z center (0, 0, 0)", "center_bottom (0, 0, -1) center_top (0, 0, 1)"}) {
    for (const double speed : {2.0, 1.9, 2.1}) {
      begin();
      add_ball({0.0901, 0, 0}, {0, speed, 0});
      run(
          fmt::format("primitive_wall material glass type cylinder {} radius 0.1 shear (2, 0, 0) \n"
                      "simulate time 0",
                      shape));
      // Friction draws the ball towards the speed of the surface.
      const double drag = value("fy[1]");
      if (speed == 2) {
        EXPECT_NEAR(drag, 0, 0.01);
      } else {
        EXPECT_GT(drag * (2 - speed), 0.01) << shape;
      }
    }
  }
}

TEST_F(KeywordSetting, SnapshotsTakeTheirCompressorAndTheirNetworksProperties) {
  if (!has_vtk_library()) GTEST_SKIP();
  add_ball({0, 0, 0.009});
  run(R"(primitive_wall material glass type plane normal_axis z offset 0
         calculate wall_contact_network id net properties {pos, ids, delta}
         output_settings folder none compressor none
         simulate time 0
         output_settings folder lz4 compressor lz4
         simulate time 0
         output_settings folder text ascii yes wall_network_command_id net
         simulate time 0)");
  EXPECT_THAT(read("none/Particles/dump_particle_0.vtp"), Not(HasSubstr("compressor=")));
  EXPECT_THAT(read("lz4/Particles/dump_particle_0.vtp"), HasSubstr("vtkLZ4DataCompressor"));
  const std::string contacts = read("text/WallContacts/dump_particle_0.vtp");
  EXPECT_THAT(contacts, testing::ContainsRegex("Name=\"delta\"[^>]*>\\s*0\\.001"));
  EXPECT_THAT(contacts, Not(HasSubstr("Name=\"force\"")));
  EXPECT_THAT(error_of("output_settings particle_network_command_ids {net}"),
              HasSubstr("not the id of a 'calculate particle_contact_network'"));
  expect_error("output_settings legacy_timeseries yes", "is not supported");
}

}  // namespace
}  // namespace scree
