#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/log.hpp"
#include "script/command_table.hpp"
#include "script/scripts.hpp"
#include "script/variables.hpp"

namespace scree {

class Checker;

/// Reads scripts line by line, and hands each command to the table.
class Interpreter {
 public:
  Interpreter(const Symbols& symbols, Log& log) : variables_(symbols), log_(log) {}

  CommandTable& commands() { return commands_; }
  Variables& variables() { return variables_; }
  Scripts& scripts() { return scripts_; }
  Log& log() { return log_; }
  void echo_to(Log::To destination) { echo_ = destination; }

  /// Called after each line of a script, where the interpreter can be saved.
  std::function<void()> between_commands = [] {};
  /// With one, errors go to it, and the script goes on.
  Checker* checker = nullptr;
  /// Asked before a jump is taken. Only a checker says no.
  [[nodiscard]] bool may_repeat(const Place& place) const;
  /// Calls `visit` with the lines that follow in the open scripts, until it returns false.
  void look_ahead(const std::function<bool(Line)>& visit) const;

  /// Runs a script to its end. A command may call this again, to include another.
  void run(std::shared_ptr<const Source> source);
  /// Runs the commands that stand in quoted words, until one of them jumps.
  void run_quoted(std::span<const Value> commands);
  /// The same for `rounds` rounds of some commands, and then once for others.
  void run_rounds(const std::vector<Word>& round, std::int64_t rounds,
                  const std::vector<Word>& afterwards);

  /// Goes on in `source`, or in the current script if that is null, from a label or from the top.
  void jump(std::shared_ptr<const Source> source, const Value* label);
  /// For the `while` at this place: unless it is `entered`, goes on after its `done`.
  void begin_loop(const Place& place, bool entered);
  /// For the `done` at this place: goes back to its `while`.
  void repeat_loop(const Place& place);
  void skip_next_jump() { skips_jump_ = true; }
  /// Ends all scripts.
  void quit() { quitting_ = true; }
  /// Between scripts: forgets which have been read, and any `quit`.
  void forget_scripts();
  /// The same, and the variables too.
  void start_anew();

  /// Between commands, or from within one, which `resume` then gives again.
  void save(State& state, Archive& archive) const;
  /// Runs all that was left to do. The scripts must have been loaded.
  void resume(const State& state, const Archive& archive);
  /// Whether the present command is the one that was interrupted. It is told only once.
  bool take_interruption() { return std::exchange(interrupted_, false); }

 private:
  /// A script, or the quoted commands of an `if`, and how far it has got.
  struct Frame {
    /// Null for quoted commands.
    std::shared_ptr<const Source> source;
    std::vector<Word> quoted;
    std::size_t next = 0;
    /// The first so many quoted commands are still to be repeated so often.
    std::size_t round_length = 0;
    std::int64_t rounds_left = 0;
    /// Empty between commands.
    std::vector<Word> present_command;
  };

  /// Works through a frame, after whatever is left to do `first`.
  void enter(Frame frame, const std::function<void()>& first = {});
  void reenter(std::span<const Frame> frames);
  void execute(Line line);
  /// Fills in `words` as soon as they are known.
  void execute(Line line, std::vector<Word>& words);
  void execute(const std::vector<Word>& words);

  CommandTable commands_;
  Variables variables_;
  Scripts scripts_;
  Log& log_;
  Log::To echo_ = Log::To::file;
  /// The outermost script first.
  std::vector<Frame> frames_;
  bool interrupted_ = false;
  bool skips_jump_ = false;
  bool jumped_ = false;
  bool quitting_ = false;
};

/// Adds variables, control flow, `print`, and the other commands that need no simulation.
void add_language_commands(Interpreter& interpreter);

void add_shell_commands(Interpreter& interpreter);

}  // namespace scree
