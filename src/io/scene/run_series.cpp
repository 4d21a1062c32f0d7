#include "io/scene/run_series.hpp"

#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "base/context.hpp"
#include "base/earlier_output.hpp"
#include "base/files.hpp"
#include "base/state.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

std::string list_beside(fs::path series) { return series.replace_filename("open_in_paraview.txt"); }

fs::path absolute_path(const std::string& path) { return fs::absolute(path).lexically_normal(); }

}  // namespace

void RunSeries::note_frame(const std::string& series_path, double time) {
  if (last_time_ && time < *last_time_) {
    series_.clear();
    for (auto& [path, list] : earlier_lists_) list.clear();
  }
  last_time_ = time;
  const std::string path = fs::path(from_first_folder(series_path)).lexically_normal();
  const bool is_new = series_.insert(path).second;
  if (!writes_output()) return;
  if (!is_new && lists_are_current_ && holds_output(list_beside(series_path))) return;
  const FolderVisit visit;
  if (earlier_output().restart_time() && !earlier_output().clock_was_set_back()) {
    const Paths& earlier = earlier_list(list_beside(path));
    if (earlier.contains(path)) series_.insert(earlier.begin(), earlier.end());
  }
  write_lists();
}

const RunSeries::Paths& RunSeries::earlier_list(const std::string& list_path) {
  const auto [entry, is_new] = earlier_lists_.try_emplace(list_path);
  if (!is_new) return entry->second;
  std::ifstream file(list_path);
  for (std::string name; std::getline(file, name);) {
    entry->second.insert(fs::path(list_path).replace_filename(name).lexically_normal());
  }
  return entry->second;
}

void RunSeries::write_lists() {
  Paths lists;
  std::set<fs::path> present;
  for (const std::string& path : series_) {
    if (!holds_output(path)) continue;
    lists.insert(list_beside(path));
    present.insert(absolute_path(path));
  }
  for (const std::string& list : lists) {
    const fs::path folder = absolute_path(list).parent_path();
    std::string text;
    for (const fs::path& path : present) text += path.lexically_relative(folder).string() + '\n';
    // All jobs in the folder have it in common, so none claims it or counts it among its results.
    OutputFile file = OutputFile::scratch(list, false);
    file.write(text);
    file.close();
  }
  lists_are_current_ = true;
}

void RunSeries::save(State& state) const {
  if (!last_time_) return;
  state.put("series_time", *last_time_);
  std::ostringstream paths;
  for (const std::string& path : series_) paths << std::quoted(path) << '\n';
  state.texts["series"] = paths.str();
}

void RunSeries::load(const State& state) {
  *this = {};
  if (!state.tables.contains("series_time")) return;
  last_time_ = state.get("series_time");
  std::istringstream paths(state.text("series"));
  for (std::string path; paths >> std::quoted(path);) series_.insert(path);
}

RunSeries& run_series() { return context().local<RunSeries>(); }

}  // namespace scree
