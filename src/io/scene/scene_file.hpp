#pragma once

#include <cstdint>
#include <string>

namespace scree {

class Engine;
struct DumpSettings;

enum class SeriesContent : std::uint8_t {
  particles,
  meshes,
  contacts,
  fields,
  decomposition,
  blocks,
  breaks
};

struct SeriesDescription {
  /// The file that a viewer opens: the index, or the VTKHDF file.
  std::string path;
  SeriesContent content;
  /// Each is null unless the series holds such data.
  const DumpSettings* particles;
  const DumpSettings* meshes;
};

/// Writes what a picture needs and the frames of a series do not hold: the units, the box, the
/// primitive walls, the IDs of the meshes, and which arrays are variables. The scene file has a
/// line of JSON for each frame at which any of that has changed. Like an index, it is all the
/// state, so a later job continues it.
///
/// The present frame takes the place of any at its time or later. This also provides the script for
/// ParaView and its list of series. All ranks call it.
void add_to_scene_file(const SeriesDescription& series, const Engine& simulation);

/// Call when a series has been renamed.
void move_scene_file(const std::string& old_series_path, const std::string& new_series_path);

inline std::string scene_path_for(const std::string& series_path) { return series_path + ".scene"; }

}  // namespace scree
