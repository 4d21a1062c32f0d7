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
  return {"property <property:word>",
          "The [clump property](guides/tracking.md#clumps) to report: one of `" +
              join(clump_quantities(), "`, `") + "`. Required."};
}

}  // namespace

void add_clump_computes(Session& session) {
  const Engine& simulation = session.simulation;
  add_compute(
      session, "<style:rigid|multisphere>",
      "Reports a property of every clump, such as its centre of mass or its orientation, as a "
      "table with one row per clump. `compute rigid` and `compute multisphere` are synonyms.\n\n"
      "The rows are in the order of the clump IDs, and the group is ignored. A vector property has "
      "one column per component, `c_ID[1]`, `c_ID[2]` and so on. Write the table with `dump "
      "local`, or reduce it to a number with `compute reduce`.",
      [&simulation](const Arguments& a, Groups) {
        return clump_property(simulation, in_full(a["property"]), nullptr);
      },
      {clump_property_keyword()});
  add_compute(
      session, "multisphere/single",
      "Reports a property of one clump, such as its centre of mass or its velocity, for use in "
      "formulas and thermo output.\n\n"
      "A scalar property is read as `c_ID`, and the components of a vector as `c_ID[1]`, `c_ID[2]` "
      "and so on. The group is ignored. The values are NaN if there is no such clump.",
      [&simulation](const Arguments& a, Groups) {
        return clump_property(simulation, in_full(a["property"]), &a.clause("id"));
      },
      {clump_property_keyword(),
       {"id <number:natural>",
        "Which clump to report, counted from 1 in the order of the clump IDs. Required."}});
}

void add_clump_calculations(Session& session) {
  aspherix::add(
      session,
      {"output_multispheres",
       "Writes the properties of all clumps to a text file at regular intervals, with one row per "
       "clump. A vector property has one column per component; see [clump "
       "properties](guides/tracking.md#clumps).",
       {{"id <ID:id>",
         "The name by which other commands, such as `disable_command`, refer to this output."},
        {"file <file:output>",
         "The file to write. A `*` in the name is replaced by the step number, which gives one "
         "file per frame. Required."},
        {"properties <properties:list>",
         "The properties to write, from those that `calculate multisphere` accepts.",
         "{id_multisphere,xcm,quat,vcm,omega}"},
        {"region <region:word>",
         "Writes only the clumps whose centres of mass lie in this region."},
        {"write_every_time <time:positive>",
         "The simulated time between frames. By default it is the general output interval, which "
         "`write_output_timestep` sets."}},
       [&session](const Arguments& a) { define_clump_output(session, a); }});
  aspherix::add(session,
                {"calculate multisphere",
                 "Reports a property of clumps, such as the centre of mass, the velocity or the "
                 "orientation.\n\n"
                 "With `number`, the result belongs to one clump, and a formula reads it as "
                 "`id_ID`, or as `id_ID[1]`, `id_ID[2]` and so on for a vector. It is NaN if there "
                 "is no such clump. Without `number`, the result is a table with one row per "
                 "clump, in the order of the clump IDs.",
                 {{"id <ID:id>",
                   "The name by which formulas and other commands refer to the result. Required."},
                  clump_property_keyword(),
                  {"number <number:natural>",
                   "Which clump to report, counted from 1 in the order of the clump IDs. By "
                   "default all clumps are reported."}},
                 [&session](const Arguments& a) {
                   session.names.computes.insert_or_assign(
                       a["id"].text,
                       clump_property(session.simulation, a["property"], a.find("number")));
                   session.note_definition(ObjectId::compute(a["id"].text), a);
                 }});
}

}  // namespace scree
