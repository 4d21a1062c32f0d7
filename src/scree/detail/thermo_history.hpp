#pragma once

#include <vector>

#include "base/clock.hpp"
#include "io/column.hpp"
#include "scree/results.hpp"

namespace scree {

/// All lines of thermo output in one table, whose columns are those that any line has had.
class ThermoHistory {
 public:
  void add_line(const Clock& clock, const std::vector<Column>& columns,
                const std::vector<double>& values);
  [[nodiscard]] const std::vector<ThermoColumn>& columns() const { return columns_; }

 private:
  std::vector<ThermoColumn> columns_{{"Step"}, {"Time"}};
};

}  // namespace scree
