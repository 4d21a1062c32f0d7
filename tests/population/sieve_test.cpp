#include "io/text/sieve_file.hpp"
#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;

class SieveCurve : public KeywordSandbox {
 protected:
  static std::vector<Sieve> curve_of(const std::string& text, SieveFile file = {}) {
    file.path = "sand.csv";
    write(file.path, text);
    return file.read();
  }

  static void expect_the_sand(const std::string& text, const SieveFile& file = {}) {
    const std::vector<Sieve> curve = curve_of(text, file);
    ASSERT_EQ(curve.size(), 3U) << text;
    const std::array<Sieve, 3> sand{{{0.0006, 0}, {0.00118, 0.425}, {0.00236, 1}}};
    for (std::size_t k = 0; k < sand.size(); ++k) {
      EXPECT_NEAR(curve[k].opening, sand[k].opening, 1e-15) << text;
      EXPECT_NEAR(curve[k].passing, sand[k].passing, 1e-15) << text;
    }
  }

  double share_under(double diameter) {
    run(fmt::format("variable fine atom mass*(2*radius<={}) \n compute fine all reduce sum v_fine",
                    diameter));
    const double share = value("c_fine/mass(all)");
    run("uncompute fine");
    return share;
  }
};

TEST_F(SieveCurve, IsReadAsSpreadsheetsSaveIt) {
  expect_the_sand("Size (mm),Passing (%)\n0.6,0\n1.18,42.5\n2.36,100\n");
  expect_the_sand(
      "\xEF\xBB\xBFsep=;\r\nSand 7;2024;3\r\n;;\r\nSieb [mm];Durchgang "
      "[%];\r\n2,36;100,0;\r\n1,18;42,5;\r\n0,6;0;\r\n;;\r\n");
  expect_the_sand(
      "Sieve,\"Opening,\nin mm\",Retained (g),% finer\nNo. 8,2.36,0,100%\nNo. 10,2,,\nNo. "
      "16,1.18,57.5,42.5%\nNo. 30,0.6,42.5,0%\nPan,,0,0%\nTested by A.,,,");
  expect_the_sand("Size\tPassing\n\xB5m\t-\n600\t0\n1,180\t0.425\n2,360\t1\n");
  expect_the_sand("\"0,6 mm\",\"0\"\n\"1,18 mm\",\"42,5\"\n\"2,36 mm\",\"100\"\n");
  expect_the_sand("6e-4,0\n1.18E-03,0.425\n0.00236,1", {.unit = "m"});
  expect_the_sand("d (mm),A,B\n0.6,3,0\n1.18,50,42.5\n2.36,100,100", {.columns = {{0, 2}}});
}

TEST_F(SieveCurve, ThatIsInDoubtIsRefusedAtItsLine) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"Size,Passing\n1,0\n2,100", "sand.csv:2: error: the sizes have no unit"},
      {"Size um;Passing\n600;0\n1.180;100", "sand.csv:3: error: '1.180' may have three decimals"},
      {"mm;Passing\n0,6;0\n1.5;100", "sand.csv:3: error: '1.5' has a different decimal separator"},
      {"mm,Passing\n1,O\n2,50\n3,100", "sand.csv:2: error: expected a number in column 2, not 'O'"},
      {"mm,Passing\n1,60\n2,50\n3,100", "sand.csv:3: error: less passes this sieve"},
      {"mm,Passing\n1,0\n1,50\n3,100", "sand.csv:3: error: this sieve size appears twice"},
      {"mm,Passing\n1,0\n2,92", "sand.csv:3: error: 92 passes the coarsest sieve"},
      {"mm,Retained\n1,0\n2,100", "sand.csv:1: error: this column gives what each sieve retains"},
      {"Radius (mm),Passing\n1,0\n2,100", "needs diameters"},
      {"mm,Number passing\n1,0\n2,100", "diameters and mass fractions"},
      {"mm,Passing A,Passing B\n1,0,0\n2,100,100", "choose two with 'sieve_columns'"},
      {"1,0,0\n2,100,100", "choose them with 'sieve_columns'"},
      {"mm,Passing\n2,100", "fewer than two sieves"},
      {"PK\x03\x04 ", "is a workbook"},
      {"", "has no rows of numbers"}};
  for (const auto& [text, cause] : cases) {
    write("sand.csv", text);
    EXPECT_THAT(error_of("particle_distribution id sand templates {ball} sieve_curve sand.csv"),
                HasSubstr(cause))
        << text;
  }
}

TEST_F(SieveCurve, GivesItsMassAtEachSieveAndBetweenThem) {
  write("sand.csv", "Size (mm),Passing (%)\n1,5\n2,40\n2.5,40\n4,100\n");
  for (const char* definition :
       {"particle_distribution id sand templates {ball} sieve_curve sand.csv sieve_scale 2",
        "fix grain all particletemplate/sphere 1 density constant 2500 radius sieve_curve sand.csv "
        "sieve_scale 2 \n"
        "fix sand all particledistribution/discrete 2 1 grain 1"}) {
    begin();
    run(std::string(definition) + R"(
        region bed block -0.5 0.5 -0.5 0.5 -0.5 0.5
        fix pack all insert/pack seed 3 distributiontemplate sand region bed insert_every once particles_in_region 20000
        run 1)");
    EXPECT_NEAR(share_under(0.002), 0.05, 0.001);
    EXPECT_NEAR(share_under(0.002 * std::sqrt(2)), 0.225, 0.002);
    EXPECT_NEAR(share_under(0.004), 0.4, 0.002);
    EXPECT_EQ(share_under(0.005), share_under(0.004));
    EXPECT_EQ(share_under(0.008), 1);
  }
}

}  // namespace
}  // namespace scree
