#include <fstream>

#include "base/files.hpp"
#include "support/moving_grain.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;
using GzipOutput = MovingGrain;

TEST_F(GzipOutput, EveryTextFileUnpacksToItsPlainTwin) {
  write_stl("square.stl", square(0.1));
  write("a.in", grain + R"(fix m all mesh/surface file square.stl move 0.5 0.5 0.1
variable s equal step
dump a all custom 1 a.txt${z} id x
dump b all custom 1 b_*.txt${z} id x
dump c all mesh/stl 1 c_*.stl${z}
fix p all print 1 '$s' file p.txt${z}
fix q all ave/time 1 1 1 v_s file q.txt${z} overwrite
fix e all print 100 never file e.txt${z} title none
thermo_style custom step
thermo_csv t.csv${z}
run 2
thermo_style custom step atoms
run 1
print one append n.txt${z}
print two append n.txt${z}
write_data w.data${z}
)");
  succeed("a.in -var z ''");
  succeed("a.in -var z .gz");
  for (const std::string name : {"a.txt", "b_2.txt", "c_3.stl", "p.txt", "q.txt", "e.txt", "t.csv",
                                 "t_2.csv", "n.txt", "w.data"}) {
    EXPECT_EQ(unpacked(name + ".gz"), read(name)) << name;
  }
}

TEST_F(GzipOutput, AFileIsWholeAfterEveryFlushAndTheSameForAnyParts) {
  std::string text;
  for (int k = 0; k < 400'000; ++k) text += fmt::format("{}\n", k);
  OutputFile whole("whole.gz");
  whole.write(text);
  whole.flush();
  EXPECT_TRUE(unpacked("whole.gz") == text);
  EXPECT_LT(read("whole.gz").size(), text.size() / 2);
  OutputFile fixes("parts.gz");
  for (std::size_t k = 0; k < text.size(); k += 777) fixes.write(text.substr(k, 777));
  fixes.flush();
  EXPECT_TRUE(read("parts.gz") == read("whole.gz"));
}

TEST_F(GzipOutput, AJobThatDiedInAFrameResumesToTheSameBytes) {
  write("a.in", grain + "dump a all custom 1 a.gz id x\nrun 3\nrun 3\ninclude last");
  write("last", "");
  succeed("a.in");
  const std::string expected = read("a.gz");
  for (int stops = 0; stops < 12; ++stops) {
    ASSERT_EQ(scree(stops == 0 ? "a.in --walltime 0" : "a.in --resume --walltime 0").status, 75);
  }
  std::filesystem::remove("last");
  ASSERT_EQ(scree("a.in --resume").status, 1);
  std::ofstream("a.gz", std::ios::app) << "\x1f\x8b half a frame";
  write("last", "");
  succeed("a.in --resume");
  EXPECT_TRUE(read("a.gz") == expected);
}

TEST_F(GzipOutput, ACsvGoesOnAfterARestart) {
  const std::string csv = "thermo_style custom step\nthermo 2\nthermo_csv t.csv.gz\n";
  write("a.in", grain + csv + "run 4\nwrite_restart half\nrun 4");
  write("b.in", "read_restart half\n" + csv + "run 1");
  succeed("a.in");
  succeed("b.in");
  EXPECT_EQ(unpacked("t.csv.gz"), "Step\n0\n2\n4\n5\n");
}

TEST_F(GzipOutput, WhatCouldNotBeReadIsRefused) {
  start();
  std::ofstream("plain.gz") << "text\n";
  EXPECT_THAT(error_of("print more append plain.gz"), HasSubstr("not a gzip file"));
  EXPECT_THAT(error_of("dump d all custom/vtk 1 d_*.vtp.gz id"), HasSubstr("ParaView cannot"));
}

}  // namespace
}  // namespace scree
