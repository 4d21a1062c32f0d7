#include "core/log.hpp"

#include <cstdio>
#include <sstream>

#include "core/state.hpp"
#include "core/text.hpp"

namespace scree {
namespace {

void write_line(std::optional<OutputFile>& file, std::string_view text) {
  if (!file) return;
  file->write(text);
  file->write("\n");
  file->flush();
}

void write_line(std::FILE* stream, std::string_view text) {
  if (!writes_output()) return;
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

void Log::send_screen_to(const std::string& path, bool append) {
  to_terminal_ = false;
  screen_.reset();
  if (path != "none") screen_ = ledger_.open(path, append);
}

void Log::open_file(const std::string& path, bool append) {
  file_.reset();
  file_path_ = path == "none" ? path : from_first_folder(path);
  if (path != "none") file_ = ledger_.open(path, append);
}

void Log::line(std::string_view text, To to) {
  if (muted_) return;
  if (to == To::screen || to == To::both) {
    if (to_terminal_) write_line(stdout, text);
    write_line(screen_, text);
  }
  if (to == To::file || to == To::both) write_line(file_, text);
}

void Log::warn(std::string_view text) {
  line(fmt::format("WARNING: {}", text));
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
  ledger_.save(state);
  state.texts["file"] = file_path_;
  state.texts["warned"] = join({warned_.begin(), warned_.end()}, "\n");
}

void Log::load(const State& state) {
  for (const std::string& warning : ledger_.restore(state)) note("warning: " + warning);
  ledger_.start_notes();
  open_file(state.text("file"), true);
  std::istringstream topics(state.text("warned"));
  for (std::string topic; std::getline(topics, topic);) warned_.insert(topic);
}

void note(std::string_view text) { write_line(stderr, fmt::format("scree: {}", text)); }

}  // namespace scree
