// The files in data/particle_files were written by LAMMPS (22 Jul 2025), OVITO 3.15.5 and
// LIGGGHTS 3.8. Most hold the same two spheres.

#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;
using testing::Not;

class ForeignFiles : public Sandbox {
 protected:
  ForeignFiles() { copy_in("tests/data/particle_files"); }

  void expect_the_two_spheres() {
    EXPECT_EQ(value("atoms"), 2);
    EXPECT_TRUE(near(vector("", 1), {0.01, 0.02, 0.03}, 1e-16));
    EXPECT_TRUE(near(vector("", 2), {0.07, 0.05, 0.04}, 1e-16));
    EXPECT_TRUE(near(vector("v", 2), {1, 2, 3}, 0));
    EXPECT_TRUE(near(vector("omega", 2), {4, 5, 6}, 0));
    EXPECT_EQ(value("type[2]"), 2);
    EXPECT_EQ(value("r[2]"), 0.01);
  }

  std::string error_reading(const std::string& arguments) {
    reset();
    return error_of("units si \n read_data " + arguments);
  }
};

TEST_F(ForeignFiles, DataFilesOfLammpsAndOvitoGiveTheSameSpheres) {
  for (const std::string name : {"lammps", "lammps_tilted", "lammps_labels", "ovito_hybrid"}) {
    SCOPED_TRACE(name);
    ASSERT_EQ(error_reading(name + ".data nocoeff"), "(no error)");
    expect_the_two_spheres();
    EXPECT_TRUE(near(vector("i", 2), {1, 0, -2}, 0));
    EXPECT_DOUBLE_EQ(value("mass[1]"), test_mass(0.005));
    EXPECT_EQ(value("yz"), name == "lammps" ? 0 : -0.01);
    EXPECT_THAT(screen(), Not(HasSubstr("WARNING")));
  }
  ASSERT_EQ(error_reading("ovito.data"), "(no error)");
  expect_the_two_spheres();
  EXPECT_TRUE(near({value("xy"), value("xz"), value("yz")}, {0.02, 0.01, -0.01}, 0));
}

TEST_F(ForeignFiles, AHybridStyleHasTheColumnsThatTheScriptNames) {
  EXPECT_THAT(error_reading("lammps_hybrid.data"), HasSubstr("'atom_style hybrid sphere"));
  reset();
  run("atom_style hybrid sphere molecular \n read_data lammps_hybrid.data");
  expect_the_two_spheres();
  EXPECT_EQ(value("mol[2]"), 7);
  run("write_data own.data \n clear \n atom_style hybrid sphere atomic \n read_data own.data");
  expect_the_two_spheres();

  reset();
  run("atom_style hybrid molecular sphere \n read_data liggghts_hybrid.data");
  EXPECT_TRUE(near(vector("", 1), {0.01, 0.02, 0.03}, 0));
  EXPECT_DOUBLE_EQ(value("mass[1]"), test_mass(0.005));
  EXPECT_EQ(value("omegaz[1]"), 3);
}

TEST_F(ForeignFiles, ABoxOfThreeEdgesIsTurnedAsLammpsTurnsIt) {
  const auto state = [&](const std::string& file) {
    EXPECT_EQ(error_reading(file), "(no error)");
    return std::array{vector("", 1), vector("v", 1), Vec3{value("lx"), value("ly"), value("lz")},
                      Vec3{value("xy"), value("xz"), value("yz")}};
  };
  const std::array expected = state("lammps_general_turned.data");
  const std::array found = state("lammps_general.data");
  for (std::size_t k = 0; k < found.size(); ++k) EXPECT_TRUE(near(found[k], expected[k], 1e-15));
  EXPECT_THAT(screen(), HasSubstr("are rotated"));
}

TEST_F(ForeignFiles, TheBondsOfLammpsAreRead) {
  run("clear \n units si \n atom_style hybrid molecular sphere \n read_data lammps_bonds.data");
  EXPECT_EQ(value("numbonds"), 1);
}

TEST_F(ForeignFiles, WhatCannotBeUsedIsNamed) {
  EXPECT_THAT(error_reading("lammps_bonds.data"), HasSubstr("name its sub-styles"));
  EXPECT_THAT(error_reading("lammps_atomic.data"), HasSubstr("with the style 'sphere'"));
  EXPECT_THAT(error_reading("lammps_fix.data"), HasSubstr("'write_data FILE nofix'"));
  EXPECT_THAT(error_reading("lammps.data fix m NULL m"), HasSubstr("No fix reads a data file"));
  run("clear \n units cgs \n read_data lammps_tilted.data");
  EXPECT_THAT(screen(), HasSubstr("its units are 'si', but those of the script are 'cgs'"));
  EXPECT_THAT(screen(), HasSubstr("the section Pair Coeffs is not used"));
  EXPECT_THAT(error_of("clear \n materials {rubber, glass} \n read file lammps_labels.data"),
              HasSubstr("'glass' is type 1 in this file"));
}

