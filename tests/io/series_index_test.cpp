#include "io/vtk/series_index.hpp"

#include <atomic>
#include <thread>

#include "base/files.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

namespace fs = std::filesystem;

std::int64_t occurrences(const std::string& text, const std::string& part) {
  std::int64_t count = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
    ++count;
  }
  return count;
}

/// What this process has handed to the system so far.
std::int64_t bytes_written() {
  const std::string counters = read_file("/proc/self/io");
  return std::stoll(counters.substr(counters.find("wchar:") + 6));
}

using Series = Sandbox;

TEST_F(Series, IsNamedAfterItsFrames) {
  EXPECT_EQ(series_path_for("post/dump_*.vtk"), "post/dump.vtk.series");
  EXPECT_EQ(series_path_for("post/a*b.vtp"), "post/ab.vtp.series");
  EXPECT_EQ(series_path_for("post/*.vtk"), "post/frames.vtk.series");
  EXPECT_EQ(series_path_for("*.vtk"), "frames.vtk.series");
}

TEST_F(Series, ForgetsTheFramesOfAnEarlierJobThatAreGone) {
  start();
  run("dump d all custom/vtk 1 a_*.vtk id \n run 1 \n undump d \n shell rm a_0.vtk \n run 1 \n "
      "dump d all custom/vtk 1 a_*.vtk id \n run 0");
  EXPECT_EQ(read("a.vtk.series"), R"({"file-series-version": "1.0", "files": [
{"name": "a_1.vtk", "time": 1e-05},
{"name": "a_2.vtk", "time": 2e-05}
]}
)");
}

TEST_F(Series, ALaterJobGoesOnWithEitherKindFromItsOwnFirstFrame) {
  for (const char* frame : {"a&0", "b", "c", "d"}) write(frame, "");
  write("i.series", R"({"file-series-version": "1.0", "files": [
{"name": "a&0", "time": 0},
{"name": "gone", "time": 0.5},
{"name": "b", "time": 1},
{"name": "c", "time": 2}
]}
)");
  const std::string opening =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
  write("i.pvd", opening + R"(<DataSet timestep="0" file="a&amp;0"/>
<DataSet timestep="0.5" file="gone"/>
<DataSet timestep="1" file="b"/>
</Collection>
</VTKFile>
)");
  for (const char* path : {"i.series", "i.pvd"}) SeriesIndex().add(path, "d", 1);
  EXPECT_EQ(read("i.series"), R"({"file-series-version": "1.0", "files": [
{"name": "a&0", "time": 0},
{"name": "d", "time": 1}
]}
)");
  EXPECT_EQ(read("i.pvd"), opening + R"(<DataSet timestep="0" file="a&amp;0"/>
<DataSet timestep="1" file="d"/>
</Collection>
</VTKFile>
)");
}

TEST_F(Series, KeepsTheFramesOfAnIndexThatAnotherProgramHasReformatted) {
  for (const char* frame : {"a\"0", "b\xC3\xA9", "c"}) write(frame, "");
  write("i.series", R"({
  "files" : [
    {
      "time" : 0.0,
      "name" : "a\"0"
    }, {"time":5E-1,"name":"b\u00e9"}, {"time":0.75,"name":"gone\u00e9"}
  ],
  "file-series-version" : "1.0"
})");
  SeriesIndex().add("i.series", "c", 1);
  EXPECT_EQ(read("i.series"),
            "{\"file-series-version\": \"1.0\", \"files\": [\n"
            "{\"name\": \"a\\u00220\", \"time\": 0},\n"
            "{\"name\": \"b\xC3\xA9\", \"time\": 0.5},\n"
            "{\"name\": \"c\", \"time\": 1}\n]}\n");
}

TEST_F(Series, WarnsOfAnIndexThatIsDamaged) {
  write("a.in",
        "region box block 0 1 0 1 0 1 \n create_box 1 box \n"
        "write_dump all custom/vtk a_*.vtk id");
  for (const char* damaged : {R"({"files": [{"name": "a)", R"({"files": [{"name": 1}]})", "[]"}) {
    write("a.vtk.series", damaged);
    const Outcome outcome = scree("a.in");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.output, HasSubstr("the index 'a.vtk.series' cannot be read"));
    EXPECT_EQ(occurrences(read("a.vtk.series"), "a_0.vtk"), 1);
  }
}

TEST_F(Series, StartsAgainIfItsFolderIsRemoved) {
  start();
  run("dump d all custom/vtk 1 post/a_*.vtk id \n run 2");
  fs::remove_all("post");
  run("run 1");
  EXPECT_EQ(occurrences(read("post/a.vtk.series"), "name"), 1);
}

/// The name of the index, and its last bytes.
class LongIndex : public Sandbox,
                  public testing::WithParamInterface<std::pair<std::string, std::string>> {
 protected:
  static constexpr int frames = 20000;

  LongIndex() { write("frame", ""); }

  static std::int64_t listed() { return occurrences(read(GetParam().first), "\"frame\""); }
};

TEST_P(LongIndex, IsNotRewrittenForEachFrameAndIsAlwaysWhole) {
  const auto& [path, tail] = GetParam();
  const std::int64_t before = bytes_written();
  SeriesIndex index;
  index.add(path, "frame", 0);
  std::atomic<int> broken = 0;
  {
    const std::jthread reader([&broken](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        if (!read(GetParam().first).ends_with(GetParam().second)) ++broken;
      }
    });
    for (int k = 1; k < frames; ++k) index.add(path, "frame", k);
  }
  index.end_run();
  EXPECT_EQ(broken, 0);
  EXPECT_EQ(listed(), frames);
  // Rewriting it for each frame would take `frames / 2` times its size.
  EXPECT_LT(bytes_written() - before, frames / 100 * std::ssize(read(path)));
}

TEST_P(LongIndex, NorForEachOfManyWriters) {
  const std::string& path = GetParam().first;
  const std::int64_t before = bytes_written();
  for (int k = 0; k < frames; ++k) SeriesIndex().add(path, "frame", k);
  complete_indexes();
  EXPECT_EQ(listed(), frames);
  EXPECT_LT(bytes_written() - before, frames / 100 * std::ssize(read(path)));
}

TEST_P(LongIndex, IsCompleteWhenARestartFileIsWritten) {
  start();
  SeriesIndex index;
  for (int k = 0; k < frames; ++k) index.add(GetParam().first, "frame", k);
  run("write_restart a.restart");
  EXPECT_EQ(listed(), frames);
}

INSTANTIATE_TEST_SUITE_P(Kinds, LongIndex,
                         testing::Values(std::pair{"i.series", "}\n]}\n"},
                                         std::pair{"i.pvd", "/>\n</Collection>\n</VTKFile>\n"}));

TEST_F(Series, IsCompleteAfterALoopOfShortRunsThatEndsInAnError) {
  write("a.in", R"(region box block 0 1 0 1 0 1
create_box 1 box
dump d all custom/vtk 1 a_*.vtk id
run 600 every 1 "write_dump all custom/vtk b_*.vtk id"
no_such_command)");
  EXPECT_THAT(scree("a.in").output, HasSubstr("no_such_command"));
  EXPECT_EQ(occurrences(read("a.vtk.series"), "name"), 601);
  EXPECT_EQ(occurrences(read("b.vtk.series"), "name"), 600);
}

}  // namespace
}  // namespace scree
