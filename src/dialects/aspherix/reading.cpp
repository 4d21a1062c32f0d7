#include <filesystem>

#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/particles/particle_files.hpp"
#include "io/frame_files.hpp"
#include "io/restart/restart_file.hpp"
#include "io/vtk/series_index.hpp"
#include "math/rounding.hpp"
#include "parallel/ranks.hpp"
#include "particles/totals.hpp"

namespace scree::aspherix {
namespace {

void keep_what_was_stated(Engine& simulation, const Setup& before, double dt) {
  keep_stated_skin_and_timestep(simulation, before, dt);
  Setup& setup = simulation.edit_setup();
  if (!before.stated.boundary || setup.cell.faces == before.cell.faces) return;
  setup.cell.faces = before.cell.faces;
  simulation.invalidate_forces();
}

/// `path` is that of the last file, if the name has a `*`.
std::string file_type_of(const Arguments& a, const std::string& path) {
  if (a.has("type")) return a["type"].text;
  if (is_vtk_frame_path(path)) return "vtk";
  if (ranks::any(looks_like_a_restart_file(path))) return "restart";
  return at(a["file"].place, [&] { return is_text_dump(path); }) ? "dump" : "data";
}

bool has_begun(const Engine& simulation) {
  return simulation.setup().type_count > 0 &&
         (count(simulation.particles()) > 0 || simulation.clock().step > 0);
}

/// The file's box takes the place of an earlier one.
void give_up_box(Engine& simulation) {
  if (has_begun(simulation)) {
    throw Error(
        "read must come before any particle is created; 'mode append' adds those of a data file");
  }
  simulation.edit_setup().type_count = 0;
}

void read_restart_file(Session& session, const Arguments& a) {
  Engine& simulation = session.simulation;
  give_up_box(simulation);
  const Setup before = simulation.setup();
  const double dt = simulation.clock().dt;
  load_restart(session, a["file"]);
  keep_what_was_stated(simulation, before, dt);
  if (a["reset_timestep"].yes()) simulation.reset_step(0, 0);
}

std::int64_t highest_type_in(const DumpFrame& frame, const DumpImport& import) {
  const auto label = import.labels.find(Attribute::type);
  const auto column =
      std::ranges::find(frame.columns, label == import.labels.end() ? "type" : label->second);
  double highest = 1;
  for (std::size_t k = column - frame.columns.begin();
       column != frame.columns.end() && k < frame.values.size(); k += frame.columns.size()) {
    highest = std::max(highest, frame.values[k]);
  }
  return round_within(highest);
}

std::vector<Attribute> fields_to_read(const Arguments& a, const DumpFrame& frame,
                                      const DumpImport& import) {
  std::vector<Attribute> fields;
  if (a.has("fields")) {
    std::ranges::transform(a.clause("fields").values, std::back_inserter(fields), frame_attribute);
    return fields;
  }
  DumpFrame renamed{.columns = frame.columns};
  for (const auto& [attribute, label] : import.labels) {
    renamed.columns.emplace_back(attribute_names[static_cast<int>(attribute)]);
  }
  return attributes_in(renamed);
}

void read_frame_file(Session& session, const Arguments& a, bool is_vtk) {
  Engine& simulation = session.simulation;
  const Value& file = a["file"];
  const std::optional<Step> step =
      a.has("timestep") ? std::optional(a["timestep"].integer()) : std::nullopt;
  DumpFrame frame = at(file.place, [&] {
    return is_vtk ? find_vtk_frame(file.text, step)
                  : find_text_frame(file.text, step, simulation.setup().materials);
  });
  if (a["reset_timestep"].yes()) frame.step = 0;
  DumpImport import = import_from(a);
  import.attributes = fields_to_read(a, frame, import);
  if (simulation.setup().type_count == 0 && frame.cell && import.takes_box) {
    simulation.create_box(frame.cell->bounds, highest_type_in(frame, import));
  }
  session.require_box(a);
  if (!a.has("add")) import.adds = import.purges || count(simulation.particles()) == 0;
  const auto lacks = [&](Attribute one, Attribute other) {
    return std::ranges::count(import.attributes, one) +
               std::ranges::count(import.attributes, other) ==
           0;
  };
  if (import.adds && (lacks(Attribute::radius, Attribute::diameter) ||
                      lacks(Attribute::density, Attribute::mass))) {
    session.log.warn(
        fmt::format("{}: the size or the mass of the new particles is not read, so they get a "
                    "diameter or a density of 1",
                    file.text));
  }
  at(file.place, [&] { load_frame(session, frame, import); });
}

void check_keywords_for(const std::string& type, const Arguments& a) {
  const bool is_frame = type == "dump" || type == "vtk";
  for (const std::string_view keyword :
       split_words("fields timestep label box replace purge trim add scaled wrapped")) {
    if (is_frame || !a.has(keyword)) continue;
    a.clause(keyword).place.fail(fmt::format("this is for dumps, not for a {} file", type));
  }
  if (type != "data" && a.has("translate")) {
    a.clause("translate").place.fail("only the particles of a data file can be moved");
  }
  if (type != "data" && a["mode"].text == "append") {
    a["mode"].place.fail("only a data file can be appended; for a dump, use 'add yes'");
  }
}

void read_file(Session& session, const Arguments& a) {
  const Value& file = a["file"];
  const bool has_star = file.text.find('*') != std::string::npos;
  if (has_star && !a.has("type")) file.place.fail("a name with a '*' needs a 'type'");
  complete_indexes();
  ranks::wait_for_files();
  std::string path;
  try {
    path = latest_restart(file.text);
  } catch (const Error&) {
    path = file.text;
  }
  if (a["ignore_missing_file"].yes() &&
      !ranks::any(ranks::is_root() && std::filesystem::exists(path))) {
    session.log.line(fmt::format("There is no file '{}'; going on without it", file.text));
    return;
  }
  const std::string type = file_type_of(a, path);
  check_keywords_for(type, a);
  if (type == "dump" || type == "vtk") {
    read_frame_file(session, a, type == "vtk");
  } else if (type == "restart") {
    read_restart_file(session, a);
  } else {
    const bool appends = a["mode"].text == "append" && session.simulation.setup().type_count > 0;
    if (!appends) give_up_box(session.simulation);
    load_data(session, {{path, file.place}, file.name},
              {.appends = appends, .shift = a.clause("translate").vector()});
  }
  session.simulation.edit_setup().implies_integrator = true;
}

}  // namespace

void add_read_command(Session& session) {
  add(session,
      {"read",
       "Reads particles from a restart file, a data file, a text dump, an XYZ file or a VTK "
       "file.\n\n"
       "A [restart file](guides/restart.md) or a data file also defines the box, and must be read "
       "before any particle is created, unless `mode append` is given. After a restart file is "
       "read, the boundary conditions, time step and skin that the script has already set still "
       "hold.\n\n"
       "From a dump, an XYZ file or a VTK file, one frame is read. XYZ and VTK files do not define "
       "a box, so give [simulation_domain](commands/keyword/simulation_domain.md) first. The "
       "keywords from `fields` on apply only to these three formats.",
       std::vector<Keyword>{
           {"file <file:word>",
            "The file to read. A `*` in the name stands for the highest step number for which a "
            "file exists. The file may also be a `.pvd` or `.series` index. Required."},
           {"type <type:restart|data|dump|vtk>",
            "The format of the file; `dump` includes XYZ. It is required if the name has a `*`. "
            "Otherwise Scree recognises the format itself."},
           {"reset_timestep <on:switch>",
            "Sets the step number and the time to zero instead of taking them from the file.",
            "no"},
           {"ignore_missing_file <on:switch>",
            "Continues the script without an error if the file does not exist.", "no"},
           {"mode <mode:new|append>",
            "With `append`, the particles of a data file are added, with new IDs, to those that "
            "are already in the box.",
            "new"},
           {"translate <x:vector>",
            "Shifts the particles of a data file by this vector, and its box too unless they are "
            "appended.",
            "(0,0,0)"},
           {"fields <fields:list>",
            "The particle attributes to take from the frame, such as `{x, y, z, radius}`. The "
            "names are those of [read_dump](commands/liggghts/read_dump.md). By default, all "
            "attributes in the frame are taken."},
           {"timestep <step:count>",
            "The step number of the frame to read. By default the last frame is read."},
           {"label <names:list>",
            "Reads an attribute from a column of another name. The list holds the attribute and "
            "then the column's name."},
           {"add <on:switch>",
            "Creates those particles of the frame whose IDs are not in the simulation. By default "
            "this is done only if the box would otherwise be empty."}} +
           frame_keywords("switch"),
       [&session](const Arguments& a) { read_file(session, a); }});
}

}  // namespace scree::aspherix
