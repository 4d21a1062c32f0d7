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
    std::ranges::stable_sort(
        contacts, {}, [](const ContactReport& c) { return std::tie(c.first, c.wall, c.second); });
    std::vector<GlobalOrder::Key> keys;
    std::vector<double> values;
    for (const ContactReport& contact : contacts) {
      keys.push_back({contact.first, std::ssize(keys)});
      append_row(contact, values);
    }
    const GlobalOrder order(keys);
    const std::size_t columns = split_words(column_names).size();
    values = order.arrange(std::move(values), columns);
    if (is_vtk_path(settings().path)) {
      write_vtk_frame({arrays(), std::move(values), 2},
                      {vtk_kind(settings().path), settings().binary}, sink);
      return;
    }
    sink(text_header(simulation, "ENTRIES", order.rows().total, column_names));
    std::string text;
    for (std::size_t k = 0; k < values.size(); ++k)
      text += fmt::format("{:.15g}{}", values[k], (k + 1) % columns == 0 ? '\n' : ' ');
    ranks::funnel(text, sink);
  }
};

}  // namespace

std::unique_ptr<Dump> make_contact_dump(DumpSettings settings) {
  return std::make_unique<ContactDump>(std::move(settings));
}

}  // namespace scree
