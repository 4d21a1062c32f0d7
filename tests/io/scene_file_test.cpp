// The files that viewers need beside the frames, and what OVITO needs of the frames themselves.

#include <csignal>
#include <fstream>

#include "io/vtk/vtk.hpp"
#include "shapes/triangle.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

namespace fs = std::filesystem;

class SceneFiles : public Sandbox {
 protected:
  static constexpr const char* scene = "post/a.vtkhdf.scene";
  static constexpr const char* script = "post/open_in_paraview.py";
  static constexpr const char* list = "post/open_in_paraview.txt";
  static constexpr const char* dump = "dump d all custom/vtk 2 post/a.vtkhdf id radius\n";
  static constexpr const char* box = R"(units cgs
boundary p f f
region box block 0 1 0 2 0 3
create_box 1 box
create_atoms 1 single 0.5 0.5 2.5
set group all diameter 0.01 density 2500
timestep 1
)";
  static constexpr const char* floor =
      R"(fix young all property/global youngsModulus peratomtype 1e7
fix poisson all property/global poissonsRatio peratomtype 0.3
fix bounce all property/global coefficientRestitution peratomtypepair 1 0.5
fix floor all wall/gran model hertz primitive type 1 zplane 1
)";
  static constexpr const char* lift = "fix lift all move/mesh mesh floor linear 0 0 0.125\n";

  template <class... Parts>
  static void job(const std::string& options, Machine machine, const Parts&... parts) {
    write("a.in", (std::string(parts) + ...));
    const Outcome outcome = scree(options + " a.in", machine);
    EXPECT_EQ(outcome.status, 0) << outcome.output;
  }

  static std::vector<std::string> lines(const std::string& path = scene) {
    std::vector<std::string> all;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) all.push_back(line);
    return all;
  }
};

TEST_F(SceneFiles, HaveOneLineWhileNothingChanges) {
  job("", {}, box, floor, dump, "run 6");
  EXPECT_THAT(
      lines(),
      ElementsAre(R"({"time": 0, "content": "particles", "variables": [], "units": "cgs", )"
                  R"("dimension": 3, "box": {"origin": [0, 0, 0], "edges": [[1, 0, 0], [0, 2, 0], )"
                  R"([0, 0, 3]], "periodic": [true, false, false]}, "walls": [{"id": "floor", )"
                  R"("shape": "plane", "point": [0, 0, 1], "normal": [0, 0, 1]}], "meshes": []})"));
  EXPECT_THAT(read(script), HasSubstr("def read_scene_file"));
  EXPECT_THAT(read(script), Not(HasSubstr("from scree")));
}

TEST_F(SceneFiles, FollowAWallAndAreTheSameAfterARestartOnOtherRanks) {
  job("", {}, box, floor, lift, dump, "run 4\nwrite_restart at_4\nrun 4");
  const std::string whole = read(scene);
  ASSERT_EQ(lines().size(), 5);
  EXPECT_THAT(lines()[4], HasSubstr(R"("point": [0, 0, 2])"));
  write(scene, whole + R"({"time": 10, "cut short by a ki)");
  job("", {.ranks = 2}, "read_restart at_4\n", floor, lift, dump, "run 4");
  EXPECT_EQ(read(scene), whole);
  job("", {}, box, dump, "run 2");
  EXPECT_THAT(lines(), ElementsAre(HasSubstr(R"("walls": [])")));
}

TEST_F(SceneFiles, NameTheArraysThatAreVariables) {
  job("", {}, box, "variable mass atom x\ndump d all custom/vtk 2 post/a.vtkhdf vx v_mass\nrun 0");
  EXPECT_THAT(read(scene), HasSubstr(R"("variables": ["mass"])"));
}

TEST_F(SceneFiles, GoWithAFileThatIsSetAside) {
  job("", {}, box, floor, lift, dump, "run 4\nwrite_restart at_4\nrun 2");
  const std::string old = read(scene);
  job("", {}, "read_restart at_4\n", floor, "reset_timestep 0\n", dump, "run 2");
  EXPECT_EQ(read("post/a_before_restart.vtkhdf.scene"), old);
  EXPECT_EQ(lines().size(), 1);
  EXPECT_THAT(lines(list), ElementsAre("a.vtkhdf"));
}

class SeriesLists : public SceneFiles {
 protected:
  /// A dump that lasts for two steps.
  static std::string stage(const std::string& name) {
    return fmt::format("dump e all custom/vtk 2 'post/{}.vtkhdf' id\nrun 2\nundump e\n", name);
  }
};

TEST_F(SeriesLists, HoldAllSeriesOfTheRunInEachOfItsFoldersAndNoOthers) {
  job("", {}, box, stage("other_job"));
  job("", {}, box, stage("first"), stage("../b \"c\"/second"), dump, "run 2");
  EXPECT_THAT(lines(list), ElementsAre("../b \"c\"/second.vtkhdf", "a.vtkhdf", "first.vtkhdf"));
  EXPECT_THAT(lines("b \"c\"/open_in_paraview.txt"),
              ElementsAre("second.vtkhdf", "../post/a.vtkhdf", "../post/first.vtkhdf"));
  EXPECT_EQ(read("b \"c\"/open_in_paraview.py"), read(script));
}

