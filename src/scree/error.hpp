#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace scree {

/// What a `Simulation` throws. `what()` is the message that the program would print.
class SimulationError : public std::runtime_error {
 public:
  explicit SimulationError(const std::string& message, std::string file = {}, std::size_t line = 0)
      : std::runtime_error(message), file_(std::move(file)), line_(line) {}

  /// The script with the command that failed. Empty if no command did.
  [[nodiscard]] const std::string& file() const { return file_; }
  /// From 1. Zero if no command failed.
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  std::string file_;
  std::size_t line_;
};

}  // namespace scree
