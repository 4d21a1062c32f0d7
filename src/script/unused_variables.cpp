#include "script/unused_variables.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "parallel/ranks.hpp"
#include "script/variables.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

/// The letters, digits and underscores that a text starts with.
std::string leading_name(std::string_view text) {
  const auto is_letter = [](char c) { return is_identifier({&c, 1}); };
  return {text.begin(), std::ranges::find_if_not(text, is_letter)};
}

/// What the text of some scripts says about variables, in all its branches.
class Survey {
 public:
  Survey(const Variables& given, const std::shared_ptr<const Source>& script) {
    for (const auto& [name, variable] : given.all()) {
      values_[name].insert(variable.values.begin(), variable.values.end());
      given_.insert(name);
    }
    read(script, 0);
  }

  std::set<std::string> mentioned;
  /// The index variables that keep their defaults.
  std::map<std::string, Place> defaults;
  /// False if a script could not be looked into, such as one that the run writes itself.
  bool is_complete = true;

 private:
  void read(const std::shared_ptr<const Source>& source, std::size_t depth) {
    for (std::size_t next = 0; next < source->lines.size();) {
      read(Line::read(source, next), depth);
    }
  }

  void read(Line line, std::size_t depth) {
    line.strip_comment();
    note_references(line.text());
    std::vector<Word> words;
    try {
      words = line.words();
    } catch (const Error&) {
      // It is reported in its turn, if that comes.
      return;
    }
    if (words.size() < 2 || depth > limits::script_depth) return;
    note_names(words);
    const std::string& command = words[0].text;
    if (command == "include" || command == "jump") follow(words[1].text, depth);
    if (command == "shell" && words[1].text == "cd" && words.size() > 2) folder_ /= words[2].text;
    if (command != "if" && command != "run") return;
    for (std::size_t k = 2; k < words.size(); ++k) read(Line(words[k]), depth + 1);
  }

  void follow(const std::string& name, std::size_t depth) {
    if (name == "SELF") return;
    for (const std::string& spelling : spellings_of(name)) {
      const std::string path = (folder_ / spelling).lexically_normal();
      if (!visited_.insert(path).second) continue;
      std::error_code error;
      // Reading a pipe would take its text away from the run.
      if (fs::file_size(path, error) > limits::script_bytes || error) {
        is_complete = false;
        continue;
      }
      try {
        read(Source::from_text(path, read_file(path)), depth + 1);
      } catch (const Error&) {
        is_complete = false;
      }
    }
  }

  /// A file's name with each of the values that its variables are known to take.
  std::vector<std::string> spellings_of(const std::string& name) {
    constexpr int most_tries = 1000;
    std::vector<std::string> done;
    std::vector<std::string> open{name};
    for (int tries = 0; !open.empty() && tries < most_tries; ++tries) {
      const std::string text = std::move(open.back());
      open.pop_back();
      const std::size_t dollar = text.find('$');
      if (dollar == std::string::npos) {
        done.push_back(text);
        continue;
      }
      const bool has_braces = text[dollar + 1] == '{';
      const std::string variable =
          has_braces ? leading_name(text.substr(dollar + 2)) : text.substr(dollar + 1, 1);
      const std::size_t length = variable.size() + (has_braces ? 3 : 1);
      if (values_[variable].empty()) is_complete = false;
      for (const std::string& value : values_[variable]) {
        if (text.size() + value.size() > longest_path) continue;
        open.push_back(std::string(text).replace(dollar, length, value));
      }
    }
    is_complete = is_complete && open.empty();
    return done;
  }

  /// `${name}`, `$x`, `v_name` and `next(name)`.
  void note_references(std::string_view text) {
    for (std::size_t k = 0; k < text.size(); ++k) {
      const std::string_view rest = text.substr(k);
      if (rest.starts_with('$')) mentioned.emplace(rest.substr(1, 1));
      const bool starts_word = k == 0 || !is_identifier(text.substr(k - 1, 1));
      for (const std::string_view lead : {"${", "v_", "next("}) {
        if (rest.starts_with(lead) && (starts_word || lead[0] == '$')) {
          mentioned.insert(leading_name(rest.substr(lead.size())));
        }
      }
    }
  }

  /// Where a command takes a variable's bare name.
  void note_names(const std::vector<Word>& words) {
    for (std::size_t k = 1; k < words.size(); ++k) {
      const std::string& before = words[k - 1].text;
      if (words[0].text == "next" || before == "variable" || before == "condition_id") {
        mentioned.insert(words[k].text);
      }
    }
    if (words[0].text != "variable" || words.size() < 4) return;
    const std::string& name = words[1].text;
    const std::string& style = words[2].text;
    const bool is_index = style == "index" || style == "universe" || style == "world";
    if (is_index && given_.contains(name)) return;
    if (is_index) defaults.emplace(name, words[1].place);
    if (!is_index && style != "string") return;
    for (std::size_t k = 3; k < words.size(); ++k) values_[name].insert(words[k].text);
  }

  static constexpr std::size_t longest_path = 4096;

  std::set<std::string> given_;
  std::map<std::string, std::set<std::string>> values_;
  std::set<std::string> visited_;
  fs::path folder_;
};

/// As near as a word for which an error would suggest the other, or with two letters swapped.
bool is_close(std::string typed, const std::string& meant) {
  if (!suggestion(typed, {meant}).empty()) return true;
  const auto first = std::ranges::mismatch(typed, meant).in1;
  if (typed.end() - first < 2) return false;
  std::iter_swap(first, first + 1);
  return typed == meant;
}

std::string warning_about(const std::string& name, const Survey& survey) {
  std::vector<std::string> close = names_in(survey.defaults);
  std::erase_if(close, [&](const std::string& other) { return !is_close(name, other); });
  std::string text = fmt::format("-var {0}: the script never mentions '{0}'", printable(name));
  if (!survey.is_complete) text += ", unless in a file that cannot be read yet";
  if (close.empty()) return text;
  text += fmt::format("; did you mean '{}'?", join(close, "' or '"));
  if (survey.is_complete) survey.defaults.at(close[0]).fail(text);
  return text;
}

}  // namespace

std::vector<std::string> check_unused_variables(const Variables& given,
                                                const std::shared_ptr<const Source>& script) {
  if (given.all().empty()) return {};
  std::vector<std::string> warnings;
  try {
    ranks::on_root([&] {
      const Survey survey(given, script);
      for (const auto& [name, variable] : given.all()) {
        if (!survey.mentioned.contains(name)) warnings.push_back(warning_about(name, survey));
      }
    });
  } catch (const Error& error) {
    // On its way between ranks it has lost its type, but its text has the place.
    throw LocatedError("{}", error.what());
  }
  return warnings;
}

}  // namespace scree
