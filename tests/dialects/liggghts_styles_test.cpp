#include <set>

#include "base/text.hpp"
#include "dialects/liggghts/styles.hpp"
#include "dialects/session.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

using testing::HasSubstr;
using testing::Not;

class Styles : public Sandbox {
 protected:
  const CommandTable& table() { return session().interpreter.commands(); }

  /// What the parser has against a line, if anything.
  std::string complaint_about(const std::string& line) {
    try {
      std::size_t first = 0;
      std::ignore = table().parse(Line::read(Source::from_text("a.in", line), first).words());
    } catch (const Error& error) {
      return error.what();
    }
    return {};
  }
};

TEST_F(Styles, EachOfLiggghtsIsSupportedOrRefusedByName) {
  const std::vector<LiggghtsStyle> styles = liggghts_styles(table());
  EXPECT_GT(styles.size(), 330);
  for (const auto& [kind, before, name, support, advice] : styles) {
    const std::string line = fmt::format("{} {}", before, name);
    const std::string complaint = complaint_about(line);
    EXPECT_NE(support, LiggghtsStyle::Support::unknown) << line;
    if (support == LiggghtsStyle::Support::refused) {
      EXPECT_THAT(complaint, HasSubstr(fmt::format("{}' is not supported. {}", name, advice)));
    } else {
      // Its values are missing, but its name is no cause for complaint.
      EXPECT_THAT(complaint, Not(HasSubstr(fmt::format("'{}'", name)))) << line;
      EXPECT_THAT(complaint, Not(HasSubstr("not supported"))) << line;
    }
  }
}

TEST_F(Styles, AnUndeclaredOneWouldBeFound) {
  CommandTable few;
  few.chapter(Dialect::liggghts, "Two");
  few.add({"fix <ID:word> <group:word> spring <k>", "Works."});
  few.add({"compute <ID:word> <group:word> <any:word>", "Takes any name."});
  for (const LiggghtsStyle& style : liggghts_styles(few)) {
    const bool is_declared =
        style.name == "spring" || style.name == "fix" || style.name == "compute";
    EXPECT_EQ(style.support != LiggghtsStyle::Support::unknown, is_declared) << style.name;
  }
}

TEST_F(Styles, TheManualsTableComesFromTheSameList) {
  EXPECT_TRUE(styles_page(table()) == read(in_project("docs/reference/liggghts-styles.md")))
      << "run: build/scree help --styles > docs/reference/liggghts-styles.md";
}

TEST_F(Styles, EveryRefusalSaysWhatToUse) {
  for (const CommandTable::Chapter& chapter : table().chapters()) {
    for (const Command& command : chapter.commands) {
      EXPECT_NE(trim(command.help), not_supported) << command.pattern.syntax();
      for (const Keyword& keyword : command.keywords) {
        EXPECT_NE(trim(keyword.help), not_supported)
            << command.pattern.title() << ' ' << keyword.pattern.syntax();
      }
    }
  }
}

TEST_F(Styles, NoDeclarationHidesAnother) {
  std::set<std::string> seen;
  for (const CommandTable::Chapter& chapter : table().chapters()) {
    for (const Command& command : chapter.commands) {
      EXPECT_TRUE(seen.insert(command.pattern.syntax()).second) << command.pattern.syntax();
      std::set<std::string> keywords;
      for (const Keyword& keyword : command.keywords) {
        EXPECT_TRUE(keywords.insert(keyword.pattern.syntax()).second)
            << command.pattern.title() << ' ' << keyword.pattern.syntax();
      }
    }
  }
}

TEST_F(Styles, ASuggestionIsCloseAndWorks) {
  for (const auto& [line, meant] :
       {std::pair{"thermmo 5", "thermo"},
        {"fix a all gravtiy 1", "gravity"},
        {"fix a all viscous 1 scael 1 2", "scale"},
        {"fix a all insert/rte/regoin", "insert/rate/region"},
        {"enable_heat", "enable_heat_conduction' or 'enable_heat_transfer"},
        {"Timestep 1", "timestep"}}) {
    EXPECT_THAT(complaint_about(line), HasSubstr(fmt::format("did you mean '{}'?", meant)));
  }
  // Too far from `print`, and near only to what is refused.
  for (const char* line : {"prong 1", "fix a all efeild 1 0 0", "minimise 0 0 1 1", "units reel"}) {
    const std::string complaint = complaint_about(line);
    EXPECT_THAT(complaint, HasSubstr("unknown"));
    EXPECT_THAT(complaint, Not(HasSubstr("did you mean")));
    EXPECT_THAT(complaint, Not(HasSubstr("real")));
  }
  EXPECT_EQ(suggestion("zx", {"xx", "xz"}), "; did you mean 'xz'?");
}

}  // namespace
}  // namespace scree
