#include <gmock/gmock.h>

#include "io/text/growing_file.hpp"
#include "support/sandbox.hpp"

// What VTK's own readers make of these files is tested in tests/formats.

namespace scree {
namespace {

using testing::HasSubstr;

class VtkHdf : public Sandbox {
 protected:
  void write_frames(const std::string& columns, int first, int last,
                    const char* compressor = "none") {
    start();
    add_sphere({}, 0.01, {1, 0, 0});
    run(fmt::format(R"(run {}
dump d all custom/vtk 1 a.vtkhdf {}
dump_modify d append yes compressor {}
run {} upto)",
                    first, columns, compressor, last));
  }

  static std::vector<double> times() {
    const hdf5::Handle file(hdf5::open_to_read("a.vtkhdf"));
    const hdf5::Table table{"VTKHDF/Steps/Values", false};
    std::vector<double> values(hdf5::rows_in(*file, table));
    hdf5::read_rows(*file, table, 0, std::as_writable_bytes(std::span(values)));
    return values;
  }
};

TEST_F(VtkHdf, AFileThatWasLeftInTheMiddleOfAChangeIsMadeAnew) {
  for (const char* compressor : {"none", "zlib"}) {
    std::filesystem::remove("a.vtkhdf");
    write_frames("id x", 0, 3, compressor);
    std::filesystem::create_hard_link("a.vtkhdf", compressor);
    {
      const hdf5::Change unfinished("a.vtkhdf", 1000);
    }
    write_frames("id x", 2, 4);
    EXPECT_FALSE(std::filesystem::equivalent("a.vtkhdf", compressor));
    EXPECT_THAT(times(), testing::Pointwise(testing::DoubleEq(), {0.0, 1e-5, 2e-5, 3e-5, 4e-5}));

    const hdf5::Handle file(hdf5::open_to_read("a.vtkhdf"));
    std::array<std::int64_t, 1> first{};
    hdf5::read_rows(*file, {"VTKHDF/Steps/PointOffsets"}, 1,
                    std::as_writable_bytes(std::span(first)));
    std::array<double, 3> point{};
    hdf5::read_rows(*file, {"VTKHDF/Points", false, 3}, first[0],
                    std::as_writable_bytes(std::span(point)));
    EXPECT_DOUBLE_EQ(point[0], 1e-5);
  }
}

TEST_F(VtkHdf, NothingIsAppendedToAFileWithOtherArrays) {
  write_frames("id", 0, 1);
  const std::string before = read("a.vtkhdf");
  EXPECT_THAT([&] { write_frames("id radius", 2, 3); },
              testing::ThrowsMessage<Error>(HasSubstr("it holds different arrays")));
  EXPECT_TRUE(read("a.vtkhdf") == before);
}

TEST_F(VtkHdf, TakesNoStarAndNoTextStyle) {
  start();
  EXPECT_THAT(error_of("dump d all custom/vtk 1 a_*.vtkhdf id"),
              HasSubstr("its name takes no '*'"));
  EXPECT_THAT(error_of("dump d all custom 1 a.vtkhdf id"), HasSubstr("such as custom/vtk"));
}

}  // namespace
}  // namespace scree
