#include "base/earlier_output.hpp"

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "base/context.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "base/state.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

void check_kept(const std::string& path, const std::error_code& error) {
  if (error) fail_to_write(path, error.value());
}

std::string keep_old_file(const std::string& path, bool copies) {
  claim_output(path);
  // A link stays, and leads to the new file.
  const std::string old = fs::is_symlink(path) ? fs::canonical(path).string() : path;
  const std::string usual_name = with_suffix(old, "_before_restart");
  std::string name = usual_name;
  for (std::int64_t number = 2; is_taken(name); ++number) name = numbered_path(usual_name, number);
  std::error_code error;
  if (copies) {
    fs::copy_file(old, name, error);
  } else {
    fs::rename(old, name, error);
  }
  check_kept(name, error);
  note(fmt::format("starting a new file '{}'; its previous contents are kept as '{}'", path, name));
  return name;
}

}  // namespace

void EarlierOutput::continue_from(std::optional<double> time) {
  restart_time_ = time;
  taken_over_.clear();
  // Scripts often reset the clock just before they save, and nothing comes before time zero.
  clock_was_set_back_ = time && *time <= 0;
}

void EarlierOutput::note_time(double time) {
  clock_was_set_back_ = clock_was_set_back_ || (restart_time_ && time < *restart_time_);
}

bool EarlierOutput::may_be_in(const std::string& path) const {
  return restart_time_ && !taken_over_.contains(from_first_folder(path));
}

void EarlierOutput::take_over(const std::string& path) {
  if (restart_time_) taken_over_.insert(from_first_folder(path));
}

void EarlierOutput::keep_frames(const std::vector<std::string>& paths) {
  // Two dumps may share the files of the box.
  std::vector<std::string> untouched;
  std::ranges::copy_if(paths, std::back_inserter(untouched),
                       [&](const std::string& path) { return may_be_in(path); });
  for (const std::string& path : paths) take_over(path);
  if (!writes_output()) return;
  const std::string folder = paths[0].substr(0, paths[0].rfind('/', paths[0].rfind('*')) + 1);
  std::vector<std::string> names;
  for (const std::string& path : untouched) {
    for (const std::string& file : files_matching(path)) {
      names.push_back(file.substr(folder.size()));
    }
  }
  if (names.empty()) return;
  const std::string usual_place = folder + kept_frames_folder;
  fs::path place = usual_place;
  const auto is_there = [&](const std::string& name) { return is_taken(place / name); };
  for (std::int64_t number = 2; std::ranges::any_of(names, is_there); ++number) {
    place = numbered_path(usual_place, number);
  }
  for (const std::string& name : names) {
    create_folders_for(place / name);
    std::error_code error;
    fs::rename(folder + name, place / name, error);
    check_kept(place / name, error);
  }
  note(fmt::format("starting a new series of frames '{}'; the previous frames are kept in '{}'",
                   paths[0], place.string()));
}

void EarlierOutput::save(State& state) const {
  if (!restart_time_) return;
  state.put("restart_time", *restart_time_);
  state.put_integer("clock_was_set_back", clock_was_set_back_ ? 1 : 0);
  std::ostringstream paths;
  for (const std::string& path : taken_over_) paths << std::quoted(path) << '\n';
  state.texts["taken_over"] = paths.str();
}

void EarlierOutput::load(const State& state) {
  if (!state.tables.contains("restart_time")) return;
  restart_time_ = state.get("restart_time");
  clock_was_set_back_ = state.integer("clock_was_set_back") != 0;
  std::istringstream paths(state.text("taken_over"));
  for (std::string path; paths >> std::quoted(path);) taken_over_.insert(path);
}

EarlierOutput& earlier_output() { return context().local<EarlierOutput>(); }

std::optional<std::string> set_aside(const std::string& path) {
  if (!writes_output() || !holds_output(path)) return std::nullopt;
  return keep_old_file(path, false);
}

std::string copy_aside(const std::string& path) { return keep_old_file(path, true); }

}  // namespace scree
