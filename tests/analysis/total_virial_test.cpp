#include <random>

#include "support/sandbox.hpp"

namespace scree {
namespace {

class TotalVirial : public Sandbox {
 protected:
  TotalVirial() {
    start("p p p");
    std::mt19937 random(3);
    const auto some = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
    for (int k = 0; k < 125; ++k) {
      const auto at = [&](int stride) { return 0.4 * (k / stride % 5) - 0.8 + 0.003 * some(); };
      add_sphere({at(1), at(5), at(25)}, 0.202, {some(), some(), some()}, {some(), some(), some()});
    }
    run("group some id <= 90 \n region half block INF 0.1 INF INF INF INF");
  }
};

// A sum of a variable takes each particle's own stress, from the list of its contacts.
TEST_F(TotalVirial, IsTheSumOfTheParticlesOwn) {
  int number = 0;
  for (const char* terms : {"", "ke", "pair"}) {
    for (const char* reduce : {"all reduce", "some reduce", "all reduce/region half"}) {
      ++number;
      std::string script = fmt::format("compute s{} {} stress/atom {}\n", number,
                                       number % 2 == 0 ? "all" : "some", terms);
      std::string columns;
      for (int k = 1; k <= 6; ++k) {
        script += fmt::format("variable s{0}_{1} atom c_s{0}[{1}]\n", number, k);
        columns += fmt::format(" c_s{0}[{1}] v_s{0}_{1}", number, k);
      }
      run(fmt::format("{}compute r{} {} sum{}\n run 20", script, number, reduce, columns));
      const double scale = std::abs(value(fmt::format("c_r{}[2]", number)));
      ASSERT_GT(scale, 100);
      for (int k = 1; k < 12; k += 2) {
        EXPECT_NEAR(value(fmt::format("c_r{0}[{1}]-c_r{0}[{2}]", number, k, k + 1)), 0,
                    1e-13 * scale)
            << terms << ' ' << reduce << ' ' << k;
      }
    }
  }
}

TEST_F(TotalVirial, FollowsAComputeThatIsReplaced) {
  run(R"(compute s all stress/atom
         compute r all reduce sum c_s[2]
         uncompute s
         compute s all property/atom x radius
         run 0)");
  EXPECT_NEAR(value("c_r"), 125 * 0.202, 1e-12);
}

}  // namespace
}  // namespace scree
