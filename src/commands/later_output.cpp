#include "commands/later_output.hpp"

#include <algorithm>

#include "core/files.hpp"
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

/// The files that a command will write, but for those whose folder is up to a variable.
std::vector<Value> outputs_of(const CommandTable& commands, std::vector<Word> words) {
  // It fits wherever a number or a name does.
  const std::string unknown = "01";
  for (Word& word : words) {
    if (word.text.starts_with('$')) word.text = unknown;
  }
  std::vector<Value> files;
  try {
    Arguments arguments = commands.parse(words);
    arguments.given.push_back(arguments.head);
    for (const Clause& clause : arguments.given) {
      std::ranges::copy_if(clause.values, std::back_inserter(files), [&](const Value& value) {
        return value.is_output && value.text != "none" && value.text != unknown;
      });
    }
  } catch (const Error&) {
    return {};
  }
  return files;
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
    for (const Value& file : outputs_of(interpreter.commands(), words)) {
      try {
        // A restart file may get the step at the end of its name.
        check_writable(name == "restart" ? file.text + ".0" : file.text);
      } catch (const Error& error) {
        if (is_certain) file.place.fail(error.what());
        const std::string text = fmt::format("{}: {}", file.place.file_and_line(), error.what());
        interpreter.log().warn_once(text, text);
      }
    }
    return true;
  });
}

}  // namespace scree
