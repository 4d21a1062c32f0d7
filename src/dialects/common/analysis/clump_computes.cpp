#include <algorithm>

#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "dialects/common/particles/clump_fixes.hpp"
#include "dialects/liggghts/commands.hpp"
#include "io/clump_table.hpp"
#include "io/dump_formats.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

/// Of the clump at this place in the order of IDs, from 1. NaN if there are fewer.
std::vector<double> row_of_clump(const Engine& simulation, const std::string& quantity,
                                 std::int64_t number) {
  const std::size_t width = width_of_clump_quantity(quantity);
  ContactTable table = tabulate_clumps(simulation, quantity);
  const GlobalOrder order(table.keys);
  const std::vector<double> values = order.arrange(std::move(table.values), width);
  const std::int64_t place = number - 1 - order.rows().before;
  std::vector<double> row;
  if (place >= 0 && std::cmp_less(place, values.size() / width)) {
    const std::span own = std::span(values).subspan(place * width, width);
    row.assign(own.begin(), own.end());
  }
  row = ranks::pool(row);
  row.resize(width, std::numeric_limits<double>::quiet_NaN());
  return row;
}

/// The manual of LIGGGHTS has short names for two of them.
Value in_full(Value property) {
  if (property.text == "id") property.text = "id_multisphere";
  if (property.text == "type") property.text = "atomtype";
  return property;
}

/// With no group, its rows differ from those of all contacts.
ContactQuery clump_query(const Value& property) {
  check_choice(property, clump_quantities());
  return {.pairs = false, .group = 0, .quantities = {property.text}, .clumps = true};
}

/// With a number, of that clump alone.
Compute clump_property(const Engine& simulation, const Value& property, const Clause* number) {
  const ContactQuery query = clump_query(property);
  const std::size_t width = width_of_clump_quantity(property.text);
  Compute compute;
  if (number == nullptr) {
    compute.contacts = query;
    for (std::size_t k = 0; k < width; ++k) compute.contact_columns.push_back(k);
    return compute;
  }
  const auto row = remembered(
      simulation, [&simulation, quantity = property.text, place = (*number)["number"].integer()] {
        return row_of_clump(simulation, quantity, place);
      });
  for (std::size_t k = 0; k < width; ++k) {
    compute.components.push_back(Formula::input([row, k] { return (*row())[k]; }));
  }
  if (width == 1) compute.whole = compute.components[0];
  if (width == 3) compute.names = {"x", "y", "z"};
  return compute;
}

void define_clump_output(Session& session, const Arguments& a) {
  session.require_box(a);
  const ObjectId id = ObjectId::dump(aspherix::id_of(a));
  DumpSettings settings{.id = id.label(),
                        .output_files = &session.log.output_files(),
                        .path = a["file"].text,
                        .cadence = aspherix::output_cadence(session, a, "write_every_time"),
                        .filters = RowFilters::region};
  if (a.has("region")) settings.region = session.region(a["region"]);
  for (const Value& property : a.clause("properties").values) {
    const ContactQuery query = clump_query(property);
    const std::size_t width = width_of_clump_quantity(property.text);
    for (std::size_t k = 0; k < width; ++k) {
      settings.columns.push_back(
          {width == 1 ? property.text : fmt::format("{}[{}]", property.text, k + 1)});
      settings.contact_columns.emplace_back(query, k);
    }
  }
  if (settings.columns.empty()) a.clause("properties").place.fail("this needs a property");
  std::erase_if(session.dumps, [&](const auto& dump) { return dump->settings().id == id.label(); });
  session.dumps.push_back(
      at(a["file"].place, [&] { return make_contact_text_dump(std::move(settings)); }));
  session.note_definition(id, a);
}

Keyword clump_property_keyword() {
  return {"property <property:word>", "Required. One of " + join(clump_quantities(), ", ") +
                                          "; see [clumps](guides/tracking.md#clumps)."};
}

}  // namespace

void add_clump_computes(Session& session) {
  const Engine& simulation = session.simulation;
  add_compute(session, "<style:rigid|multisphere>",
              "A row for each clump, whatever the group, for `dump local` and `compute reduce`.",
              [&simulation](const Arguments& a, Groups) {
                return clump_property(simulation, in_full(a["property"]), nullptr);
              },
              {clump_property_keyword()});
  add_compute(session, "multisphere/single", "The same for one clump, as numbers for formulas.",
              [&simulation](const Arguments& a, Groups) {
                return clump_property(simulation, in_full(a["property"]), &a.clause("id"));
              },
              {clump_property_keyword(),
               {"id <number:natural>", "Required. Its place in the order of IDs, from 1."}});
}

void add_clump_calculations(Session& session) {
  aspherix::add(
      session,
      {"output_multispheres",
       "Writes a table of text at intervals, with a row for each [clump](guides/tracking.md#clumps).",
       {{"id <ID:id>", "The name by which other commands know it."},
        {"file <file:output>",
         "Required. A `*` stands for the step, and gives a file for each frame."},
        {"properties <properties:list>", "The columns: any properties of `calculate multisphere`.",
         "{id_multisphere,xcm,quat,vcm,omega}"},
        {"region <region:word>", "Only clumps whose centres are in this region."},
        {"write_every_time <time:positive>", "By default the output interval."}},
       [&session](const Arguments& a) { define_clump_output(session, a); }});
  aspherix::add(
      session,
      {"calculate multisphere",
       "A property of one clump, as numbers for formulas, or a row for each clump.",
       {{"id <ID:id>", "Required. The name by which other commands know it."},
        clump_property_keyword(),
        {"number <number:natural>", "The place of the one clump in the order of IDs, from 1."}},
       [&session](const Arguments& a) {
         session.names.computes.insert_or_assign(
             a["id"].text, clump_property(session.simulation, a["property"], a.find("number")));
         session.note_definition(ObjectId::compute(a["id"].text), a);
       }});
}

}  // namespace scree
