#include <algorithm>

#include "analysis/heat_flows.hpp"
#include "base/text.hpp"
#include "engine/engine.hpp"
#include "io/dump_formats.hpp"
#include "io/row_dump.hpp"
#include "parallel/global_order.hpp"

namespace scree {

namespace {

/// A row has the two ends of a contact, and then these.
std::vector<VtkArray> arrays() {
  return {{"id1", 1, true}, {"id2", 1, true},     {"wall", 1, true},
          {"force", 3},     {"normal_force"},     {"tangential_force"},
          {"overlap"},      {"sliding", 1, true}, {"mobilised"}};
}

void append_row(const ContactReport& c, std::vector<double>& values) {
  values.insert(values.end(),
                {c.from.x, c.from.y, c.from.z, c.to.x, c.to.y, c.to.z, static_cast<double>(c.first),
                 static_cast<double>(c.second), static_cast<double>(c.wall), c.force.x, c.force.y,
                 c.force.z, dot(c.force, c.normal), norm(across(c.force, c.normal)), c.overlap,
                 c.friction.slides() ? 1.0 : 0.0, c.friction.mobilised()});
}

VtkRows contact_rows(const Engine& simulation, const DumpSettings& settings) {
  std::vector<ContactReport> contacts =
      simulation.contacts(settings.pair_contacts, settings.wall_contacts);
  std::erase_if(contacts, [&](const ContactReport& c) {
    return (c.groups & settings.group) == 0 ||
           (settings.region && !settings.region->contains(0.5 * (c.from + c.to)));
  });
  const GlobalOrder order(sort_contacts(contacts));
  VtkRows rows{arrays(), {}, 2};
  for (const ContactReport& contact : contacts) append_row(contact, rows.values);
  rows.values = order.arrange(std::move(rows.values), rows.columns());
  return rows;
}

struct ForceChains {
  static constexpr SeriesContent content = SeriesContent::contacts;
  static constexpr const char* column_names =
      "x1 y1 z1 x2 y2 z2 id1 id2 wall fx fy fz normal_force tangential_force overlap sliding "
      "mobilised";

  static VtkRows rows(const Engine& simulation, const Dump& dump) {
    return contact_rows(simulation, dump.settings());
  }
};

/// Sorts a table across the ranks, as `DumpSettings::sort_column` says. Ties keep their order.
std::vector<double> sorted_by_column(const std::vector<double>& values, std::size_t columns, int by,
                                     std::int64_t first_row) {
  const double sign = by < 0 ? -1 : 1;
  std::vector<GlobalOrder::Key> keys;
  for (std::size_t k = std::abs(by) - 1; k < values.size(); k += columns) {
    keys.push_back({ordinal(sign * values[k]), first_row + std::ssize(keys)});
  }
  std::ranges::sort(keys);
  std::vector<double> sorted;
  sorted.reserve(values.size());
  for (const GlobalOrder::Key& key : keys) {
    const double* row = values.data() + (key[1] - first_row) * columns;
    sorted.insert(sorted.end(), row, row + columns);
  }
  return GlobalOrder(keys).arrange(std::move(sorted), columns);
}

const Region* region_of(const DumpSettings& settings) {
  return settings.region ? &*settings.region : nullptr;
}

void require_heat_for(const DumpSettings& settings, const Engine& simulation) {
  for (const auto& [query, column] : settings.contact_columns) {
    if (!query || std::ranges::count(query->quantities, "heatFlux") == 0) continue;
    on_behalf_of(settings.id, [&] { HeatFlows::conduction_in(simulation); });
  }
}

/// The columns that a script has chosen from its computes.
class ContactTextDump final : public Dump {
 public:
  using Dump::Dump;

  void prepare(const Engine& simulation) override {
    Dump::prepare(simulation);
    require_heat_for(settings(), simulation);
  }

 private:
  void write_frame(const Engine& simulation, const ByteSink& sink) override {
    const auto& sources = settings().contact_columns;
    std::vector<double> values;
    std::optional<ContactQuery> loaded;
    ContactTable table;
    for (std::size_t k = 0; k < sources.size(); ++k) {
      const auto& [query, column] = sources[k];
      if (!query) continue;
      if (std::exchange(loaded, query) != query) {
        table = tabulate_contacts(simulation, *query, region_of(settings()));
      }
      values.resize(table.keys.size() * sources.size());
      for (std::size_t row = 0; row < table.keys.size(); ++row) {
        values[row * sources.size() + k] = table.at(row, column);
      }
    }
    const GlobalOrder order(table.keys);
    values = order.arrange(std::move(values), sources.size());
    for (std::size_t k = 0; k < values.size(); ++k) {
      const std::size_t row = order.rows().before + k / sources.size();
      if (!sources[k % sources.size()].first) values[k] = static_cast<double>(row + 1);
    }
    sink(text_header(simulation, settings().label.empty() ? "ENTRIES" : settings().label,
                     order.rows().total, join(names_in(settings().columns))));
    if (const int by = settings().sort_column; by != 0) {
      values = sorted_by_column(values, sources.size(), by, order.rows().before);
    }
    write_rows(values, sink);
  }
};

/// All that one compute has.
class ContactVtkDump final : public VtkDump {
 public:
  using VtkDump::VtkDump;

  void prepare(const Engine& simulation) override {
    VtkDump::prepare(simulation);
    require_heat_for(settings(), simulation);
  }

 private:
  [[nodiscard]] SeriesContent content() const override { return SeriesContent::contacts; }

  VtkRows rows(const Engine& simulation) override {
    ContactQuery query = settings().contact_columns.at(0).first.value_or(ContactQuery{});
    std::erase(query.quantities, "history");
    query.quantities.emplace_back("pos");
    VtkRows rows{contact_arrays(query), {}, 2};

    ContactTable table = tabulate_contacts(simulation, query, region_of(settings()));
    rows.values = GlobalOrder(table.keys).arrange(std::move(table.values), rows.columns());
    return rows;
  }
};

}  // namespace

std::unique_ptr<Dump> make_contact_dump(DumpSettings settings) {
  return make_row_dump<ForceChains>(std::move(settings));
}

std::unique_ptr<Dump> make_contact_text_dump(DumpSettings settings) {
  return std::make_unique<ContactTextDump>(std::move(settings));
}

std::unique_ptr<Dump> make_contact_vtk_dump(DumpSettings settings) {
  return make_vtk_dump<ContactVtkDump>(std::move(settings));
}

}  // namespace scree
