#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "script/command_table.hpp"
#include "script/lexer.hpp"
#include "script/variables.hpp"

namespace scree {

/// Lets an interpreter go on after errors, and reports those that are not due to an earlier one.
class Checker {
 public:
  Checker(const CommandTable& commands, Variables& variables, Log& log)
      : commands_(commands), variables_(variables), log_(log) {}

  /// Loops are cut short after so many turns, since their conditions may wait for results.
  static constexpr std::int64_t most_turns = 100;

  void note_reached(const Place& line);
  /// The words after the `then` of an `if`.
  void note_branches(const std::vector<Value>& words);
  bool may_repeat(const Place& place);

  /// `words` are those of the command that failed, as far as they are known.
  void report(const Error& error, const std::vector<Word>& words);
  [[nodiscard]] bool has_had_enough() const { return failures_ >= most_failures; }
  /// Checks the form of the commands that were not reached. Call it last.
  void skim_the_rest();

  [[nodiscard]] int errors() const { return errors_; }
  /// Commands that failed for want of something that an earlier failure left undefined.
  [[nodiscard]] int unchecked() const { return unchecked_; }
  [[nodiscard]] bool left_a_loop() const { return left_a_loop_; }

 private:
  static constexpr int most_failures = 1000;

  struct Script {
    std::shared_ptr<const Source> source;
    std::vector<bool> reached;
  };

  void skim(Line line);
  void skim(const Script& script);
  [[nodiscard]] bool follows_from_another(const Missing& missing) const;
  /// Why an error may not come up in a real run, or nothing.
  [[nodiscard]] std::string doubt_about(const Missing& missing) const;

  const CommandTable& commands_;
  Variables& variables_;
  Log& log_;
  std::vector<Script> scripts_;
  /// By their places.
  std::map<std::string, Word> branches_;
  std::map<std::string, std::int64_t> turns_;
  /// What failed commands would have defined.
  std::set<std::string> undefined_;
  std::set<std::string> reported_;
  bool skipped_a_shell_ = false;
  bool left_a_loop_ = false;
  int unchecked_ = 0;
  int failures_ = 0;
  int errors_ = 0;
};

}  // namespace scree
