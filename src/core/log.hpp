#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "core/files.hpp"

namespace scree {

/// What the user reads: the screen and the log file. Either may be a file, or nothing ("none").
class Log {
 public:
  enum class To : std::uint8_t { nowhere, screen, file, both };

  void send_screen_to(const std::string& path);
  void open_file(const std::string& path, bool append = false);

  void line(std::string_view text, To to = To::both);
  void warn(std::string_view text);
  /// Warns only the first time that this `topic` comes up.
  void warn_once(const std::string& topic, std::string_view text);
  /// Writes to standard error, and to whatever files still take it.
  void report_failure(std::string_view text) noexcept;

 private:
  bool to_terminal_ = true;
  std::optional<OutputFile> screen_;
  std::optional<OutputFile> file_;
  std::set<std::string> warned_;
};

/// From "none", "screen", "log" or "both".
Log::To log_destination(std::string_view word);

}  // namespace scree
