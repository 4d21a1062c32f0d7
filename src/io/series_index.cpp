#include "io/series_index.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/files.hpp"
#include "core/state.hpp"
#include "core/text.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

std::string seen_from(const std::string& index_path, const std::string& frame_path) {
  return fs::absolute(frame_path)
      .lexically_normal()
      .lexically_relative(fs::absolute(index_path).lexically_normal().parent_path());
}

std::string escaped_for_json(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    const bool is_plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
    escaped += is_plain ? std::string(1, c) : fmt::format("\\u{:04x}", c);
  }
  return escaped;
}

// A frame's line is these three, with its name and its time between them.
constexpr std::string_view before_name = R"({"name": ")";
constexpr std::string_view before_time = R"(", "time": )";
constexpr char after_time = '}';

/// The lines of the frames before that time, each with a comma.
std::string earlier_frames(const std::string& index_path, double time, bool prunes) {
  std::string lines;
  std::ifstream index(index_path);
  for (std::string line; std::getline(index, line);) {
    const std::size_t middle = line.find(before_time, before_name.size());
    const std::size_t end = line.find(after_time, middle);
    if (!line.starts_with(before_name) || end == std::string::npos) continue;
    const std::string name = line.substr(before_name.size(), middle - before_name.size());
    const std::size_t number = middle + before_time.size();
    const std::optional<double> own_time = parse_real(line.substr(number, end - number));
    std::error_code ignored;
    const bool is_gone = prunes && name.find('\\') == std::string::npos &&
                         !fs::exists(fs::path(index_path).parent_path() / name, ignored);
    if (own_time && *own_time < time && !is_gone) lines += line.substr(0, end + 1) + ",\n";
  }
  return lines;
}

}  // namespace

std::string series_path_for(std::string pattern) {
  const std::size_t star = pattern.rfind('*');
  const std::size_t stem_end = star == 0 ? 0 : pattern.find_last_not_of("_-.", star - 1) + 1;
  const bool has_stem = stem_end > 0 && pattern[stem_end - 1] != '/';
  const std::size_t cut = has_stem ? stem_end : star;
  return pattern.replace(cut, star + 1 - cut, has_stem ? "" : "frames") + ".series";
}

void add_to_series(const std::string& index_path, const std::string& frame_path, double time,
                   bool prunes) {
  if (!writes_output()) return;
  const std::string digits = fmt::format("{:.15g}", time);
  write_whole_file(
      index_path,
      fmt::format("{{\"file-series-version\": \"1.0\", \"files\": [\n{}{}{}{}{}{}\n]}}\n",
                  earlier_frames(index_path, parse_real(digits).value_or(time), prunes),
                  before_name, escaped_for_json(seen_from(index_path, frame_path)), before_time,
                  digits, after_time));
}

void SeriesIndex::add(const std::string& index_path, const std::string& frame_path, double time) {
  if (!index_path.ends_with(".pvd")) {
    add_to_series(index_path, frame_path, time, false);
    return;
  }
  while (!times_.empty() && times_.back() >= time) times_.pop_back();
  frames_.resize(times_.size());
  times_.push_back(time);
  frames_.push_back(seen_from(index_path, frame_path));

  std::string text =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n";
  for (std::size_t k = 0; k < times_.size(); ++k) {
    text += fmt::format("<DataSet timestep=\"{:.15g}\" file=\"{}\"/>\n", times_[k],
                        escaped_for_xml(frames_[k]));
  }
  write_whole_file(index_path, text + "</Collection>\n</VTKFile>\n");
}

void SeriesIndex::save(State& state) const {
  state.put_rows("times", times_);
  state.texts["frames"] = join(frames_, "\n");
}

void SeriesIndex::load(const State& state) {
  times_ = state.rows<double>("times");
  frames_.clear();
  std::istringstream lines(state.text("frames"));
  for (std::string line; std::getline(lines, line);) frames_.push_back(line);
  frames_.resize(times_.size());
}

}  // namespace scree
