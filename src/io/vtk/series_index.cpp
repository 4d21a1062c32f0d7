#include "io/vtk/series_index.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <map>
#include <vector>

#include <sys/stat.h>

#include "base/context.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "io/vtk/series_reader.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using SteadyClock = std::chrono::steady_clock;

/// An index of up to this many frames costs no more than a frame does, and never lags.
constexpr std::size_t short_index = 256;
/// For each frame of a longer one, the pause after writing it, and after looking for missing
/// frames. Each is many times what the work takes, which so stays a fixed share of a job's time.
constexpr std::chrono::microseconds pause_after_writing{10};
constexpr std::chrono::microseconds pause_after_pruning{200};
/// How many such pauses the ends of runs may skip.
constexpr int pauses_skipped = 8;

struct IndexEntry {
  double time;
  /// Empty if the name is known only in its escaped form.
  std::string name;
  std::string line;
};

IndexEntry series_frame(const std::string& name, double time) {
  return {time, name,
          fmt::format(R"({{"name": "{}", "time": {}}})", escaped_for_json(name),
                      listed_time_text(time))};
}

IndexEntry pvd_frame(const std::string& name, double time) {
  return {time, name,
          fmt::format(R"(<DataSet timestep="{}" file="{}"/>)", listed_time_text(time),
                      escaped_for_xml(name))};
}

std::vector<IndexEntry> series_frames_in(std::istream& file) {
  std::vector<IndexEntry> frames;
  for (const auto& [name, time] : read_series(file)) frames.push_back(series_frame(name, time));
  return frames;
}

/// The text from `opening` to the next quote. Empty if it is not there.
std::string_view quoted_after(std::string_view line, std::string_view opening) {
  const std::size_t start = line.find(opening);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + opening.size());
  const std::size_t end = line.find('"');
  return line.substr(0, end == std::string_view::npos ? 0 : end);
}

/// Those that have a line to themselves, as `pvd_frame` writes it.
std::vector<IndexEntry> pvd_frames_in(std::istream& file) {
  std::vector<IndexEntry> frames;
  for (std::string line; std::getline(file, line);) {
    const std::optional<double> time = parse_real(quoted_after(line, R"(<DataSet timestep=")"));
    const std::string name(quoted_after(line, R"(" file=")"));
    if (!time || name.empty()) continue;
    frames.push_back({*time, name.find('&') == std::string::npos ? name : "", line});
  }
  return frames;
}

struct Syntax {
  std::string_view head;
  std::string_view between_lines;
  std::string_view tail;
  IndexEntry (*frame)(const std::string& name, double time);
  std::vector<IndexEntry> (*frames_in)(std::istream& file);
};

constexpr Syntax series_syntax{.head = "{\"file-series-version\": \"1.0\", \"files\": [\n",
                               .between_lines = ",\n",
                               .tail = "\n]}\n",
                               .frame = series_frame,
                               .frames_in = series_frames_in};

constexpr Syntax pvd_syntax{
    .head =
        "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
    .between_lines = "\n",
    .tail = "\n</Collection>\n</VTKFile>\n",
    .frame = pvd_frame,
    .frames_in = pvd_frames_in};

/// Tells one version of a file from another.
using Stamp = std::array<std::int64_t, 3>;

Stamp stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::int64_t>(status.st_ino), status.st_size, status.st_mtim.tv_nsec};
}

/// For destructors.
void warn_on_failure(const std::function<void()>& action) noexcept {
  try {
    action();
  } catch (const std::exception& error) {
    note(std::string("warning: ") + error.what());
  }
}

class IndexFile {
 public:
  /// As it is seen from the first working folder, and absolute.
  IndexFile(std::string name, std::string path)
      : name_(std::move(name)),
        path_(std::move(path)),
        syntax_(path_.ends_with(".pvd") ? pvd_syntax : series_syntax) {}
  IndexFile(const IndexFile&) = delete;
  IndexFile& operator=(const IndexFile&) = delete;
  ~IndexFile() {
    warn_on_failure([this] { complete(); });
  }

  void add(const std::string& frame_name, double time, bool prunes) {
    prunes_ = prunes_ || prunes;
    if (stamp_of(path_) != stamp_) read();
    if (const std::optional<double> rounded = listed_time(time)) {
      take(syntax_.frame(frame_name, *rounded));
    }
    ++unwritten_;
    write_after_pause(0);
  }

  void write_after_pause(int skipped) {
    const SteadyClock::time_point now = SteadyClock::now();
    if (is_short() || now + skipped * pause_after_writing * count() >= next_writing_) write();
  }

  /// An index that has been removed stays so.
  void complete() {
    if (unwritten_ > 0 && stamp_of(path_) == stamp_) write();
  }

