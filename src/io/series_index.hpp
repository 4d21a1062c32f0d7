#pragma once

#include <string>
#include <vector>

// Programs may expect `escaped_for_xml` from this header.
#include "core/text.hpp"

namespace scree {

struct State;

/// The file that gives ParaView the time of each frame: `.pvd` for XML frames, or `.series`.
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

/// The index of the frames whose names have a step in place of this one's `*`.
std::string series_path_for(std::string pattern);
/// Adds a frame to a `.series` file, in place of any at that time or later. The file itself is all
/// the state, so a later job goes on with it. With `prunes`, frames that are gone are left out.
void add_to_series(const std::string& index_path, const std::string& frame_path, double time,
                   bool prunes);

}  // namespace scree
