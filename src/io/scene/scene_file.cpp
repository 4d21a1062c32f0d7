#include "io/scene/scene_file.hpp"

#include <array>
#include <filesystem>
#include <map>

#include "base/context.hpp"
#include "base/files.hpp"
#include "base/json.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "io/dump.hpp"
#include "io/scene/paraview_script.hpp"
#include "io/scene/run_series.hpp"
#include "io/scene/scene_description.hpp"
#include "io/vtk/series_index.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

constexpr std::array content_names{"particles",     "meshes", "contacts", "fields",
                                   "decomposition", "blocks", "breaks"};
constexpr std::string_view line_start = R"({"time": )";

/// The end of a scene file, as this process has left it.
struct FileEnd {
  std::uintmax_t size = 0;
  double time = -infinity;
  /// The last line, from the comma after its time.
  std::string description;
};

/// By absolute path. They outlast their writers, since each `write_dump` is a new one.
using FileEnds = std::map<std::string, FileEnd>;

/// The arrays that hold variables, as the items of a JSON list.
std::string variables_in(const DumpSettings* particles) {
  if (particles == nullptr) return "";
  std::vector<std::string> names;
  for (const Column& column : particles->columns) {
    if (!column.name.starts_with("v_")) continue;
    names.push_back(fmt::format(R"("{}")", escaped_for_json(column.name.substr(2))));
  }
  return join(names, ", ");
}

bool is_scene_text(std::string_view text) {
  return text.starts_with(line_start) || line_start.starts_with(text);
}

/// Removes the lines from this time on, and one that a kill has cut short. A file that is not a
/// scene file is left as it is, and has no end.
std::optional<FileEnd> cut_back(const std::string& path, double time) {
  FileEnd end;
  if (!holds_output(path)) return end;
  const std::string whole = read_file(path);
  if (!is_scene_text(whole)) return std::nullopt;
  for (std::string_view rest = whole; rest.starts_with(line_start);) {
    const std::size_t line_feed = rest.find('\n');
    const std::size_t comma = rest.find(',');
    if (line_feed == std::string_view::npos || comma > line_feed) break;
    const std::optional<double> listed =
        parse_real(rest.substr(line_start.size(), comma - line_start.size()));
    if (!listed || *listed >= time) break;
    end = {end.size + line_feed + 1, *listed,
           std::string(rest.substr(comma, line_feed + 1 - comma))};
    rest.remove_prefix(line_feed + 1);
  }
  std::error_code error;
  if (end.size < whole.size()) fs::resize_file(path, end.size, error);
  if (error) fail_to_write(path, error.value());
  return end;
}

/// The claim on the series covers its scene file.
void append(const std::string& path, double exact_time, const std::string& description) {
  const double time = listed_time(exact_time).value_or(exact_time);
  FileEnd& end = context().local<FileEnds>()[fs::absolute(path).lexically_normal()];
  std::error_code absent;
  if (fs::file_size(path, absent) != end.size || time <= end.time) {
    const std::optional<FileEnd> kept = cut_back(path, time);
    if (!kept) return;
    end = *kept;
  }
  if (description == end.description) return;
  const std::string line = fmt::format("{}{}{}", line_start, listed_time_text(time), description);
  OutputFile file = OutputFile::scratch(path, true);
  file.write(line);
  file.close();
  end = {end.size + line.size(), time, description};
}

}  // namespace

void add_to_scene_file(const SeriesDescription& series, const Engine& simulation) {
  if (is_dry_run()) return;
  const std::string scene = describe_scene(simulation, series.meshes);
  const double time = simulation.clock().time();
  run_series().note_frame(series.path, time);
  if (!writes_output()) return;
  provide_paraview_script(series.path);
  append(scene_path_for(series.path), time,
         fmt::format(", \"content\": \"{}\", \"variables\": [{}], {}}}\n",
                     content_names.at(static_cast<std::size_t>(series.content)),
                     variables_in(series.particles), scene));
}

void move_scene_file(const std::string& old_series_path, const std::string& new_series_path) {
  const std::string path = scene_path_for(old_series_path);
  if (!holds_output(path) || !is_scene_text(read_file(path))) return;
  std::error_code error;
  fs::rename(path, scene_path_for(new_series_path), error);
  if (error) note(fmt::format("warning: cannot keep '{}': {}", path, error.message()));
}

}  // namespace scree