TEST_F(SeriesLists, StartAnewAfterClearOrWhenTheClockIsSetBack) {
  job("", {}, box, stage("first"), "clear\n", box, "run 4\n", stage("second"));
  EXPECT_THAT(lines(list), ElementsAre("second.vtkhdf"));
  job("", {}, box, stage("first"), "reset_timestep 0\n", stage("second"));
  EXPECT_THAT(lines(list), ElementsAre("second.vtkhdf"));
}

TEST_F(SeriesLists, GoOnAfterARestartOnlyIfOneOfTheirSeriesDoes) {
  job("", {}, box, stage("first"), dump, "run 2\nwrite_restart at_4");
  job("", {.ranks = 2}, "read_restart at_4\n", stage("second"), dump, "run 2");
  EXPECT_THAT(lines(list), ElementsAre("a.vtkhdf", "first.vtkhdf", "second.vtkhdf"));
  job("", {}, "read_restart at_4\n", stage("branch"));
  EXPECT_THAT(lines(list), ElementsAre("branch.vtkhdf"));
}

TEST_F(SeriesLists, AreTheSameAfterAResumptionWhateverRanInBetween) {
  write("long.in", box + stage("first") + "print waiting\nrun 1000000\n" + stage("second"));
  Job first("long.in", {});
  first.wait_for_output("waiting");
  first.signal(SIGUSR1);
  ASSERT_EQ(first.wait().status, 75);
  job("-log none", {}, box, stage("other_job"));
  const Outcome outcome = scree("--resume long.in");
  EXPECT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_THAT(lines(list), ElementsAre("first.vtkhdf", "second.vtkhdf"));
}

TEST_F(SceneFiles, CountTheTrianglesThatADumpHoldsOfEachMesh) {
  write_stl("a.stl", {{{Vec3{0, 0, 1}, Vec3{0.5, 0, 1}, Vec3{0, 0.5, 1}}},
                      {{Vec3{0, 0, 2}, Vec3{0.5, 0, 2}, Vec3{0, 0.5, 2}}}});
  job("", {}, box, floor, R"(fix solid all mesh/surface file a.stl type 1
fix meter all mesh/surface file a.stl type 1 move 0 0 -1
fix wall all wall/gran model hertz mesh n_meshes 1 meshes solid
region low block INF INF INF INF INF 1.5
dump d all mesh/vtk 2 post/a.vtkhdf meter solid region low
run 0)");
  EXPECT_THAT(
      read(scene),
      HasSubstr(R"([{"id": "meter", "triangles": 2, "repeats": ["none", "none", "none"]}, )"
                R"({"id": "solid", "triangles": 1, "repeats": ["whole", "none", "none"]}])"));
}

TEST_F(SceneFiles, NeverReplaceAFileOfTheUser) {
  fs::create_directory("post");
  write(scene, "my notes\n");
  write(script, "print('mine')\n");
  job("", {}, box, dump, "run 2");
  EXPECT_EQ(read(scene), "my notes\n");
  EXPECT_EQ(read(script), "print('mine')\n");
}

TEST_F(SceneFiles, AreNotWrittenByACheck) {
  fs::create_directory("post");
  job("--check", {}, box, dump, "write_dump all custom/vtk post/b.vtkhdf id\nrun 2");
  EXPECT_TRUE(fs::is_empty("post"));
}

TEST_F(SceneFiles, ComeWithEachKindOfIndex) {
  if (!has_vtk_library()) GTEST_SKIP();
  job("", {}, box, R"(dump a all custom/vtk 2 a/x_*.vtk id
dump b all custom/vtm 2 b/x_*.vtm particle_properties id
dump c all custom/vtm 2 c/x_*.vtm particle_properties id write_pvd_file yes
output_settings folder d
run 0)");
  for (const fs::path index : {"a/x.vtk.series", "b/x.vtm.series", "c/liggghts_simulation.pvd",
                               "d/aspherix_simulation.pvd"}) {
    EXPECT_THAT(read(index.string() + ".scene"), StartsWith(R"({"time": 0, )")) << index;
    EXPECT_TRUE(fs::exists(index.parent_path() / "open_in_paraview.py")) << index;
  }
}

using FramesForOvito = SceneFiles;

// OVITO refuses a file that names a compressor, and one with appended data.
TEST_F(FramesForOvito, NameNoCompressorUnlessTheyAreCompressedOnRequest) {
  if (!has_vtk_library()) GTEST_SKIP();
  job("", {}, box, R"(write_dump all custom/vtk text_*.vtp id radius
write_dump all custom/vtk binary.vtp id radius modify binary yes
output_settings folder usual
run 0
output_settings folder text ascii yes compressor zlib
run 0)");
  for (const char* path :
       {"text_0.vtp", "text_boundingBox_0.vtr", "binary.vtp", "usual/Particles/dump_particle_0.vtp",
        "text/Particles/dump_particle_0.vtp"}) {
    EXPECT_THAT(read(path), HasSubstr("<DataArray")) << path;
    EXPECT_THAT(read(path), Not(testing::ContainsRegex("compressor|appended"))) << path;
  }
}

}  // namespace
}  // namespace scree
