#include "script/checker.hpp"

#include <algorithm>
#include <filesystem>

#include "base/files.hpp"
#include "base/text.hpp"

namespace scree {
namespace {

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

/// Whether an error points at the value of a variable, not at what the script has in its own words.
bool is_in_a_substitution(const ScriptError& error) {
  const Place& place = error.place();
  return mentions(place.source->lines[place.line].substr(place.column, place.length), "$");
}

bool has_a_wrong_form(const CommandTable& commands, const std::vector<Word>& words) {
  try {
    if (!words[0].text.empty()) std::ignore = commands.parse(words);
  } catch (const ScriptError& error) {
    return !is_in_a_substitution(error);
  }
  return false;
}

/// Where substitution has failed, a command has only the words that its line shows.
std::vector<Word> as_written(const std::vector<Word>& words) {
  const Place& place = words[0].place;
  if (!words[0].text.empty() || !place.source) return words;
  const std::string_view line = place.source->lines[place.line];
  const std::vector<Word> written =
      words_at(place, line.substr(std::min(place.column, line.size())));
  return written.empty() ? words : written;
}

/// The ID that a command defines, and the name of any property.
std::vector<std::string> names_defined_by(const std::vector<Word>& words) {
  const auto id = std::ranges::find(words, "id", &Word::text);
  const bool has_own_id =
      std::ranges::count(split_words("fix compute region group variable dump"), words[0].text) > 0;
  if (!has_own_id) {
    return words.end() - id > 1 ? std::vector{id[1].text} : std::vector<std::string>();
  }
  std::vector<std::string> names;
  if (words.size() > 1) names.push_back(words[1].text);
  if (words.size() > 4 && words[3].text.starts_with("property/")) names.push_back(words[4].text);
  return names;
}

}  // namespace

void Checker::note_reached(const Place& line) {
  auto script = std::ranges::find(scripts_, line.source, &Script::source);
  if (script == scripts_.end()) {
    script = scripts_.insert(script, {line.source, std::vector<bool>(line.source->lines.size())});
  }
  script->reached[line.line] = true;
  const std::vector<std::string_view> words = split_words(line.source->lines[line.line]);
  if (words.size() > 1 && words[0] == "shell" && words[1] != "mkdir") skipped_a_shell_ = true;
}

void Checker::note_branches(const std::vector<Value>& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool is_condition = word != words.begin() && (word - 1)->text == "elif";
    if (is_condition || word->text == "elif" || word->text == "else") continue;
    branches_.emplace(fmt::format("{}:{}", word->place.file_and_line(), word->place.column), *word);
  }
}

void Checker::note_decision() { guessed_its_way_ = guessed_its_way_ || variables_.guesses.is_made; }

void Checker::note_taken(std::span<const Value> commands) {
  if (!variables_.guesses.is_made) return;
  for (const Value& command : commands) guessed_lines_.insert(command.place.file_and_line());
}

void Checker::note_done(const std::vector<Word>& words) {
  if (words[0].text.empty() || words[0].text == "variable" || !rests_on_a_guess(words)) return;
  for (const std::string& name : names_defined_by(words)) {
    // A number would be met again in any command.
    if (!parse_real(name)) guessed_names_.insert(name);
    for (const Word& word : words) guessed_lines_.insert(word.place.file_and_line());
  }
}

bool Checker::may_repeat(const Place& place) {
  const std::int64_t turn = ++turns_[place.file_and_line()];
  if (turn == most_turns) {
    left_a_loop_ = true;
    log_.remark(fmt::format("{}: note: the check leaves this loop after {} iterations",
                            place.file_and_line(), turn));
  }
  return turn < most_turns;
}

bool Checker::follows_from_another(const Missing& missing) const {
  if (missing.kind == Missing::Kind::box) return failures_ > 0;
  return missing.kind == Missing::Kind::definition && undefined_.contains(missing.name);
}

bool Checker::rests_on_a_guess(const std::vector<Word>& words) const {
  return variables_.guesses.is_made || std::ranges::any_of(words, [&](const Word& word) {
           return guessed_names_.contains(word.text) ||
                  (word.place.source && guessed_lines_.contains(word.place.file_and_line()));
         });
}

