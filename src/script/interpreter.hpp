#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/log.hpp"
#include "script/command_table.hpp"
#include "script/variables.hpp"

namespace scree {

/// Reads scripts line by line, and hands each command to the table.
class Interpreter {
 public:
  Interpreter(const Symbols& symbols, Log& log) : variables_(symbols), log_(log) {}

  CommandTable& commands() { return commands_; }
  Variables& variables() { return variables_; }
  Log& log() { return log_; }
  void echo_to(Log::To destination) { echo_ = destination; }

  /// Runs a script to its end. A command may call this again, to include another.
  void run(std::shared_ptr<const Source> source);
  /// Runs the commands that stand in quoted words, until one of them jumps.
  void run_quoted(std::span<const Value> commands);

  /// Goes on in `source`, or in the current script if that is null, from a label or from the top.
  void jump(std::shared_ptr<const Source> source, const Value* label);
  void skip_next_jump() { skips_jump_ = true; }
  /// Ends all scripts.
  void quit() { quitting_ = true; }

 private:
  struct Position {
    std::shared_ptr<const Source> source;
    std::size_t next_line = 0;
  };

  void execute(Line line);

  CommandTable commands_;
  Variables variables_;
  Log& log_;
  Log::To echo_ = Log::To::file;
  /// The outermost script first.
  std::vector<Position> positions_;
  int depth_ = 0;
  bool skips_jump_ = false;
  bool jumped_ = false;
  bool quitting_ = false;
};

/// Adds variables, control flow, `print`, and the other commands that need no simulation.
void add_language_commands(Interpreter& interpreter);

}  // namespace scree
