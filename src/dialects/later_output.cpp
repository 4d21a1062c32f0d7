#include "dialects/later_output.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "script/interpreter.hpp"

namespace scree {
namespace {

std::vector<Word> words_in(Line line) {
  line.strip_comment();
  try {
    return line.words();
  } catch (const Error&) {
    // It is reported in its turn, if that comes.
    return {};
  }
}

struct Output {
  Value file;
  /// Its whole name is known, and no other job may add to it.
  bool can_be_claimed;
};

/// The files that a command will write, but for those whose folder is up to a variable.
std::vector<Output> outputs_of(const CommandTable& commands, std::vector<Word> words) {
  // It fits wherever a number or a name does.
  const std::string unknown = "01";
  for (Word& word : words) {
    if (word.text.starts_with('$')) word.text = unknown;
  }
  // Some are appended to, and `output_settings` may put its files into another folder.
  const bool owns_its_files = std::ranges::none_of(words, [](const Word& word) {
    return word.text == "append" || word.text == "element_exclusion_list" ||
           word.text == "output_settings";
  });
  std::vector<Output> files;
  try {
    Arguments arguments = commands.parse(words);
    arguments.given.push_back(arguments.head);
    for (const Clause& clause : arguments.given) {
      for (const Value& value : clause.values) {
        if (!value.is_output || value.text == "none" || value.text == unknown) continue;
        files.push_back(
            {value, owns_its_files && value.text.find_first_of("$%") == std::string::npos});
      }
    }
  } catch (const Error&) {
    return {};
  }
  return files;
}

void check(const std::string& command, const Output& output, bool is_certain, Log& log) {
  const Value& file = output.file;
  try {
    // A restart file may get the step at the end of its name.
    check_writable(command == "restart" ? file.text + ".0" : file.text);
    if (is_certain && output.can_be_claimed && command != "restart") claim_output(file.text);
  } catch (const Error& error) {
    if (is_certain) file.place.fail(error);
    const std::string text = fmt::format("{}: {}", file.place.file_and_line(), error.what());
    log.warn_once(text, text);
  }
}

}  // namespace

void check_later_output_paths(Interpreter& interpreter) {
  bool is_certain = true;
  interpreter.look_ahead([&](Line line) {
    const std::vector<Word> words = words_in(std::move(line));
    if (words.empty()) return true;
    const std::string& name = words[0].text;
    // A shell may change anything.
    if (name == "quit" || (name == "shell" && words.size() > 1 && words[1].text != "mkdir")) {
      return false;
    }
    if (name == "jump" || name == "if" || name == "while" || name == "include") is_certain = false;
    for (const Output& output : outputs_of(interpreter.commands(), words)) {
      check(name, output, is_certain, interpreter.log());
    }
    return true;
  });
}

}  // namespace scree
