#include "io/status_file.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace scree {

void StatusFile::prepare(const Simulation& /*simulation*/) {
  settings_.every.refresh();
  for (Column& column : settings_.columns) column.value.compile();
}

void StatusFile::begin_run(const Simulation& simulation) {
  std::vector<std::string> names = names_in(settings_.columns);
  // A name may be a formula, but it must stay one word.
  for (std::string& name : names) {
    std::erase_if(name, [](char c) { return blanks.find(c) != std::string_view::npos; });
  }
  file_.write(settings_.header_prefix + join(names) + '\n');
  observe(simulation);
}

void StatusFile::observe(const Simulation& /*simulation*/) {
  std::vector<std::string> values;
  values.reserve(settings_.columns.size());
  for (Column& column : settings_.columns) {
    values.push_back(fmt::format("{:.15g}", column.value->value()));
  }
  file_.write(join(values) + '\n');
  file_.flush();
}

}  // namespace scree
