#pragma once

#include <istream>
#include <string>
#include <vector>

namespace scree {

struct SeriesEntry {
  /// Relative to the folder of the index.
  std::string name;
  double time;
};

/// The frames that a `.series` index lists, in its order. Throws if it is not such an index.
std::vector<SeriesEntry> read_series(std::istream& json);

}  // namespace scree
