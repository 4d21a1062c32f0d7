#include "io/vtk/vtk.hpp"
#include "support/keyword_sandbox.hpp"
#include "support/lattice_sandbox.hpp"

namespace scree {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class Averages : public LatticeSandbox {
 protected:
  /// Spheres that fly through the bins and never meet.
  static constexpr const char* flight = R"(units si
      boundary p p f
      region box block 0 0.1 0 0.1 0.013 0.1
      create_box 1 box
      timestep 1e-5
      lattice sc 0.0125
      region some block 0.001 0.09 0.001 0.07 0.02 0.08
      create_atoms 1 region some
      set group all diameter 0.004 density 2500
      variable vx atom 30*x*z
      variable vz atom 60*(y-0.03)+x
      velocity all set v_vx 0 v_vz
      fix move all nve/sphere
      variable k atom vx*vx
      )";

  double cell(int row, int column) { return value(fmt::format("f_fields[{}][{}]", row, column)); }
};

// The numbers in these three tests are what LIGGGHTS 3.8.0 writes.
TEST_F(Averages, ProfilesAreThoseOfLiggghts) {
  run(std::string(flight) + R"(
      fix a all ave/spatial 50 3 200 z lower 0.02 vx v_k density/mass density/number file a.txt
      fix b all ave/spatial 50 3 200 z center 0.03 x 0.01 0.05 vx norm sample ave running file b.txt overwrite
      fix c all ave/spatial 200 1 200 z upper 0.3 vz units reduced ave window 2 file c.txt region some
      run 400)");
  EXPECT_THAT(read("a.txt"), StartsWith(R"(# Spatial-averaged data for fix a and group all
# Timestep Number-of-bins
# Bin Coord Ncount vx v_k density/mass density/number
200 5
  1 0.023 35 0.0375 0.00175781 14.6608 175000
)"));
  EXPECT_THAT(read("a.txt"),
              HasSubstr("400 5\n  1 0.023 34 0.0369485 0.00171473 14.2419 170000\n"));
  EXPECT_THAT(read("b.txt"), HasSubstr("# Bin Coord1 Coord2 Ncount vx\n400 12\n  1 0.0115 -0.015 0 "
                                       "0\n  2 0.0115 0.035 11.1667 0.0232244\n"));
  EXPECT_THAT(read("c.txt"), EndsWith("400 4\n  1 -0.05 3.5 -0.5\n  2 0.25 70 0.5\n  3 0.55 74 "
                                      "0.426272\n  4 0.85 22.5 0.642279\n"));
  EXPECT_NEAR(value("f_a[2][3]"), 0.063157895, 1e-9);
  EXPECT_EQ(value("f_a[6][3]"), 0);
  EXPECT_NEAR(value("sum(f_a[2])"), 175, 1e-12);
}

TEST_F(Averages, HistogramsAreThoseOfLiggghts) {
  run(std::string(flight) + R"(
      fix d all ave/histo 50 3 200 0 0.15 4 vx vz mode vector beyond extra file d.txt ave running
      variable s equal step
      fix e all ave/histo 50 3 200 0 400 4 v_s file e.txt
      run 400)");
  EXPECT_THAT(read("d.txt"), EndsWith(R"(400 6 2100 0 -1.0375 2.0375
1 0 420 0.2
2 0.01875 240 0.114286
3 0.05625 360 0.171429
4 0.09375 180 0.0857143
5 0.13125 180 0.0857143
6 0.15 720 0.342857
)"));
  EXPECT_THAT(read("e.txt"), HasSubstr("# Bin Coord Count Count/Total\n200 4 3 0 100 200\n1 50 0 "
                                       "0\n2 150 2 0.666667\n3 250 1 0.333333\n"));
  EXPECT_EQ(value("f_d[1]"), 2100);
  EXPECT_EQ(value("f_d[2][2]"), 240);
}

TEST_F(Averages, EachParticlesMeansAreThoseOfLiggghts) {
  run(std::string(flight) + "fix f all ave/atom 50 3 200 z v_k \n run 400");
  EXPECT_NEAR(value("f_f[7][1]"), 0.0216313, 1e-7);
  EXPECT_NEAR(value("f_f[7][2]"), 0.00430664, 1e-8);
}

TEST_F(Averages, AHistogramTakesContactsAndLists) {
  fill();
  run(R"(compute pairs all pair/gran/local delta
         compute fabric all fabric
         fix h all ave/histo 1 1 1 0.003 0.007 2 c_pairs[1] mode vector
         fix g all ave/histo 1 1 1 0.1 1 1 c_fabric mode vector
         run 0)");
  EXPECT_EQ(value("f_h[1][2]"), 375);
  EXPECT_EQ(value("f_g[1]"), 3);
  EXPECT_EQ(value("f_g[2]"), 4);
}

TEST_F(Averages, ARestartKeepsAnAverageOnlyIfItIsOfTheSameThing) {
  const std::string fix = "fix a all ave/spatial 50 3 200 z lower 0.02 vx ave running ";
  run(flight + fix + "\n run 320 \n write_restart half \n run 80");
  const double whole = value("f_a[2][3]");
  const std::string again = "read_restart half \n fix move all nve/sphere \n" + fix;
  reset();
  run(again + "file new.txt \n run 80");
  EXPECT_EQ(value("f_a[2][3]"), whole);
  reset();
  run(again + "norm sample \n run 80");
  EXPECT_EQ(value("f_a[2][3]"), 0);
  EXPECT_THAT(screen(), HasSubstr("Reinitialising: its averages"));
}

TEST_F(Averages, TheFieldsOfALatticeAreUniform) {
  fill();
  run(R"(variable flow atom 2+0*y
         velocity all set v_flow 0 0
         fix fields all ave/continuum 1 1 1 width 0.4 cells 10 5 1
         run 0)");
  for (const int row : {1, 17, 50}) {
    EXPECT_NEAR(cell(row, 4), test_mass(radius) / 0.064, 1e-9);
    EXPECT_NEAR(cell(row, 5), cell(row, 4) / 2500, 1e-12);
    EXPECT_NEAR(cell(row, 6), 2, 1e-12);
    EXPECT_NEAR(cell(row, 9), 0, 1e-12);
    for (const int column : {10, 11, 15, 19})
      EXPECT_NEAR(cell(row, column) / lattice_stress(), 1, 1e-9);
  }
}

TEST_F(Averages, OneSphereIsSpreadAsAGaussian) {
  start();
  add_sphere({0.013, 0, 0}, 0.1);
  run("fix fields all ave/continuum 1 1 1 width 0.15 cells 100 1 1 \n run 0");
  const double peak = test_mass(0.1) / 4 / (0.15 * std::sqrt(2 * pi));
  for (int row = 1; row <= 100; row += 7) {
    EXPECT_NEAR(cell(row, 4), peak * std::exp(-0.5 * std::pow((cell(row, 1) - 0.013) / 0.15, 2)),
                0.002 * peak);
  }
}

TEST_F(Averages, GranularTemperatureLeavesOutTheShear) {
  fill("f f f");
  // From one sample to the next, each sphere's vz changes its sign.
  run(R"(unfix move
         variable flow atom 30*y
         velocity all set v_flow 0 0.5
         fix fields all ave/continuum 1 2 2 width 0.3
         run 1
         velocity all set v_flow 0 -0.5
         run 1)");
  for (const int row : {1, 100, 172}) {
    EXPECT_NEAR(cell(row, 9), 0.25 / 3, 1e-4);
    EXPECT_NEAR(cell(row, 28), 0.25 * cell(row, 4), 1e-6);
  }
}

TEST_F(Averages, TheFieldsOfClumpsAddUpToTheirMassAndStress) {
  fill_with_clumps(250);
  run(R"(compute s all pressure virial
         fix fields all ave/continuum 1 1 1 width 0.3 cells 7 1 4
         run 0)");
  const double scale = value("c_s");
  ASSERT_GT(scale, 100);
  EXPECT_NEAR(value("ave(f_fields[4])"), value("mass(all)/vol"), 1e-9);
  EXPECT_NEAR(value("ave(f_fields[11])-ave(f_fields[20])"), value("c_s[1]"), 1e-10 * scale);
  EXPECT_NEAR(value("ave(f_fields[12])-ave(f_fields[21])"), value("c_s[4]"), 1e-10 * scale);
  if (!has_vtk_library()) return;
  run("write_dump all continuum/vtk fields.vti fields");
  EXPECT_THAT(read("fields.vti"), HasSubstr("WholeExtent=\"0 7 0 1 0 4\""));
  EXPECT_THAT(read("fields.vti"), HasSubstr("Name=\"stress\" NumberOfComponents=\"9\""));
}

TEST_F(Averages, MistakesAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"ave/spatial 1 1 1 vx", "needs layers"},
      {"ave/spatial 1 1 1 z lower 0.1", "at least one value"},
      {"ave/spatial 1 1 1 z lower 0.1 vx fiel a.txt", "'fiel' is unknown"},
      {"ave/spatial 1 1 1 z lower 0.1 z upper 0.1 vx", "has layers already"},
      {"ave/spatial 1 1 1 z lower 1e-300 vx", "more than 1e+07 bins"},
      {"ave/spatial 3 2 4 z lower 0.1 vx", "must be a multiple"},
      {"ave/spatial 1 1 1 z lower 0.1 vx \n print $(f_a[1])", "takes two indices"},
      {"ave/spatial 1 1 1 z lower 0.1 vx \n print $(f_a[1][4])", "columns from 1 to 3"},
      {"ave/histo 1 1 1 2 2 5 vx", "above the lower end"},
      {"ave/continuum 1 1 1 width 1e-4", "from 1 to 1e+07 cells"},
      {"ave/continuum 1 1 1 width 10 cells 100 1 1", "at most 30 cells"}};
  for (const auto& [script, cause] : cases) {
    start();
    EXPECT_THAT(error_of("fix a all " + script), HasSubstr(cause)) << script;
  }
}

