#include <algorithm>
#include <fstream>
#include <regex>
#include <set>
#include <sstream>

#include "support/sandbox.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using Program = Sandbox;

TEST_F(Program, TakesAScriptInEveryWay) {
  write("a.in", "variable who index nobody\nprint \"hello ${who}\"\nnext who\njump SELF");
  for (const char* arguments : {"a.in", "-in a.in", "-i a.in", "< a.in"}) {
    const Outcome outcome = scree(std::string("-v who you -3 -nocite ") + arguments);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.output, HasSubstr("hello you\nhello -3\n"));
    EXPECT_THAT(read("log.liggghts"), HasSubstr("print \"hello ${who}\"\nhello you\n"));
  }
}

TEST_F(Program, SendsOutputWhereItIsAsked) {
  write("a.in", "print hello");
  EXPECT_EQ(scree("a.in -screen none -log none").output, "");
  EXPECT_FALSE(fs::exists("log.liggghts"));
  EXPECT_EQ(scree("a.in -sc s.txt -l l.txt -e screen").output, "");
  EXPECT_THAT(read("s.txt"), HasSubstr("print hello\nhello\n"));
  EXPECT_THAT(read("l.txt"), Not(HasSubstr("print")));
  EXPECT_THAT(scree("a.in", {.threads = 3}).output, HasSubstr("on 3 threads"));
}

TEST_F(Program, FailsWithAStatusAndAMessageEvenWithNoScreen) {
  write("a.in", "\nrun 5");
  const Outcome outcome = scree("a.in -screen none");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output, HasSubstr("a.in:2:1: error: run needs the box"));
  EXPECT_THAT(read("log.liggghts"), HasSubstr("a.in:2:1: error"));
  EXPECT_EQ(scree("missing.in").status, 1);
  EXPECT_EQ(scree("a.in -vra x 1").status, 2);
  EXPECT_EQ(scree("a.in -var x").status, 2);
}

TEST_F(Program, ExplainsItself) {
  EXPECT_THAT(scree("--version").output, testing::MatchesRegex("Scree [0-9.]+\n"));
  EXPECT_THAT(scree("--help").output, HasSubstr("-var"));
  EXPECT_THAT(scree("help gravity").output, HasSubstr("gravity <magnitude$> chute <degrees$>"));
  EXPECT_THAT(scree("help fix rigid/small").output, HasSubstr("rigid/small molecule"));
}

TEST_F(Program, TheCommandReferenceIsCurrent) {
  const auto pages_in = [](const std::filesystem::path& folder) {
    std::map<std::string, std::string> pages;
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder)) {
      if (file.is_regular_file()) pages[file.path().lexically_relative(folder)] = read(file.path());
    }
    return pages;
  };
  ASSERT_EQ(scree("help --markdown pages").status, 0);
  EXPECT_TRUE(pages_in("pages") == pages_in(in_project("docs/commands")))
      << "run: rm -r docs/commands && build/scree help --markdown docs/commands";
  EXPECT_THAT(scree("help --markdown").output, HasSubstr(read("pages/keyword/simulate.md")));
}

TEST_F(Program, HelpShowsTheExampleAndNoMarkdownLinks) {
  const std::string help = scree("help fix spring").output;
  EXPECT_THAT(help, HasSubstr(read(in_project("examples/commands/fix_spring.in"))));
  EXPECT_THAT(help, HasSubstr(" (docs/theory/springs.md)"));
  EXPECT_THAT(help, testing::Not(HasSubstr("](")));
}

TEST_F(Program, TheExampleReachesItsLoad) {
  copy_in("examples/oedometer");
  const Outcome outcome = scree("oedometer.in -var count 600");
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  const std::string label = "The piston carries ";
  EXPECT_NEAR(std::stod(outcome.output.substr(outcome.output.find(label) + label.size())), 100, 1);
}

