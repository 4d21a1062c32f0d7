#pragma once

#include <cstdint>
#include <memory>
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
  blocks
};

/// Writes what a picture needs and the frames of a series do not hold: the units, the box, the
/// primitive walls, the IDs of the meshes, and the other series of the run. The file has a line of
/// JSON for each frame at which any of that has changed. Like an index, it is all the state, so a
/// later job continues it.
///
/// A series is named by the file that a viewer opens: its index, or its VTKHDF file.
class SceneFile {
 public:
  /// While this object lives, the scene files of other series list this series.
  void announce(const std::string& series_path);
  /// Describes the present frame, in place of any at its time or later, and provides the script
  /// for ParaView. `mesh_dump` is null unless the series holds meshes. All ranks call this.
  void add(const std::string& series_path, const Engine& simulation, SeriesContent content,
           const DumpSettings* mesh_dump);

 private:
  /// Absolute.
  std::shared_ptr<std::string> announced_;
};

inline std::string scene_path_for(const std::string& series_path) { return series_path + ".scene"; }

}  // namespace scree
