#include "io/row_dump.hpp"

#include "parallel/ranks.hpp"

namespace scree {

void write_as_text(const Engine& simulation, const VtkRows& rows, std::string_view names,
                   const ByteSink& sink) {
  sink(text_header(simulation, "ENTRIES", ranks::sum(rows.count()), names));
  const std::size_t columns = rows.columns();
  std::string text;
  for (std::size_t k = 0; k < rows.values.size(); ++k) {
    text += fmt::format("{:.15g}{}", rows.values[k], (k + 1) % columns == 0 ? '\n' : ' ');
  }
  ranks::funnel(text, sink);
}

}  // namespace scree
