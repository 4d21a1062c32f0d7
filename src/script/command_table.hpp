#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "script/pattern.hpp"

namespace scree {

/// The help of a command or a keyword that is known, so that using it gives a plain error. Advice
/// may follow it.
inline constexpr const char* not_supported = "Not supported.";

/// Keywords follow a command's own values, in any order. Several may start with the same word.
struct Keyword {
  Pattern pattern;
  std::string help;
  /// The words after the first that hold if the keyword is not given.
  std::string fallback;
};

/// The one declaration of a command. Parsing, errors, help and the manual all come from it.
struct Command {
  Pattern pattern;
  std::string help;
  std::vector<Keyword> keywords;
  std::function<void(const Arguments&)> action;
};

std::vector<Keyword> operator+(std::vector<Keyword> some, const std::vector<Keyword>& more);

/// Checks words against a list of keywords alone, for a command that has such a list inside it.
Arguments parse_keywords(const std::string& name, const std::vector<Keyword>& keywords,
                         const std::vector<Value>& words);

enum class Dialect : std::uint8_t { liggghts, keyword };

class CommandTable {
 public:
  /// Starts a chapter of the manual.
  void chapter(Dialect dialect, std::string title) {
    chapters_.push_back({dialect, std::move(title), {}});
  }
  void add(Command command) { chapters_.back().commands.push_back(std::move(command)); }

  void execute(const std::vector<Word>& words) const;
  /// Only checks the words against their declaration.
  [[nodiscard]] Arguments parse(const std::vector<Word>& words) const;

  struct Chapter {
    Dialect dialect;
    std::string title;
    std::vector<Command> commands;
  };
  [[nodiscard]] const std::vector<Chapter>& chapters() const { return chapters_; }

 private:
  [[nodiscard]] const Command& command_for(const std::vector<Word>& words) const;

  std::vector<Chapter> chapters_;
};

}  // namespace scree
