#include "support/sandbox.hpp"

namespace scree {
namespace {

class LargeSystem : public Sandbox {};

// One rank has more than a million particles and gives back the arrays of each rebuild. Two do not.
TEST_F(LargeSystem, KeepsItsContactsWhenMemoryIsGivenBack) {
  write("in", R"script(units si
      boundary p p p
      lattice sc 0.01
      region box block 0 1.01 0 1 0 1
      create_box 1 box
      create_atoms 1 box
      set type 1 diameter 0.01001 density 2500
      variable drift atom sin(37*id)
      velocity all set v_drift 0 0
      neighbor 0.0002 bin
      timestep 1e-5
      fix young all property/global youngsModulus peratomtype 1e7
      fix poisson all property/global poissonsRatio peratomtype 0.3
      fix bounce all property/global coefficientRestitution peratomtypepair 1 0.5
      fix friction all property/global coefficientFriction peratomtypepair 1 50
      pair_style gran model hertz tangential history
      fix move all nve/sphere
      run 24
      print "Result $(atoms) $(ke) $(erotate)")script");
  const auto result = [](Machine machine) {
    const std::string output = scree("in", machine).output;
    EXPECT_THAT(output, testing::ContainsRegex("Neighbor list builds = [1-9]"));
    const std::size_t start = std::min(output.find("\nResult "), output.size());
    return output.substr(start, output.find('\n', start + 1) - start);
  };
  const std::string lean = result({.threads = 2});
  EXPECT_THAT(lean, testing::HasSubstr(" 1010000 "));
  EXPECT_EQ(result({.ranks = 2}), lean);
}

}  // namespace
}  // namespace scree
