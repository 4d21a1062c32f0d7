#include <array>
#include <fstream>
#include <sstream>

#include "base/text.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

/// Each is a case's flags and, after colons, what LIGGGHTS 3.8.0 gave with long and short steps.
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

class Collision : public Sandbox, public testing::WithParamInterface<std::string> {
 protected:
  /// The largest difference of a sphere's velocity or rim speed, over the speed of the impacts.
  static double difference(const std::string& flags, int steps, const std::string& theirs) {
    const Outcome outcome =
        scree(fmt::format("collision.in {} -var skew 0 -var steps {}", flags, steps));
    EXPECT_EQ(outcome.status, 0) << outcome.output;
    const std::string dump = read("final.dump");
    std::istringstream rows(dump.substr(dump.rfind("omegaz") + 6));
    std::istringstream expected(theirs);
    double largest = 0;
    int spheres = 0;
    for (Vec3 wanted{}; expected >> wanted.x >> wanted.z >> wanted.y; ++spheres) {
      int id = 0;
      Vec3 v{};
      Vec3 omega{};
      EXPECT_TRUE(rows >> id >> v.x >> v.y >> v.z >> omega.x >> omega.y >> omega.z);
      const double radius = 0.005;
      largest = std::max(largest,
                         norm(Vec3{v.x - wanted.x, radius * (omega.y - wanted.y), v.z - wanted.z}));
    }
    EXPECT_GE(spheres, 2);
    return largest;
  }
};

// In a plane, the two differ only in the time at which they take the normal, which is first order
// in the step.
TEST_P(Collision, InAPlaneConvergesOnLiggghts) {
  copy_in("tests/data/collisions");
  std::istringstream line(GetParam());
  std::array<std::string, 3> fixes;
  for (std::string& part : fixes) std::getline(line, part, ':');
  const auto& [flags, long_steps, short_steps] = fixes;
  const double coarse = difference(flags, 3000, long_steps);
  const double fine = difference(flags, 48000, short_steps);
  EXPECT_LT(coarse, 2e-4);
  EXPECT_LT(fine, coarse / 8);
}

class AnyCollision : public Collision {};

std::vector<std::string> cases_beyond_liggghts() {
  return {"-var laws 'model hertz tangential incremental_history rolling_friction epsd2':",
          "-var laws 'model edinburgh tangential stick_slip rolling_friction epsd':",
          "-var laws 'model thornton_ning tangential history':"};
}

TEST_P(AnyCollision, HasTheSameBitsInTheDeviceLoop) {
  copy_in("tests/data/collisions");
  write("exact.in", "include collision.in \n write_restart final.restart");
  for (const std::string precision : {"double ", "mixed "}) {
    const std::string flags =
        "exact.in --precision " + precision + GetParam().substr(0, GetParam().find(':'));
    ASSERT_EQ(scree(flags + " --loop host").status, 0);
    const std::string expected = read("final.restart");
    const Outcome outcome = scree(flags + " --loop device");
    EXPECT_THAT(outcome.output, testing::HasSubstr("Steps on the device"));
    EXPECT_TRUE(read("final.restart") == expected) << precision;
  }
}

INSTANTIATE_TEST_SUITE_P(Laws, Collision, testing::ValuesIn(cases()), name_of);
INSTANTIATE_TEST_SUITE_P(Laws, AnyCollision, testing::ValuesIn(cases()), name_of);
INSTANTIATE_TEST_SUITE_P(FurtherLaws, AnyCollision, testing::ValuesIn(cases_beyond_liggghts()),
                         name_of);

}  // namespace
}  // namespace scree
