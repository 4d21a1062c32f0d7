#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace scree {

/// What a compute or a fix gives, apart from values for each particle.
struct OutputValues {
  /// Empty for one number, the length of a list, or the rows and the columns of a table.
  std::vector<std::size_t> shape;
  /// Row by row.
  std::vector<double> values;
  /// Of a list's values, if they have any.
  std::vector<std::string> names;
};

/// A triangle of a mesh, as it is now.
struct TriangleInfo {
  std::array<std::array<double, 3>, 3> corners{};
  /// That of its centre.
  std::array<double, 3> velocity{};
  /// What the particles exert on it.
  std::array<double, 3> force{};
  /// Zero on a mesh without a wear model.
  double wear = 0;
};

/// A column of the thermo output. It has NaN in the lines that lacked it.
struct ThermoColumn {
  std::string name;
  std::vector<double> values;
};

}  // namespace scree
