#include "io/text/stl.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

class TextOutput : public Sandbox {
 protected:
  TextOutput() {
    start("p f m");
    add_sphere({0.5, 0, 0}, 0.01, {1.0 / 3, 0, 0});
    add_sphere({0, 0.25, 0}, 0.02);
  }
};

TEST_F(TextOutput, ThermoHasLiggghtsLayout) {
  run(R"(variable q equal 1e-10
         compute 1 all erotate/sphere
         thermo_style custom atoms ke c_1 v_q
         thermo 2
         run 3)");
  EXPECT_THAT(screen(),
              HasSubstr("    Step    Atoms         KinEng              1              q \n"
                        "       0        2  0.00058177642              0          1e-10 \n"
                        "       2        2  0.00058177642              0          1e-10 \n"
                        "       3        2  0.00058177642              0          1e-10 \n"
                        "Loop time of "));
  run("thermo_modify norm yes format float %.2e format 1 %d \n run 0");
  EXPECT_THAT(screen(), HasSubstr("\n3        2 2.91e-04 0.00e+00 1.00e-10 \n"));
}

TEST_F(TextOutput, ADumpHasLiggghtsLayout) {
  run("dump d all custom 10 out/deep/d.txt id type x vx xs \n run 0 \n run 5");
  EXPECT_EQ(
      read("out/deep/d.txt"),
      "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp ff mm\n-1 1\n-1 1\n-1 1\n"
      "ITEM: ATOMS id type x vx xs \n1 1 0.5 0.333333 0.75 \n2 1 0 0 0.5 \n");
}

TEST_F(TextOutput, DumpsCanBeModified) {
  run(R"(run 1
         dump d all custom 4 d*.txt id radius
         dump_modify d pad 3 first yes sort -2 format "%03d r=%.3f"
         run 4
         undump d
         run 4
         write_dump all custom last.txt id modify thresh y < 0.1)");
  EXPECT_THAT(read("d001.txt"), EndsWith("radius \n002 r=0.020 \n001 r=0.010 \n"));
  EXPECT_TRUE(std::filesystem::exists("d004.txt"));
  EXPECT_FALSE(std::filesystem::exists("d008.txt"));
  EXPECT_THAT(read("last.txt"), EndsWith("ATOMS id \n1 \n"));
}

TEST_F(TextOutput, ADumpOfContactsSortsAndSaysWhatItCannotFilter) {
  add_sphere({0.519, 0, 0}, 0.01);
  add_sphere({0.536, 0, 0}, 0.01);
  add_sphere({0.554, 0, 0}, 0.01);
  run(R"(pair_style gran model hertz
         region left block -1 0 -1 1 -1 1
         compute pairs all pair/gran/local id delta
         dump d all local 1 d.txt index c_pairs[4]
         dump_modify d sort -2 region none
         run 0)");
  EXPECT_THAT(read("d.txt"), EndsWith("2 0.003 \n3 0.002 \n1 0.001 \n"));
}

TEST_F(TextOutput, ThermoLinesHaveAFileOfTheirOwnAndADumpFollowsAVariable) {
  run(R"(thermo_style custom step atoms
         thermo_log thermo.txt
         variable next equal stride(3,100,4)
         dump d all custom 1000 frame_*.txt id
         dump_modify d every v_next
         run 8)");
  EXPECT_EQ(read("thermo.txt"), "    Step    Atoms \n       0        2 \n       8        2 \n");
  for (int step = 0; step <= 8; ++step) {
    EXPECT_EQ(std::filesystem::exists("frame_" + std::to_string(step) + ".txt"), step % 4 == 3)
        << step;
  }
}

TEST_F(TextOutput, ADumpIsReadBackWithItsNewParticles) {
  run(R"(write_dump all custom frame.txt id type xs y z radius
         group first id 1
         delete_atoms group first compress no
         create_atoms 1 single 0 0 0.5
         read_dump frame.txt 0 x y z radius box no add yes trim yes)");
  EXPECT_EQ(value("atoms"), 2);
  EXPECT_EQ(value("x[1]"), 0.5);
  EXPECT_EQ(value("radius[1]"), 0.01);
  EXPECT_THAT(error_of("read_dump frame.txt 5 x"), HasSubstr("has no frame of step 5"));
}

