#include "scree/detail/outputs.hpp"

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "dialects/session.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

OutputValues list_of(std::vector<Formula> formulas) {
  OutputValues list{.shape = {formulas.size()}};
  for (Formula& formula : formulas) list.values.push_back(formula.value());
  return list;
}

OutputValues table_of(std::vector<std::vector<Formula>> columns) {
  OutputValues table{.shape = {columns[0].size(), columns.size()}};
  for (std::size_t row = 0; row < columns[0].size(); ++row) {
    for (std::vector<Formula>& column : columns) table.values.push_back(column[row].value());
  }
  return table;
}

OutputValues table_of(const Compute::Rows& rows) {
  OutputValues table{.values = *rows.values()};
  table.shape = {table.values.size() / rows.columns};
  if (rows.columns > 1) table.shape.push_back(rows.columns);
  return table;
}

/// With no `columns`, it has all those of the query.
OutputValues table_of(const Engine& simulation, const ContactQuery& query,
                      std::vector<std::size_t> columns) {
  ContactTable all = tabulate_contacts(simulation, query);
  all = {ranks::pool(all.keys), ranks::pool(all.values)};
  if (columns.empty() && !all.keys.empty()) {
    columns.resize(all.values.size() / all.keys.size());
    std::iota(columns.begin(), columns.end(), 0);
  }
  std::vector<std::size_t> rows(all.keys.size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return all.keys[row]; });
  OutputValues table{.shape = {rows.size(), columns.size()}};
  for (const std::size_t row : rows) {
    for (const std::size_t column : columns) table.values.push_back(all.at(row, column));
  }
  return table;
}

OutputValues column_of(const Session& session, const Reference& reference) {
  const auto column = session.names.contact_column(reference);
  if (!column) return list_of(session.names.elements(reference));
  OutputValues list = table_of(session.simulation, column->first, {column->second});
  list.shape.pop_back();
  return list;
}

}  // namespace

OutputValues gather_outputs(const Session& session, const std::string& name) {
  Reference reference = reference_in(name);
  if (reference.name.starts_with("id_") && reference.property.empty()) {
    reference.name = session.names.as_fix_or_compute(reference.name);
  }
  if (!reference.name.starts_with("c_") && !reference.name.starts_with("f_")) {
    throw Error("expected c_ID, f_ID or id_ID, not '{}'", printable(name));
  }
  if (!reference.indices.empty()) return column_of(session, reference);
  Compute found = session.names.single_numbers(reference.name);
  if (found.contacts) return table_of(session.simulation, *found.contacts, found.contact_columns);
  if (found.rows) return table_of(*found.rows);
  if (!found.array.empty()) return table_of(found.array);
  const bool is_list = !found.whole || found.components.size() > 1;
  std::vector<Formula> formulas = is_list ? found.components : std::vector{*found.whole};
  if (std::ranges::any_of(formulas, &Formula::per_particle)) {
    throw Error("{} has values for each particle, so read it as a field of the particles", name);
  }
  OutputValues list = list_of(std::move(formulas));
  list.names = found.names;
  if (!is_list) list.shape.clear();
  return list;
}

}  // namespace scree
