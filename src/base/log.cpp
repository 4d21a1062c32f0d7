#include "base/log.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <sstream>
#include <utility>

#include "base/context.hpp"
#include "base/state.hpp"
#include "base/text.hpp"

namespace scree {
namespace {

void write_line(std::optional<OutputFile>& file, std::string_view text) {
  if (!file) return;
  file->write(text);
  file->write("\n");
  file->flush();
}

bool shows_status = false;

bool write_line(std::FILE* stream, std::string_view text) {
  if (!is_root()) return true;
  if (context().screen) {
    context().screen(text);
    return true;
  }
  show_status("");
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() &&
         std::fputc('\n', stream) != EOF && std::fflush(stream) == 0;
}

/// A terminal that has been closed is no reason to stop, but a file that is full is.
void write_to_screen(std::string_view text) {
  if (write_line(stdout, text) || (errno != ENOSPC && errno != EDQUOT && errno != EFBIG)) return;
  throw Error("cannot write to standard output: {}", std::strerror(errno));
}

}  // namespace

Log::To log_destination(std::string_view word) {
  if (word == "none") return Log::To::nowhere;
  if (word == "screen") return Log::To::screen;
  if (word == "log") return Log::To::file;
  if (word == "both") return Log::To::both;
  throw Error("expected none, screen, log or both, not '{}'", word);
}

void Log::send_screen_to(const std::string& path, bool append) {
  to_terminal_ = false;
  screen_.reset();
  if (path != "none") screen_ = output_files_.open(path, append);
}

void Log::open_file(const std::string& path, bool append) {
  file_.reset();
  file_path_ = path == "none" ? path : from_first_folder(path);
  if (path != "none") file_ = output_files_.open(path, append);
}

void Log::line(std::string_view text, To to) {
  if (!keeps_to_warnings_) write(text, to);
}

void Log::write(std::string_view text, To to) {
  if (muted_) return;
  if (to == To::screen || to == To::both) {
    if (to_terminal_) write_to_screen(text);
    write_line(screen_, text);
  }
  if (to == To::file || to == To::both) write_line(file_, text);
}

void Log::warn(std::string_view text) {
  ++warning_count_;
  remark(fmt::format("WARNING: {}", text));
  if (!muted_) write_line(warnings_, text);
}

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

void Log::save(State& state) {
  output_files_.save(state);
  state.texts["file"] = file_path_;
  state.put_integer("warnings", warning_count_);
  state.texts["warned"] = join({warned_.begin(), warned_.end()}, "\n");
}

void Log::load(const State& state) {
  for (const std::string& warning : output_files_.restore(state)) note("warning: " + warning);
  output_files_.start_notes();
  open_file(output_files_.present_name(state.text("file")), true);
  warning_count_ = state.integer("warnings");
  std::istringstream topics(state.text("warned"));
  for (std::string topic; std::getline(topics, topic);) warned_.insert(topic);
}

void note(std::string_view text) { write_line(stderr, fmt::format("scree: {}", text)); }

void show_status(std::string_view text) {
  if (!is_root() || (!std::exchange(shows_status, !text.empty()) && text.empty())) return;
  std::fputs(fmt::format("\r{}\x1b[K", text).c_str(), stderr);
}

}  // namespace scree