TEST_F(TextOutput, FixPrintWritesOnSchedule) {
  run("variable s equal step \n fix p all print 2 \"at $s\" file p.txt screen no \n run 5");
  EXPECT_EQ(read("p.txt"), "# Fix print output for fix p\nat 2\nat 4\n");
}

TEST_F(TextOutput, MeshesAreWrittenWhereTheyAre) {
  write_stl("floor.stl", square(0.5));
  run(R"(fix floor all mesh/surface file floor.stl
         fix lift all move/mesh mesh floor linear 0 0 100
         dump s all mesh/stl 10 s*.stl
         run 10)");
  EXPECT_TRUE(near(read_stl("s10.stl").at(1).corners[2], {-0.5, 0.5, 0.01}, 1e-9));
}

TEST_F(TextOutput, AFullDiskIsAnErrorAtTheDump) {
  EXPECT_THAT(error_of("dump d all custom 1 /dev/full id \n run 1"),
              HasSubstr("test.in:1:1: error: cannot write '/dev/full': No space left"));
}

class DataFile : public Sandbox {
 protected:
  std::string error_reading(const std::string& sections) {
    reset();
    write("in.data",
          "7 atoms in a title\n\n2 atoms\n1 atom types\n0 bonds\n"
          "0 1 xlo xhi\n0 1 ylo yhi\n0 1 zlo zhi\n\nAtoms # sphere\n\n" +
              sections);
    return error_of("boundary p f f \n read_data in.data");
  }
};

TEST_F(DataFile, GivesParticlesWithTheirIds) {
  EXPECT_EQ(
      error_reading("5000000000 1 0.02 2500 1.25 0.5 0.5\n3 1 0.04 1000 0.1 0.2 0.3 -2 0 0\n\n"
                    "Velocities\n\n3 1 2 3 4 5 6\n5000000000 0 0 0 0 0 0"),
      "(no error)");
  EXPECT_TRUE(near(vector("omega", 3), {4, 5, 6}, 0));
  EXPECT_EQ(value("ix[3]"), -2);
  EXPECT_EQ(value("x[5000000000]"), 0.25);
  EXPECT_DOUBLE_EQ(value("mass[5000000000]"), test_mass(0.01));
}

TEST_F(DataFile, SaysWhereItIsWrong) {
  const std::string first = "1 1 0.02 2500 0.5 0.5 0.5\n";
  EXPECT_THAT(error_reading(first),
              HasSubstr("in.data:12: error: the Atoms section ends after 1 of 2 rows"));
  EXPECT_THAT(error_reading(first + first), HasSubstr("in.data:13: error: the ID 1 is used twice"));
  EXPECT_THAT(error_reading(first + "2 2 0.02 2500 0 0 0"),
              HasSubstr("type 2 is not among 1 to 1"));
  EXPECT_THAT(error_reading(first + "2 1 0.02 2500 0 7 0"),
              HasSubstr("particle 2 lies outside the box"));
  EXPECT_THAT(error_reading(first + "2 1 0.02 0 0 0"), HasSubstr("there are 6 values"));
}

TEST_F(TextOutput, ThermoAsCsvHasOneHeaderAndQuotesNames) {
  run(R"script(variable a equal 2
thermo_style custom step "v_a+atan2(0,1)"
thermo_csv t.csv
run 1
run 1
thermo_style custom step dt
run 0)script");
  EXPECT_EQ(read("t.csv"), "Step,\"a+atan2(0,1)\"\n0,2\n1,2\n2,2\n");
  EXPECT_EQ(read("t_2.csv"), "Step,Dt\n2,1e-05\n");
}

}  // namespace
}  // namespace scree
