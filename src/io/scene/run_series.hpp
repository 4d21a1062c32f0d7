#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

namespace scree {

struct State;

/// The series that the present simulation has written, whether or not their dumps still exist. Each
/// of their folders gets a list of them all, `open_in_paraview.txt`, by which the script for
/// ParaView tells them from what other jobs have left there.
///
/// The scene files cannot hold this: a job that starts from a restart file does not know the dumps
/// that have ended, and must write the same scene files all the same.
class RunSeries {
 public:
  /// If the clock has been set back, the earlier series are dropped. If a job that has read a
  /// restart file continues a series, it adopts the others in that series' list.
  void note_frame(const std::string& series_path, double time);

  void save(State& state) const;
  void load(const State& state);

 private:
  /// As seen from the first working folder.
  using Paths = std::set<std::string>;

  const Paths& earlier_list(const std::string& list_path);
  void write_lists();

  Paths series_;
  std::optional<double> last_time_;
  /// By their paths, the lists as they were before this simulation first wrote them.
  std::map<std::string, Paths> earlier_lists_;
  bool lists_are_current_ = false;
};

RunSeries& run_series();

}  // namespace scree
