#include "core/text.hpp"
#include "io/dump.hpp"
#include "io/vtk_frame.hpp"
#include "parallel/global_order.hpp"
#include "simulation/simulation.hpp"

namespace scree {

namespace {

/// A row has the two ends of a contact, and then these.
std::vector<VtkArray> arrays() {
  return {{"id1", 1, true}, {"id2", 1, true},     {"wall", 1, true},
          {"force", 3},     {"normal_force"},     {"tangential_force"},
          {"overlap"},      {"sliding", 1, true}, {"mobilised"}};
}

constexpr const char* column_names =
    "x1 y1 z1 x2 y2 z2 id1 id2 wall fx fy fz normal_force tangential_force overlap sliding "
    "mobilised";

void append_row(const ContactReport& c, std::vector<double>& values) {
  values.insert(values.end(),
                {c.from.x, c.from.y, c.from.z, c.to.x, c.to.y, c.to.z, static_cast<double>(c.first),
                 static_cast<double>(c.second), static_cast<double>(c.wall), c.force.x, c.force.y,
                 c.force.z, dot(c.force, c.normal), norm(across(c.force, c.normal)), c.overlap,
                 c.friction.slides() ? 1.0 : 0.0, c.friction.mobilised()});
}

class ContactDump final : public Dump {
 public:
  using Dump::Dump;

 private:
  void write_frame(const Simulation& simulation, const ByteSink& sink) override {
    std::vector<ContactReport> contacts =
        simulation.contacts(settings().pair_contacts, settings().wall_contacts);
    std::erase_if(contacts, [&](const ContactReport& c) {
      return (c.groups & settings().group) == 0 ||
             (settings().region && !settings().region->contains(0.5 * (c.from + c.to)));
    });
    const GlobalOrder order(sort_contacts(contacts));
    std::vector<double> values;
    for (const ContactReport& contact : contacts) append_row(contact, values);
    const std::size_t columns = split_words(column_names).size();
    values = order.arrange(std::move(values), columns);
    if (is_vtk_path(settings().path)) {
      write_vtk_frame({arrays(), std::move(values), 2},
                      {vtk_kind(settings().path), settings().binary}, sink);
      return;
    }
    sink(text_header(simulation, "ENTRIES", order.rows().total, column_names));
    std::string text;
    for (std::size_t k = 0; k < values.size(); ++k) {
      text += fmt::format("{:.15g}{}", values[k], (k + 1) % columns == 0 ? '\n' : ' ');
    }
    ranks::funnel(text, sink);
  }
};

/// The columns that a script has chosen from its computes.
class ContactTextDump final : public Dump {
 public:
  using Dump::Dump;

 private:
  void write_frame(const Simulation& simulation, const ByteSink& sink) override {
    const auto& sources = settings().contact_columns;
    std::vector<double> values;
    std::optional<ContactQuery> loaded;
    ContactTable table;
    for (std::size_t k = 0; k < sources.size(); ++k) {
      const auto& [query, column] = sources[k];
      if (!query) continue;
      if (std::exchange(loaded, query) != query) table = tabulate_contacts(simulation, *query);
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
    write_rows(values, sink);
  }
};

/// All that one compute has.
class ContactVtkDump final : public Dump {
 public:
  using Dump::Dump;

 private:
  void write_frame(const Simulation& simulation, const ByteSink& sink) override {
    ContactQuery query = settings().contact_columns.at(0).first.value_or(ContactQuery{});
    std::erase(query.quantities, "history");
    query.quantities.emplace_back("pos");
    VtkRows rows{contact_arrays(query), {}, 2};
    std::size_t columns = 6;
    for (const VtkArray& array : rows.arrays) columns += array.components;
    ContactTable table = tabulate_contacts(simulation, query);
    rows.values = GlobalOrder(table.keys).arrange(std::move(table.values), columns);
    write_vtk_frame(std::move(rows), {vtk_kind(settings().path), settings().binary}, sink);
  }
};

}  // namespace

std::unique_ptr<Dump> make_contact_dump(DumpSettings settings) {
  return std::make_unique<ContactDump>(std::move(settings));
}

std::unique_ptr<Dump> make_contact_text_dump(DumpSettings settings) {
  return std::make_unique<ContactTextDump>(std::move(settings));
}

std::unique_ptr<Dump> make_contact_vtk_dump(DumpSettings settings) {
  vtk_kind(settings.path);
  return std::make_unique<ContactVtkDump>(std::move(settings));
}

}  // namespace scree