TEST_F(KeywordSandbox, AnOutletGivesTheDistributionOfResidenceTimes) {
  run(R"(calculate massflow id out outlet_shape circle center (0, 0, 0) radius 0.9 outward_vector (0, 0, -1) &
           delete_atoms yes residence_times 0.03 3 residence_file times.csv
         simulate time 0.005)");
  // They come late, and take 0.005, 0.015, 0.015 and 0.045.
  add_ball({0, 0, 0.005}, {0, 0, -1});
  add_ball({0.1, 0, 0.015}, {0, 0, -1});
  run("simulate time 0.01");
  add_ball({0.2, 0, 0.015}, {0, 0, -1});
  add_ball({0.3, 0, 0.045}, {0, 0, -1});
  run("simulate time 0.05");
  EXPECT_NEAR(value("id_out.residence_mean"), 0.02, 2e-5);
  EXPECT_NEAR(value("id_out.residence_deviation"), 0.015, 2e-5);
  EXPECT_EQ(value("f_out[2][2]"), 2);
  const double mass = test_mass(0.01);
  EXPECT_EQ(read("times.csv"), fmt::format("time,count,mass,E,F\n0.005,1,{:.10g},25,0.25\n0.015,2,{"
                                           ":.10g},50,0.75\n0.025,0,0,0,0.75\n",
                                           mass, 2 * mass));
}

}  // namespace
}  // namespace scree
