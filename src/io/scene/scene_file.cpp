#include "io/scene/scene_file.hpp"

#include <array>
#include <filesystem>
#include <map>
#include <set>

#include "base/context.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "io/scene/paraview_script.hpp"
#include "io/scene/scene_description.hpp"
#include "io/vtk/series_index.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

constexpr std::array content_names{"particles", "meshes",        "contacts",
                                   "fields",    "decomposition", "blocks"};
constexpr std::string_view line_start = R"({"time": )";

/// The end of a scene file, as this process has left it.
struct FileEnd {
  std::uintmax_t size = 0;
  double time = -infinity;
  /// The last line, from the comma after its time.
  std::string description;
};

struct Scenes {
  std::vector<std::weak_ptr<std::string>> announced;
  /// By absolute path. They outlast their writers, since each `write_dump` is a new one.
  std::map<std::string, FileEnd> ends;
};

std::string absolute_path(const std::string& path) { return fs::absolute(path).lexically_normal(); }

/// As the items of a JSON list, relative to the folder of this one.
std::string series_other_than(const fs::path& own) {
  std::set<std::string> names;
  for (const std::weak_ptr<std::string>& series : context().local<Scenes>().announced) {
    const std::shared_ptr<std::string> path = series.lock();
    if (!path || *path == own) continue;
    const std::string name = fs::path(*path).lexically_relative(own.parent_path());
    names.insert('"' + escaped_for_json(name) + '"');
  }
  return join({names.begin(), names.end()}, ", ");
}

/// Removes the lines from this time on, and one that a kill has cut short. A file that is not a
/// scene file is left as it is, and has no end.
std::optional<FileEnd> cut_back(const std::string& path, double time) {
  FileEnd end;
  if (!holds_output(path)) return end;
  const std::string whole = read_file(path);
  if (!whole.starts_with(line_start) && !line_start.starts_with(whole)) return std::nullopt;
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
  // Rounded as in the file, so that it compares equal to a time that was read from there.
  const std::string time_text = fmt::format("{:.15g}", exact_time);
  const double time = parse_real(time_text).value_or(exact_time);
  FileEnd& end = context().local<Scenes>().ends[absolute_path(path)];
  std::error_code absent;
  if (fs::file_size(path, absent) != end.size || time <= end.time) {
    const std::optional<FileEnd> kept = cut_back(path, time);
    if (!kept) return;
    end = *kept;
  }
  if (description == end.description) return;
  const std::string line = fmt::format("{}{}{}", line_start, time_text, description);
  OutputFile file = OutputFile::scratch(path, true);
  file.write(line);
  file.close();
  end = {end.size + line.size(), time, description};
}

}  // namespace

void SceneFile::announce(const std::string& series_path) {
  if (!announced_) {
    auto& announced = context().local<Scenes>().announced;
    std::erase_if(announced, [](const auto& series) { return series.expired(); });
    announced_ = std::make_shared<std::string>();
    announced.push_back(announced_);
  }
  *announced_ = absolute_path(series_path);
}

void SceneFile::add(const std::string& series_path, const Engine& simulation, SeriesContent content,
                    const DumpSettings* mesh_dump) {
  if (is_dry_run()) return;
  const std::string scene = describe_scene(simulation, mesh_dump);
  if (!writes_output()) return;
  announce(series_path);
  provide_paraview_script(series_path);
  append(scene_path_for(series_path), simulation.clock().time(),
         fmt::format(", \"content\": \"{}\", \"other_series\": [{}], {}}}\n",
                     content_names.at(static_cast<std::size_t>(content)),
                     series_other_than(*announced_), scene));
}

}  // namespace scree
