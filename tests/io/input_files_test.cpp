#include <cstdlib>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/line_reader.hpp"
#include "io/text/stl.hpp"
#include "support/sandbox.hpp"
#include "support/shapes.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class InputFiles : public Sandbox {
 protected:
  /// With the gzip program, so that Scree's own writer has no part in it.
  static std::string gzipped(const std::string& bytes) {
    write("to_pack", bytes);
    EXPECT_EQ(std::system("gzip -c to_pack > packed"), 0);
    return read("packed");
  }

  /// `write` would compress them again.
  static void write_as_is(const std::string& path, const std::string& bytes) {
    write("draft", bytes);
    std::filesystem::rename("draft", path);
  }

  static std::string stl_error(const std::string& bytes) {
    write("mesh.stl", bytes);
    try {
      return std::to_string(read_stl("mesh.stl").size());
    } catch (const Error& error) {
      return error.what();
    }
  }

  static std::string data(const std::string& heading) {
    return "title\n1 atoms\n1 atom types\n-1 1 xlo xhi\n-1 1 ylo yhi\n-1 1 zlo zhi\n" + heading +
           "\n1 1 0.5 3 0.25 0 0\n";
  }

  static std::string frame(int step, const std::string& columns, const std::string& row) {
    return fmt::format(
        "ITEM: TIMESTEP\n{}\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS\n-1 1\n-1 1\n-1 1\n"
        "ITEM: ATOMS id {}\n1 {}\n",
        step, columns, row);
  }
};

TEST(Utf16, ASurrogatePairIsOneCharacterInEitherByteOrder) {
  // U+1D70E, a mathematical sigma, and then U+20AC, the euro sign.
  const std::string expected = "\xF0\x9D\x9C\x8E\xE2\x82\xAC";
  EXPECT_EQ(plain_text("\xFF\xFE\x35\xD8\x0E\xDF\xAC\x20"), expected);
  EXPECT_EQ(plain_text("\xFE\xFF\xD8\x35\xDF\x0E\x20\xAC"), expected);
  EXPECT_EQ(plain_text("\xFF\xFE"), "");
}

TEST(Utf16, HalfASurrogatePairIsRefused) {
  for (const char* bytes : {"\xFF\xFE\xAC\x20\x35\xD8", "\xFF\xFE\xAC\x20\x0E\xDF\xAC\x20"}) {
    EXPECT_THAT([&] { plain_text(bytes); },
                testing::ThrowsMessage<Error>(HasSubstr("not valid UTF-16 at byte 4")));
  }
}

TEST_F(InputFiles, AnAsciiStlThatIsCutAnywhereIsRefused) {
  const std::string whole = to_ascii_stl(square(1));
  const std::size_t needed = whole.rfind("endsolid") + 8;
  for (std::size_t size = 0; size < needed; ++size) {
    EXPECT_THAT(stl_error(whole.substr(0, size)), HasSubstr("mesh.stl")) << size;
  }
  const std::string facets = whole.substr(0, needed - 8);
  EXPECT_THAT(stl_error(facets), HasSubstr("mesh.stl:15: error: the file ends without 'endsolid'"));
  EXPECT_THAT(stl_error(whole + "solid next\n"), HasSubstr("without 'endsolid'"));
  EXPECT_THAT(stl_error(facets + whole), HasSubstr("before the last one has its 'endsolid'"));
  EXPECT_EQ(stl_error(whole.substr(0, needed)), "2");
  EXPECT_EQ(stl_error(facets + "END SOLID plate"), "2");
}

TEST_F(InputFiles, AtomsOfAnotherStyleAreNotTakenForSpheres) {
  for (const char* heading : {"Atoms", "Atoms # sphere", "Atoms #granular", "Atoms # id type d"}) {
    reset();
    write("a.data", data(heading));
    run("read_data a.data");
    EXPECT_EQ(value("r[1]"), 0.25) << heading;
  }
  for (const char* style : {"full", "ellipsoid", "hybrid", "bpm/sphere", "full/kk"}) {
    reset();
    write("a.data", data(std::string("Atoms # ") + style));
    EXPECT_THAT(error_of("read_data a.data"),
                HasSubstr("a.data:7: error: these atoms are of the style"));
  }
}

TEST_F(InputFiles, MayBeCompressed) {
  for (const std::string& bytes : {to_ascii_stl(square(1)), to_binary_stl(square(1))}) {
    write_as_is("mesh.stl.gz", gzipped(bytes));
    const std::vector<Triangle> triangles = read_stl("mesh.stl.gz");
    ASSERT_EQ(triangles.size(), 2U);
    EXPECT_EQ(triangles[1].corners, square(1)[1].corners);
  }
  write_as_is("a.data.gz", gzipped(data("Atoms")));
  write_as_is("a.dump.gz", gzipped(frame(0, "x", "0.5")) + gzipped(frame(7, "x", "0.75")));
  run("read_data a.data.gz");
  EXPECT_EQ(value("x[1]"), 0.25);
  run("read_dump a.dump.gz 7 x");
  EXPECT_EQ(value("x[1]"), 0.75);
  EXPECT_THAT(error_of("fix m all mesh/surface file a.vtk.gz"), HasSubstr("unpack 'a.vtk.gz'"));
  reset();
  run("read file a.data.gz");
  EXPECT_EQ(value("x[1]"), 0.25);
}

