#include <regex>

#include <gmock/gmock.h>

#include "base/error.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

std::string replaced(const std::string& text, const char* pattern, const char* by) {
  return std::regex_replace(text, std::regex(pattern), by);
}

std::string as_utf16(const std::string& text) {
  std::string bytes;
  for (const char c : text) bytes += {c, '\0'};
  return bytes;
}

class SavedAsPeopleDo : public Sandbox {
 protected:
  /// The last frame, or the error, with all three files saved through `change`.
  static std::string result(const std::function<std::string(std::string)>& change,
                            const std::string& preamble = "") {
    write("my run/a script.in", change(R"(# note
units si
boundary f f f
read_data "my run/two grains.data"
fix young all property/global youngsModulus peratomtype 1.0e7
fix poisson all property/global poissonsRatio peratomtype 0.3
fix bounce all property/global coefficientRestitution &
  peratomtypepair 1 0.5
pair_style gran model hertz
fix floor all mesh/surface file "my run/the floor.stl"
fix wall all wall/gran model hertz mesh n_meshes 1 meshes floor
fix move all nve/sphere
timestep $(1.0e-5)
run 50
write_dump all custom "my run/the end.txt" id x z vx vz modify format "%d %.17g %.17g %.17g %.17g"
)"));
    write("my run/two grains.data", change(R"(# note
2 atoms
1 atom types
-1 1 xlo xhi
-1 1 ylo yhi
-1 1 zlo zhi
Atoms
1 1 2.0e-2 2500 0 0 9.9e-3
2 1 2.0e-2 2500 0.0199 0 0.011
)"));
    write("my run/the floor.stl", change("solid note\nfacet\nvertex -5.0e-1 -0.5 0\nvertex 0.9 "
                                         "-0.5 0\nvertex 0 0.9 0\nendfacet\nendsolid\n"));
    const Outcome outcome = Job("'my run/a script.in'", {}, preamble).wait();
    return outcome.status == 0 ? read("my run/the end.txt") : outcome.output;
  }
};

TEST_F(SavedAsPeopleDo, FilesGiveTheSameResult) {
  const std::string expected = result(std::identity());
  ASSERT_THAT(expected, HasSubstr("ITEM: ATOMS"));
  for (const auto& [pattern, by] : {std::pair{"\n", "\r\n"},
                                    {"\n", "\r"},
                                    {" (?=[-0-9])", "\t"},
                                    {"note", "caf\xE9 \xB5m"},
                                    {"([^&])\n", "$1 \n\n"},
                                    {"\\.0e", ".0D"}}) {
    EXPECT_EQ(result([&](const std::string& text) { return replaced(text, pattern, by); }),
              expected)
        << pattern;
  }
  EXPECT_EQ(result([](const std::string& text) { return "\xEF\xBB\xBF" + text; }), expected);
  EXPECT_EQ(result([](const std::string& text) { return "\xFF\xFE" + as_utf16(text); }), expected);
  EXPECT_EQ(result(std::identity(), "export LC_ALL=de_DE.UTF-8"), expected);
}

TEST_F(SavedAsPeopleDo, OrAMessageThatNamesTheCause) {
  EXPECT_THAT(result(as_utf16), HasSubstr("UTF-16 without a byte-order mark"));
  EXPECT_THAT(result([](const std::string& text) { return replaced(text, "0\\.3", "0,3"); }),
              HasSubstr("use a decimal point, not a comma"));
  EXPECT_THAT(result([](const std::string& text) { return replaced(text, "0\\.9", "0,9"); }),
              HasSubstr("the floor.stl:4: error: expected a number, not '0,9'; use a decimal "
                        "point, not a comma"));
}

}  // namespace
}  // namespace scree
