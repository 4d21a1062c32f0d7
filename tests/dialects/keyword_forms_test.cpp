#include <fstream>
#include <set>

#include "base/text.hpp"
#include "dialects/session.hpp"
#include "support/keyword_sandbox.hpp"

namespace scree {
namespace {

/// A row of docs/reference/dialects.md.
struct Equivalent {
  std::vector<std::string> commands;
  std::vector<std::string> lines;
  bool is_common;
};

std::vector<std::string> in_backticks(const std::string& cell) {
  std::vector<std::string> spans;
  for (std::size_t start = cell.find('`'); start != std::string::npos;) {
    const std::size_t end = cell.find('`', start + 1);
    spans.push_back(cell.substr(start + 1, end - start - 1));
    start = cell.find('`', end + 1);
  }
  return spans;
}

std::vector<Equivalent> equivalents() {
  std::vector<Equivalent> rows;
  std::ifstream manual(in_project("docs/reference/dialects.md"));
  bool is_common = false;
  for (std::string line; std::getline(manual, line);) {
    is_common = is_common || line == "## The same in both";
    if (!line.starts_with("| `")) continue;
    const std::size_t bar = line.find('|', 1);
    rows.push_back({in_backticks(line.substr(0, bar)), in_backticks(line.substr(bar)), is_common});
  }
  return rows;
}

/// With its style, and for a motion its kind. Of synonyms, it takes the first.
std::string name_of(const Command& command) {
  const std::string syntax = command.pattern.syntax();
  std::vector<std::string> words;
  for (const std::string_view word : split_words(syntax)) {
    if (word[0] != '<' && word != "mesh") words.emplace_back(word.substr(0, word.find('|')));
  }
  const bool has_style =
      std::set<std::string>{"fix", "compute", "dump", "region"}.contains(words[0]);
  if (!has_style) return words[0];
  words.resize(words[1] == "move/mesh" ? 3 : 2);
  return join(words);
}

bool is_of_keyword_dialect(const CommandTable::Chapter& chapter) {
  return chapter.dialect == Dialect::keyword;
}

class KeywordForms : public KeywordSandbox {
 protected:
  /// What the page assumes.
  void set_scene() {
    begin();
    write("pair.csv", "-0.01,0,0,0.01\n0.01,0,0,0.01\n");
    write("path.txt", "1 0 0 0.1 0 0 0 0\n");
    write("solid.vtk",
          "# vtk DataFile Version 2.0\nsolid\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n"
          "0 0 0 1 0 0 0 1 0 0 0 1\nCELLS 1 5\n4 0 1 2 3\nCELL_TYPES 1\n10\n");
    const std::string contact = " coefficientRestitution 0.5 coefficientFriction 0.4\n";
    run("boundary_conditions x periodic \n materials {glass, steel}\n"
        "material_properties steel density 7800 youngsModulus 1e8 poissonsRatio 0.3" +
        contact + "material_interaction_properties glass steel" + contact + R"(
        material_properties glass thermalConductivity 1 thermalCapacity 800
        material_properties steel thermalConductivity 50 thermalCapacity 500
        region zone block low (-0.2, -0.2, 0.1) high (0.2, 0.2, 0.5)
        mesh id deck file floor.stl solid no
        mesh id lid file floor.stl material steel translate (0, 0, 0.7))");
    for (const double x : {0.0, 0.0199, 0.1}) add_ball({x, 0, 0.3}, {0, 0, x});
    run("define_group id some particle_ids {1, 3} \n write_data sample.data");
  }

  const CommandTable& table() { return session().interpreter.commands(); }

  bool is_keyword_command(const std::string& line) {
    std::size_t first = 0;
    const std::vector<Word> words = Line::read(Source::from_text("a.in", line), first).words();
    return std::ranges::any_of(table().chapters(), [&](const CommandTable::Chapter& chapter) {
      return is_of_keyword_dialect(chapter) &&
             std::ranges::any_of(chapter.commands, [&](const Command& command) {
               return !command.pattern.mismatch(words);
             });
    });
  }
};

TEST_F(KeywordForms, ExistForEveryCommandThatDoesSomething) {
  std::set<std::string> listed;
  for (const Equivalent& row : equivalents())
    listed.insert(row.commands.begin(), row.commands.end());
  std::set<std::string> declared;
  for (const CommandTable::Chapter& chapter : table().chapters()) {
    if (is_of_keyword_dialect(chapter) || chapter.title == "Language") continue;
    for (const Command& command : chapter.commands) {
      if (!command.help.starts_with(not_supported) && !command.help.starts_with("Has no effect")) {
        declared.insert(name_of(command));
      }
    }
  }
  for (const std::string& name : declared) EXPECT_TRUE(listed.contains(name)) << "no row: " << name;
  for (const std::string& name : listed)
    EXPECT_TRUE(declared.contains(name)) << "unknown: " << name;
}

TEST_F(KeywordForms, AllRun) {
  for (const auto& [commands, lines, is_common] : equivalents()) {
    set_scene();
    for (const std::string& line : lines) {
      const bool is_of_the_language = line.starts_with("variable") || line == "clear";
      EXPECT_TRUE(is_common || is_of_the_language || is_keyword_command(line)) << line;
    }
    EXPECT_EQ(error_of(join(lines, "\n") + "\nsimulate time_steps 3"), "(no error)") << commands[0];
  }
}

}  // namespace
}  // namespace scree