TEST_F(InputFiles, CompressedOutputIsReadBack) {
  start();
  add_sphere({0.5, 0, 0}, 0.01, {100, 0, 0});
  write_stl("floor.stl", square(0.25));
  run(R"(fix floor all mesh/surface file floor.stl
         dump balls all custom 10 balls.gz id x
         dump walls all mesh/stl 10 wall*.stl.gz
         run 20
         write_data end.data.gz
         read_dump balls.gz 10 x)");
  EXPECT_EQ(value("x[1]"), 0.51);
  EXPECT_EQ(read_stl("wall20.stl.gz").size(), 2U);
  EXPECT_EQ(std::system("gzip -t balls.gz wall20.stl.gz end.data.gz"), 0);
  reset();
  run("read_data end.data.gz");
  EXPECT_NEAR(value("x[1]"), 0.52, 1e-12);
}

TEST_F(InputFiles, NoCutOrChangedByteOfACompressedFileGoesUnnoticed) {
  const std::string whole = gzipped(data("Atoms"));
  // The header holds a name and a date, which may be anything.
  const std::size_t header = whole.find("to_pack") + 8;
  for (std::size_t k = header; k < whole.size(); ++k) {
    std::string changed = whole;
    changed[k] = static_cast<char>(changed[k] ^ 1);
    for (const std::string& bytes : {whole.substr(0, k), changed}) {
      write_as_is("a.data.gz", bytes);
      EXPECT_THAT(error_of("clear \n read_data a.data.gz"), HasSubstr("the compressed data are"))
          << k;
    }
  }
}

TEST_F(InputFiles, ADumpsChecksumIsCheckedEvenIfTheFrameComesEarly) {
  std::string bytes = gzipped(frame(0, "x", "0.5") + std::string(8U << 20U, '\n'));
  bytes[bytes.size() - 6] ^= 1;
  write_as_is("a.gz", bytes);
  start();
  EXPECT_THAT(error_of("read_dump a.gz 0 x"), HasSubstr("the compressed data are damaged"));
}

TEST_F(InputFiles, ACompressedFileIsHeldToTheLimits) {
  const std::string member = gzipped(std::string(limits::line_bytes, 'x'));
  std::string bytes;
  for (std::size_t size = 0; size <= limits::script_bytes; size += limits::line_bytes)
    bytes += member;
  write_as_is("huge.gz", bytes);
  EXPECT_THAT(error_of("read_data huge.gz"), HasSubstr("longer than the limit of 1048576 bytes"));
  EXPECT_THAT(stl_error(bytes), HasSubstr("longer than the limit of 268435456 bytes"));
}

TEST_F(InputFiles, LinesAreCountedRightWhereverABlockEnds) {
  for (const std::string ending : {"\n", "\r\n", "\r"}) {
    for (std::size_t shift = 0; shift < 3; ++shift) {
      // The first block ends at or in the end of the third line.
      const std::string half(limits::line_bytes - 20, 'x');
      std::string text = fmt::format("{0}{1}{0}{1}", half, ending);
      text += std::string(2 * limits::line_bytes - shift - text.size(), 'y') + ending + "last";
      write("lines.txt", text);
      LineReader reader("lines.txt");
      for (int line = 0; line < 4; ++line) ASSERT_TRUE(reader.next());
      EXPECT_EQ(reader.words()[0], "last");
      EXPECT_EQ(reader.line_number(), 4U);
    }
  }
}

TEST_F(InputFiles, ReadDumpTakesLabelledPositionsAsItIsTold) {
  start("p p p");
  add_sphere({}, 0.01);
  write("a.dump", frame(0, "share far xu fx", "0.75 2.5 4.25 7"));
  run("read_dump a.dump 0 x fx label x share scaled yes");
  EXPECT_EQ(value("x[1]"), 0.5);
  EXPECT_EQ(value("fx[1]"), 7);
  run("set atom 1 image 5 0 0 \n read_dump a.dump 0 x label x far wrapped no \n run 1");
  EXPECT_NEAR(value("x[1]+ix[1]*lx"), 2.5, 1e-12);
  run("read_dump a.dump 0 x scaled yes \n run 1");
  EXPECT_NEAR(value("x[1]+ix[1]*lx"), 4.25, 1e-12);
}

}  // namespace
}  // namespace scree
