#include "scree/detail/thermo_history.hpp"

#include <algorithm>
#include <limits>

namespace scree {

void ThermoHistory::add_line(const Clock& clock, const std::vector<Column>& columns,
                             const std::vector<double>& values) {
  constexpr double absent = std::numeric_limits<double>::quiet_NaN();
  for (ThermoColumn& column : columns_) column.values.push_back(absent);
  columns_[0].values.back() = static_cast<double>(clock.step);
  columns_[1].values.back() = clock.time();
  for (std::size_t k = 0; k < columns.size(); ++k) {
    auto kept = std::ranges::find(columns_, columns[k].name, &ThermoColumn::name);
    if (kept == columns_.end()) {
      kept =
          columns_.insert(kept, {columns[k].name, std::vector(columns_[0].values.size(), absent)});
    }
    kept->values.back() = values[k];
  }
}

}  // namespace scree
