#pragma once

#include <optional>
#include <string>
#include <vector>

namespace scree {

/// One writer's hold on the file that gives ParaView the time of each frame: `.pvd` for multi-block
/// frames, or else `.series`. The file is all the state, so a later job goes on with it.
///
/// Neither format can grow in place while it is being read, so each version is written whole and
/// renamed. To keep the cost linear in the frames, a long index is not rewritten for every one of
/// many frames a second.
class SeriesIndex {
 public:
  SeriesIndex() = default;
  SeriesIndex(const SeriesIndex&) = delete;
  SeriesIndex& operator=(const SeriesIndex&) = delete;
  /// Acts as the end of a run.
  ~SeriesIndex();

  /// Lists a frame in place of any at that time or later. Earlier writers' frames that no longer
  /// exist are left out.
  void add(const std::string& index_path, const std::string& frame_path, double time);
  /// Brings the file up to date, unless that has just been done for many very short runs.
  void end_run();

 private:
  /// Absolute. Empty before the first frame.
  std::string path_;
};

/// Brings all indexes up to date, before something that may rely on them: a restart file, a shell
/// command, or the end of a script. The end of the program does it too.
void complete_indexes();

/// The paths of the frames that a `.pvd` or `.series` index lists, in its order.
std::vector<std::string> frames_listed_in(const std::string& index_path);

/// As indexes and scene files write a time.
std::string listed_time_text(double time);
/// Rounded likewise, so that it compares equal to a time that was read from such a file.
std::optional<double> listed_time(double time);

/// The index of the frames whose names have a step in place of this one's `*`.
std::string series_path_for(std::string pattern);

}  // namespace scree
