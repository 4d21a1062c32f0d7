#include <fstream>
#include <sstream>

#include "core/text.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

/// Each is a case's flags, a colon, and what LIGGGHTS 3.8.0 gave.
std::vector<std::string> cases() {
  std::ifstream file(in_project("tests/data/collisions/expected.txt"));
  std::vector<std::string> lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

std::string name_of(const testing::TestParamInfo<std::string>& test) {
  std::string name;
  const std::string flags = test.param.substr(0, test.param.find(':'));
  for (const char c : flags.substr(flags.find("model ") + 6)) {
    name += is_identifier({&c, 1}) ? c : '_';
  }
  return name;
}

Vec3 next_vector(std::istream& numbers) {
  Vec3 v{};
  EXPECT_TRUE(numbers >> v.x >> v.y >> v.z);
  return v;
}

class Collision : public Sandbox, public testing::WithParamInterface<std::string> {};

TEST_P(Collision, MatchesLiggghts) {
  copy_in("tests/data/collisions");
  const std::size_t colon = GetParam().find(':');
  const Outcome outcome = scree("collision.in " + GetParam().substr(0, colon));
  ASSERT_EQ(outcome.status, 0) << outcome.output;

  std::istringstream expected(GetParam().substr(colon + 1));
  const std::string dump = read("final.dump");
  std::istringstream rows(dump.substr(dump.rfind("omegaz") + 6));
  for (int sphere = 1; !expected.eof(); ++sphere) {
    int id = 0;
    rows >> id;
    ASSERT_EQ(id, sphere);
    for (const char* what : {"velocity", "spin"}) {
      const Vec3 wanted = next_vector(expected);
      EXPECT_TRUE(near(next_vector(rows), wanted, 1e-6 * norm(wanted))) << what << " of " << id;
    }
  }
}

TEST_P(Collision, HasTheSameBitsInTheDeviceLoop) {
  copy_in("tests/data/collisions");
  write("exact.in", "include collision.in \n write_restart final.restart");
  const std::string flags = "exact.in " + GetParam().substr(0, GetParam().find(':'));
  ASSERT_EQ(scree(flags + " --loop host").status, 0);
  const std::string expected = read("final.restart");
  const Outcome outcome = scree(flags + " --loop device");
  const bool is_wet = flags.find("capillary") != std::string::npos;
  EXPECT_THAT(outcome.output, testing::HasSubstr(is_wet ? "does not handle liquid bridges"
                                                        : "Steps on the device"));
  EXPECT_TRUE(read("final.restart") == expected);
}

INSTANTIATE_TEST_SUITE_P(Laws, Collision, testing::ValuesIn(cases()), name_of);

}  // namespace
}  // namespace scree
