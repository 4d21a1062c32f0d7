#include "io/status_file.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace scree {

void StatusFile::prepare(const Simulation& /*simulation*/) {
  settings_.every.refresh();
  for (Column& column : settings_.columns) column.value.compile();
}

void StatusFile::begin_run(const Simulation& simulation) {
  file_.write(settings_.header_prefix + join(names_in(settings_.columns)) + '\n');
  observe(simulation);
}

void StatusFile::observe(const Simulation& /*simulation*/) {
  std::vector<std::string> values;
  values.reserve(settings_.columns.size());
  for (Column& column : settings_.columns)
    values.push_back(fmt::format("{:.15g}", column.value->value()));
  file_.write(join(values) + '\n');
  file_.flush();
}

}  // namespace scree
