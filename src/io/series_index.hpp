#pragma once

#include <string>
#include <vector>

namespace scree {

struct State;

/// The file that gives ParaView the time of each frame: `.pvd` for XML frames, else `.series`.
class SeriesIndex {
 public:
  /// Takes the place of any frames at that time or later, and rewrites the index.
  void add(const std::string& index_path, const std::string& frame_path, double time);

  void save(State& state) const;
  void load(const State& state);

 private:
  std::vector<double> times_;
  /// From the index's folder.
  std::vector<std::string> frames_;
};

/// For the value of an attribute.
std::string escaped_for_xml(const std::string& text);

}  // namespace scree
