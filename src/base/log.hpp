#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "base/output_file_registry.hpp"

namespace scree {

/// What the user reads: the screen and the log file. Either may be a file, or nothing ("none").
class Log {
 public:
  enum class To : std::uint8_t { nowhere, screen, file, both };

  /// Of these files and all other output.
  OutputFileRegistry& output_files() { return output_files_; }

  void send_screen_to(const std::string& path, bool append = false);
  void open_file(const std::string& path, bool append = false);
  void copy_warnings_to(const std::string& path, bool append) {
    warnings_ = output_files_.open(path, append);
  }
  void set_muted(bool muted) { muted_ = muted; }
  /// Leaves out what `line` is given.
  void keep_to_warnings(bool keeps) { keeps_to_warnings_ = keeps; }

  void line(std::string_view text, To to = To::both);
  /// A line that is as much worth reading as a warning.
  void remark(std::string_view text) { write(text, To::both); }
  void warn(std::string_view text);
  /// Warns only the first time that this `topic` comes up.
  void warn_once(const std::string& topic, std::string_view text);
  /// There will be no warning on this topic.
  void dismiss(const std::string& topic) { warned_.insert(topic); }
  [[nodiscard]] std::int64_t warning_count() const { return warning_count_; }
  /// Writes to standard error, and to whatever files still take it.
  void report_failure(std::string_view text) noexcept;

  void save(State& state);
  /// Goes on in the saved log file, with all output files as they were then.
  void load(const State& state);

 private:
  void write(std::string_view text, To to);

  OutputFileRegistry output_files_;
  bool keeps_to_warnings_ = false;
  bool to_terminal_ = true;
  bool muted_ = false;
  std::optional<OutputFile> screen_;
  std::optional<OutputFile> file_;
  std::optional<OutputFile> warnings_;
  std::string file_path_ = "none";
  std::set<std::string> warned_;
  std::int64_t warning_count_ = 0;
};

/// From "none", "screen", "log" or "both".
Log::To log_destination(std::string_view word);

/// Tells the user about the job, not the simulation: on standard error, and so in no output file.
void note(std::string_view text);
/// Keeps a text on a terminal's last line, until the next one or any other output.
void show_status(std::string_view text);

}  // namespace scree