TEST_F(ForeignFiles, IdsAndBoundsMayBeLeftOut) {
  write("a.data",
        "\n2 atoms\n1 atom types\n0 1 xlo xhi\n0 1 ylo yhi\nAtoms\n\n"
        "0 1 0.1 1 0.25 0.5 0\n0 1 0.1 1 0.75 0.5 0\n");
  run("read_data a.data");
  EXPECT_EQ(value("x[2]"), 0.75);
  EXPECT_EQ(value("zlo"), -0.5);
  EXPECT_THAT(screen(), HasSubstr("lacks 'zlo zhi'"));
}

TEST_F(ForeignFiles, DataFilesCanBeAppendedInBothDialects) {
  for (const char* command : {"read_data lammps.data add append shift 0.5 0 0",
                              "read file lammps.data mode append translate (0.5, 0, 0)"}) {
    start("p p p");
    add_sphere({}, 0.02);
    run(command);
    EXPECT_EQ(value("atoms"), 3);
    EXPECT_EQ(value("lx"), 2);
    EXPECT_EQ(value("r[1]"), 0.02);
    EXPECT_TRUE(near(vector("", 3), {0.57, 0.05, 0.04}, 2e-16));
    EXPECT_TRUE(near(vector("v", 3), {1, 2, 3}, 0));
  }
  EXPECT_THAT(error_of("read_data lammps.data add append shift 0.95 0 0"),
              HasSubstr("particle 2 lies outside the box"));
}

TEST_F(ForeignFiles, AnExtendedXyzFileHasItsColumnsInAnyOrder) {
  run(R"(simulation_domain low (0,0,0) high (1,1,1)
         materials {glass, rubber}
         read file ovito.xyz)");
  expect_the_two_spheres();
  EXPECT_DOUBLE_EQ(value("mass[1]"), test_mass(0.005));
}

class ReadingFrames : public KeywordSandbox {};

TEST_F(ReadingFrames, XyzFramesCountFromZero) {
  add_ball({});
  add_ball({0.5, 0, 0});
  write("a.xyz", "2\n\nC 0.1 0 0\nC 0.2 0 0\n0\n# none\n2\nthe third\nC 0.3 0 0\nC 0.4 0 0\n");
  run("read_dump a.xyz 2 x y z radius box no format xyz");
  EXPECT_EQ(value("x[2]"), 0.4);
  EXPECT_EQ(value("r[2]"), 0.01);
  EXPECT_EQ(value("step"), 2);
  EXPECT_THAT(screen(), HasSubstr("'a.xyz' has no radii"));
  run("read_dump a.xyz 0 x format xyz");
  EXPECT_EQ(value("x[1]"), 0.1);
  EXPECT_THAT(error_of("read_dump a.xyz 3 x format xyz"), HasSubstr("has no frame 3"));
  EXPECT_THAT(error_of("read_dump a.xyz 0 x purge yes add yes format xyz"),
              HasSubstr("'type' is not a number"));
}

TEST_F(ReadingFrames, ATextDumpComesBackWithItsBox) {
  add_ball({0.25, 0, 0}, {1, 0, 0});
  run(R"(output_file file all.txt write_every_time 5e-5
         output_file file one_*.txt.gz write_every_time 5e-5 &
           properties {id, type, element, xs, y, z, vx, diameter, mass}
         simulate time_steps 10)");
  reset();
  run("read file all.txt");
  EXPECT_EQ(value("step"), 10);
  EXPECT_EQ(value("lx"), 2);
  EXPECT_EQ(value("x[1]"), 0.2501);
  EXPECT_DOUBLE_EQ(value("mass[1]"), test_mass(0.01));
  run("read file all.txt timestep 5 fields {y} label {y, x}");
  EXPECT_TRUE(near(vector("", 1), {0.2501, 0.25005, 0}, 0));

  reset();
  run("read file one_*.txt.gz type dump timestep 5");
  EXPECT_EQ(value("step"), 5);
  EXPECT_NEAR(value("x[1]"), 0.25005, 1e-6);
  EXPECT_NEAR(value("mass[1]") / test_mass(0.01), 1, 1e-5);
  EXPECT_THAT(error_of("read file all.txt mode append"), HasSubstr("use 'add yes'"));
  EXPECT_THAT(error_of("write_data a.data \n read file a.data trim yes"),
              HasSubstr("this is for dumps"));
}

}  // namespace
}  // namespace scree