TEST_F(Program, TheShearedLayerHoldsItsLoad) {
  copy_in("examples/stick_slip");
  const Outcome outcome = scree("layer.asx -var time 0.3");
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  const std::string trace = read("force_0.7.txt");
  std::istringstream rows(trace.substr(trace.find("\n0.201 ")));
  std::vector<double> loads;
  for (std::array<double, 4> row{}; rows >> row[0] >> row[1] >> row[2] >> row[3];) {
    // At first the slider has hardly moved, so the spring has all of its stretch.
    if (loads.empty()) {
      EXPECT_NEAR(row[1], 0.3, 0.1);
    }
    loads.push_back(row[2]);
  }
  // The load dips whenever the layer fails, which it does at random.
  std::ranges::sort(loads);
  EXPECT_NEAR(loads.at(loads.size() / 2), 2, 0.02);
}

/// A line `# expect NAME VALUE TOLERANCE [with VARIABLE VALUE ...]` is held against `RESULT NAME`.
class Verification : public Sandbox, public testing::WithParamInterface<const char*> {
 protected:
  static void check(const std::string& deck, const std::string& expectation) {
    std::istringstream words(expectation);
    std::string name;
    std::string with;
    double wanted = 0;
    double tolerance = 0;
    words >> name >> wanted >> tolerance >> with;
    std::string flags;
    for (std::string variable, text; words >> variable >> std::quoted(text);) {
      flags += fmt::format(" -var {} '{}'", variable, text);
    }
    const std::string output = scree(deck + flags).output;
    const std::string label = "RESULT " + name + " ";
    ASSERT_THAT(output, HasSubstr(label));
    EXPECT_NEAR(std::stod(output.substr(output.find(label) + label.size())), wanted, tolerance)
        << expectation;
  }
};

TEST_P(Verification, MeetsItsClosedForm) {
  copy_in("input/verification");
  const std::string deck = GetParam();
  std::istringstream lines(read(deck));
  int checked = 0;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("# expect ")) continue;
    check(deck, line.substr(9));
    ++checked;
  }
  EXPECT_GT(checked, 0);
}

INSTANTIATE_TEST_SUITE_P(Decks, Verification,
                         testing::Values("servo.in", "servo.asx", "force_pulse.in", "resonance.in",
                                         "friction_oscillator.in", "slip_compliance.in",
                                         "suspension.asx"),
                         [](const auto& test) {
                           return std::regex_replace(test.param, std::regex("\\."), "_");
                         });

TEST_F(Program, AFolderUsesOnlyThoseBelowIt) {
  const std::vector<std::string> order{
      "base",       "math",         "exec",     "parallel", "domain",     "particles", "shapes",
      "neighbours", "interactions", "walls",    "dynamics", "population", "engine",    "analysis",
      "io",         "script",       "dialects", "scree",    "app",        "python"};
  for (auto folder = order.begin(); folder != order.end(); ++folder) {
    for (const auto& file : fs::recursive_directory_iterator(in_project("src/" + *folder))) {
      const std::string text = file.is_regular_file() ? read(file.path()) : "";
      std::for_each(folder + 1, order.end(), [&](const std::string& above) {
        EXPECT_EQ(text.find("#include \"" + above + "/"), std::string::npos)
            << file << " uses " << above;
      });
    }
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(in_project("src")), {}), std::ssize(order));
}

// The linker would silently give both the inline functions of one.
TEST_F(Program, NoTwoHeadersDefineTheSameType) {
  const std::regex definition(R"((?:class|struct) ([A-Z]\w*)(?: final)? [:{].*)");
  std::set<std::string> names;
  for (const auto& file : fs::recursive_directory_iterator(in_project("src"))) {
    if (file.path().extension() != ".hpp") continue;
    std::ifstream text(file.path());
    std::smatch found;
    for (std::string line; std::getline(text, line);) {
      if (!std::regex_match(line, found, definition)) continue;
      EXPECT_TRUE(names.insert(found[1]).second) << file << ": " << line;
    }
  }
  EXPECT_GT(names.size(), 300);
}

}  // namespace
}  // namespace scree