bool Checker::may_be_defined(const std::string& name) const {
  const std::vector<std::string_view> defining =
      split_words("fix compute region group variable dump id");
  for (const Script& script : scripts_) {
    std::string text = join(script.source->lines);
    std::ranges::replace_if(text, [](char c) { return c == '"' || c == '\'' || c == '&'; }, ' ');
    const std::vector<std::string_view> words = split_words(text);
    const auto defines = [&](std::string_view before, std::string_view word) {
      if (before.starts_with("property/")) return word == name;
      return std::ranges::count(defining, before) > 0 &&
             (word == name || word.find('$') != std::string_view::npos);
    };
    if (std::ranges::adjacent_find(words, defines) != words.end()) return true;
  }
  return false;
}

std::string Checker::doubt_about(const Error& error, const std::vector<Word>& words) const {
  const auto* located = dynamic_cast<const ScriptError*>(&error);
  const Missing& missing = error.missing();
  // Whether contacts are known depends on the way through the script, and on no value.
  const bool is_guessed =
      missing.kind == Missing::Kind::contacts
          ? guessed_its_way_ || left_a_loop_
          : rests_on_a_guess(words) ||
                (located != nullptr && rests_on_a_guess({{"", located->origin()}}));
  if (is_guessed) return "it depends on the results of a run";
  if (missing.kind == Missing::Kind::file) return doubt_about_file(missing.name);
  const bool lacks_a_definition = missing.kind == Missing::Kind::definition;
  if (lacks_a_definition && left_a_loop_) return "the check left a loop early";
  // A name that nothing defines is misspelt, whichever way the real run goes.
  if (lacks_a_definition && !skipped_a_file_ && !may_be_defined(missing.name)) return {};
  if (skipped_a_command_) return "an earlier command could not be checked";
  return lacks_a_definition && guessed_its_way_ ? "the results of a run decide what is defined"
                                                : "";
}

std::string Checker::doubt_about_file(const std::string& wanted) const {
  const auto is_meant = [&](const std::string& path) {
    // The step in a name is not known for certain.
    const std::string name = std::filesystem::path(path).filename();
    return mentions(wanted,
                    name.substr(0, std::max<std::size_t>(1, name.find_first_of("*0123456789"))));
  };
  if (std::ranges::any_of(written_files(), is_meant)) return "the script may write this file first";
  return skipped_a_shell_ ? "a shell command may create this file" : "";
}

void Checker::report(const Error& error, const std::vector<Word>& words) {
  const std::string message = error.what();
  const std::string cause = message.substr(0, message.find('\n'));
  const bool follows = follows_from_another(error.missing());
  unchecked_ += follows ? 1 : 0;
  const bool is_new = !follows && reported_.insert(cause).second;
  ++failures_;
  const std::vector<Word> written = as_written(words);
  for (const std::string& name : names_defined_by(written)) undefined_.insert(name);
  if (!is_new) return;
  const std::string doubt = has_a_wrong_form(commands_, words) ? "" : doubt_about(error, words);
  if (doubt.empty()) {
    ++errors_;
    log_.report_failure(message);
    return;
  }
  const std::string& command = written[0].text;
  skipped_a_command_ = skipped_a_command_ || command != "print";
  skipped_a_file_ =
      skipped_a_file_ || command.starts_with("read") || command == "include" || command == "jump";
  constexpr std::string_view label = "error:";
  std::string text = cause;
  if (mentions(text, std::string(label))) {
    text.replace(text.find(label), label.size(), fmt::format("not certain, since {}:", doubt));
  }
  log_.remark(text);
}

void Checker::skim(Line line) {
  std::vector<Word> words;
  variables_.guesses.is_made = false;
  try {
    line.strip_comment();
    line.substitute(variables_.substitutions());
    words = line.words();
  } catch (const Error&) {
    // Its variables may be defined on the way there.
    return;
  }
  if (words.empty()) return;
  try {
    std::ignore = commands_.parse(words);
  } catch (const ScriptError& error) {
    // A variable may have another value where this is reached.
    if (!is_in_a_substitution(error)) report(error, words);
  }
}

void Checker::skim(const Script& script) {
  // Scripts may keep notes where no run can get to.
  bool is_reachable = true;
  for (std::size_t next = 0; next < script.source->lines.size();) {
    const bool reached = script.reached[next];
    const Line line = Line::read(script.source, next);
    const std::vector<std::string_view> words = split_words(line.text());
    if (words.empty()) continue;
    is_reachable = is_reachable || reached || words[0] == "label" || words[0] == "done";
    if (is_reachable && !reached) skim(line);
    if (words[0] == "quit" || words[0] == "jump") is_reachable = false;
  }
}

void Checker::skim_the_rest() {
  for (const auto& [place, command] : branches_) skim(Line(command));
  for (const Script& script : scripts_) skim(script);
}

}  // namespace scree
