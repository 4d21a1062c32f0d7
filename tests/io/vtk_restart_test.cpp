// What becomes of earlier output for ParaView when a script restates it after read_restart.

#include <map>

#include "io/text/growing_file.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

namespace fs = std::filesystem;

class RestatedVtkHdf : public Sandbox {
 protected:
  static constexpr const char* dump = "dump d all custom/vtk 2 a.vtkhdf id x\n";

  /// Frames at the steps 0 to 8, and restart files at 4 and 5.
  RestatedVtkHdf() {
    write("a.in", fmt::format(R"(region box block 0 1 0 1 0 1
create_box 1 box
create_atoms 1 single 0.5 0.5 0.5
set group all diameter 0.01 density 2500 vx 1e-3
fix move all nve/sphere
timestep 1
{}dump s all custom/vtk 2 s_*.vtk id
run 4
write_restart at_4
run 1
write_restart at_5
run 3)",
                              dump));
    EXPECT_EQ(scree("a.in").status, 0);
    old_ = read("a.vtkhdf");
  }

  static std::string go_on(int step, const std::string& script, Machine machine = {}) {
    write("b.in", fmt::format("read_restart at_{}\nfix move all nve/sphere\n{}", step, script));
    const Outcome outcome = scree("b.in", machine);
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    return outcome.output;
  }

  static std::vector<double> column(const std::string& path, const std::string& name,
                                    hsize_t columns = 1) {
    hdf5::start();
    const hdf5::Handle file(hdf5::open_to_read(path));
    const hdf5::Table table{"VTKHDF/" + name, false, columns};
    std::vector<double> values(hdf5::rows_in(*file, table) * columns);
    hdf5::read_rows(*file, table, 0, std::as_writable_bytes(std::span(values)));
    return values;
  }
  static std::vector<double> times(const std::string& path = "a.vtkhdf") {
    return column(path, "Steps/Values");
  }

  [[nodiscard]] const std::string& old() const { return old_; }
  [[nodiscard]] bool old_file_is_kept() const { return read("a_before_restart.vtkhdf") == old_; }

 private:
  std::string old_;
};

TEST_F(RestatedVtkHdf, GoesOnFromTheRestart) {
  const std::vector<double> positions = column("a.vtkhdf", "Points", 3);
  go_on(4, std::string(dump) + "run 2");
  EXPECT_THAT(times(), ElementsAre(0, 2, 4, 6));
  go_on(5, std::string(dump) + "run 3", {.ranks = 2});
  EXPECT_THAT(times(), ElementsAre(0, 2, 4, 6, 8));
  EXPECT_EQ(column("a.vtkhdf", "Points", 3), positions);
  EXPECT_FALSE(fs::exists("a_before_restart.vtkhdf"));
}

TEST_F(RestatedVtkHdf, KeepsTheOldFileIfItHasOtherArrays) {
  EXPECT_THAT(go_on(4, "dump d all custom/vtk 2 a.vtkhdf id radius \n run 2", {.ranks = 2}),
              HasSubstr("it holds different arrays"));
  EXPECT_THAT(times(), ElementsAre(4, 6));
  EXPECT_TRUE(old_file_is_kept());
}

TEST_F(RestatedVtkHdf, KeepsTheOldFileIfItHasAnotherCompressor) {
  go_on(4, std::string(dump) + "dump_modify d compressor zlib \n run 0");
  EXPECT_THAT(times(), ElementsAre(4));
  EXPECT_TRUE(old_file_is_kept());
}

TEST_F(RestatedVtkHdf, KeepsTheOldFileIfItIsDamaged) {
  const std::string half = old().substr(0, old().size() / 2);
  write("a.vtkhdf", half);
  EXPECT_THAT(go_on(4, std::string(dump) + "run 0"), HasSubstr("incomplete or damaged"));
  EXPECT_THAT(times(), ElementsAre(4));
  EXPECT_TRUE(read("a_before_restart.vtkhdf") == half);
}

TEST_F(RestatedVtkHdf, KeepsTheOldFileAndTheWholeSeriesIfTheClockIsSetBack) {
  std::map<std::string, std::string> series;
  for (const char* name : {"s.vtk.series", "s_0.vtk", "s_8.vtk", "s_boundingBox_2.vtk"}) {
    series[name] = read(name);
  }
  go_on(4, fmt::format("reset_timestep 0\n{}dump s all custom/vtk 2 s_*.vtk id\nrun 2", dump));
  EXPECT_THAT(times(), ElementsAre(0, 2));
  EXPECT_TRUE(old_file_is_kept());
  for (const auto& [name, bytes] : series) EXPECT_EQ(read("before_restart/" + name), bytes) << name;
  EXPECT_THAT(read("s.vtk.series"), testing::EndsWith("\"s_2.vtk\", \"time\": 2}\n]}\n"));
}

TEST_F(RestatedVtkHdf, KeepsASecondFileOfTheEarlierJob) {
  const std::string script = std::string(dump) + "run 2 \n reset_timestep 0 \n run 2";
  go_on(4, script);
  const std::string first = read("a.vtkhdf");
  const std::string second = read("a_2.vtkhdf");
  go_on(4, script);
  EXPECT_TRUE(read("a_before_restart.vtkhdf") == first);
  EXPECT_TRUE(read("a_2_before_restart.vtkhdf") == second);
}

TEST_F(RestatedVtkHdf, AFreshJobStartsItAnew) {
  write("b.in", fmt::format("region b block 0 1 0 1 0 1\ncreate_box 1 b\n{}run 0", dump));
  EXPECT_EQ(scree("b.in").status, 0);
  EXPECT_THAT(times(), ElementsAre(0));
}

}  // namespace
}  // namespace scree