 private:
  void write() {
    if (unwritten_ == 0) return;
    unwritten_ = 0;
    if (prunes_ && (is_short() || SteadyClock::now() >= next_pruning_)) prune();
    std::string text(syntax_.head);
    for (const IndexEntry& frame : frames_) {
      if (&frame != frames_.data()) text += syntax_.between_lines;
      text += frame.line;
    }
    text += syntax_.tail;
    const FolderVisit visit;
    write_whole_file(name_, text);
    stamp_ = stamp_of(path_);
    if (is_short()) return;
    next_writing_ = std::max(next_writing_, SteadyClock::now()) + pause_after_writing * count();
  }

  [[nodiscard]] std::int64_t count() const { return std::ssize(frames_); }
  [[nodiscard]] bool is_short() const { return frames_.size() <= short_index; }

  void take(IndexEntry frame) {
    while (!frames_.empty() && frames_.back().time >= frame.time) frames_.pop_back();
    frames_.push_back(std::move(frame));
  }

  [[nodiscard]] std::vector<IndexEntry> frames_in_file() const {
    std::ifstream file(path_);
    if (file.peek() == std::ifstream::traits_type::eof()) return {};
    try {
      return syntax_.frames_in(file);
    } catch (const Error& error) {
      note(fmt::format("warning: the index '{}' cannot be read, so a new one is started: {}", name_,
                       error.what()));
      return {};
    }
  }

  /// Takes in what an earlier job has left, or a shell command.
  void read() {
    const std::vector<IndexEntry> unwritten(frames_.end() - std::min(unwritten_, count()),
                                            frames_.end());
    frames_.clear();
    stamp_ = stamp_of(path_);
    for (IndexEntry& frame : frames_in_file()) take(std::move(frame));
    for (const IndexEntry& frame : unwritten) take(frame);
    prunes_ = true;
    next_pruning_ = {};
  }

  void prune() {
    const fs::path folder = fs::path(path_).parent_path();
    std::erase_if(frames_, [&](const IndexEntry& frame) {
      std::error_code unknown;
      return !frame.name.empty() && !fs::exists(folder / frame.name, unknown) && !unknown;
    });
    prunes_ = false;
    next_pruning_ = SteadyClock::now() + pause_after_pruning * count();
  }

  std::string name_;
  std::string path_;
  const Syntax& syntax_;
  std::vector<IndexEntry> frames_;
  std::int64_t unwritten_ = 0;
  bool prunes_ = false;
  /// Of the file that `frames_` was read from or written to.
  Stamp stamp_{};
  SteadyClock::time_point next_writing_;
  SteadyClock::time_point next_pruning_;
};

/// By absolute path. They outlast their writers, since each `write_dump` is a new one.
std::map<std::string, IndexFile>& index_files() {
  return context().local<std::map<std::string, IndexFile>>();
}

}  // namespace

SeriesIndex::~SeriesIndex() {
  warn_on_failure([this] { end_run(); });
}

void SeriesIndex::add(const std::string& index_path, const std::string& frame_path, double time) {
  note_written(index_path);
  if (!writes_output()) return;
  const fs::path path = fs::absolute(index_path).lexically_normal();
  const bool is_first = std::exchange(path_, path) != path;
  index_files()
      .try_emplace(path_, from_first_folder(index_path), path_)
      .first->second.add(
          fs::absolute(frame_path).lexically_normal().lexically_relative(path.parent_path()), time,
          is_first);
}

void SeriesIndex::end_run() {
  if (!path_.empty()) index_files().at(path_).write_after_pause(pauses_skipped);
}

void complete_indexes() {
  for (auto& [path, file] : index_files()) file.complete();
}

std::vector<std::string> frames_listed_in(const std::string& index_path) {
  std::ifstream file = open_to_read(index_path);
  const Syntax& syntax = index_path.ends_with(".pvd") ? pvd_syntax : series_syntax;
  std::vector<std::string> paths;
  for (const IndexEntry& frame : syntax.frames_in(file)) {
    if (!frame.name.empty()) paths.push_back(fs::path(index_path).parent_path() / frame.name);
  }
  return paths;
}

std::string listed_time_text(double time) { return fmt::format("{:.15g}", time); }

std::optional<double> listed_time(double time) { return parse_real(listed_time_text(time)); }

std::string series_path_for(std::string pattern) {
  const std::size_t star = pattern.rfind('*');
  const std::size_t stem_end = star == 0 ? 0 : pattern.find_last_not_of("_-.", star - 1) + 1;
  const bool has_stem = stem_end > 0 && pattern[stem_end - 1] != '/';
  const std::size_t cut = has_stem ? stem_end : star;
  return pattern.replace(cut, star + 1 - cut, has_stem ? "" : "frames") + ".series";
}

}  // namespace scree
