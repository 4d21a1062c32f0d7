#include "core/log.hpp"

#include <cstdio>

namespace scree {
namespace {

void write_line(std::optional<OutputFile>& file, std::string_view text) {
  if (!file) return;
  file->write(text);
  file->write("\n");
  file->flush();
}

void write_line(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fputc('\n', stream);
  std::fflush(stream);
}

}  // namespace

Log::To log_destination(std::string_view word) {
  if (word == "none") return Log::To::nowhere;
  if (word == "screen") return Log::To::screen;
  if (word == "log") return Log::To::file;
  if (word == "both") return Log::To::both;
  throw Error("expected none, screen, log or both, not '{}'", word);
}

void Log::send_screen_to(const std::string& path) {
  to_terminal_ = false;
  screen_.reset();
  if (path != "none") screen_.emplace(path);
}

void Log::open_file(const std::string& path, bool append) {
  file_.reset();
  if (path != "none") file_.emplace(path, append);
}

void Log::line(std::string_view text, To to) {
  if (to == To::screen || to == To::both) {
    if (to_terminal_) write_line(stdout, text);
    write_line(screen_, text);
  }
  if (to == To::file || to == To::both) write_line(file_, text);
}

void Log::warn(std::string_view text) { line(fmt::format("WARNING: {}", text)); }

void Log::warn_once(const std::string& topic, std::string_view text) {
  if (warned_.insert(topic).second) warn(text);
}

void Log::report_failure(std::string_view text) noexcept {
  write_line(stderr, text);
  try {
    write_line(screen_, text);
    write_line(file_, text);
  } catch (const std::exception& error) {
    if (text.find(error.what()) == std::string_view::npos) write_line(stderr, error.what());
  }
}

}  // namespace scree
