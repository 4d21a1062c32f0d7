#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace scree {

struct State;

inline constexpr const char* kept_frames_folder = "before_restart";

/// Decides which files may hold the output of the run that wrote a restart file. Output that is
/// stated again must not lose it.
class EarlierOutput {
 public:
  /// Call when a restart file has been read, or with nothing when its simulation is gone.
  void continue_from(std::optional<double> time);
  [[nodiscard]] std::optional<double> restart_time() const { return restart_time_; }
  /// Call with the present time, before any output.
  void note_time(double time);
  /// If so, new output cannot follow the old.
  [[nodiscard]] bool clock_was_set_back() const { return clock_was_set_back_; }

  [[nodiscard]] bool may_be_in(const std::string& path) const;
  /// From now on, the file holds this simulation's output.
  void take_over(const std::string& path);

  /// Whether new frames of this path, which has a `*` for the step, may get the names of old ones.
  [[nodiscard]] bool frames_may_clash(const std::string& path) const {
    return clock_was_set_back_ && may_be_in(path);
  }
  /// Takes over the first path, and moves the files of all into `kept_frames_folder` beside
  /// its frames. They keep their names and their places within it, so an index stays valid.
  void keep_frames(const std::vector<std::string>& paths);

  void save(State& state) const;
  void load(const State& state);

 private:
  std::optional<double> restart_time_;
  bool clock_was_set_back_ = false;
  /// As seen from the first working folder.
  std::set<std::string> taken_over_;
};

EarlierOutput& earlier_output();

/// Gives a file that holds output a free name (`name_before_restart.txt`,
/// `name_before_restart_2.txt`, ...), tells the user, and returns the name. Only the process that
/// writes the output does anything.
std::optional<std::string> set_aside(const std::string& path);
/// The same with a copy, for a file that is open.
std::string copy_aside(const std::string& path);

}  // namespace scree
