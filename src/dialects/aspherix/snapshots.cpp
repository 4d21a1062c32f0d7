#include "io/snapshots.hpp"

#include <filesystem>

#include "base/state.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/aspherix/output_file.hpp"

namespace scree::aspherix {
namespace {

/// A list of properties, less those that a second keyword excludes.
std::vector<Word> chosen(const Arguments& a, const std::string& keyword, const char* usual) {
  std::vector<Word> words = words_at(a.head.place, usual);
  if (const Clause* given = a.find(keyword);
      given != nullptr && texts_of(given->values) != std::vector<std::string>{"all"}) {
    words.assign(given->values.begin(), given->values.end());
  }
  const std::vector<Value> excluded =
      a.has(keyword + "_exclude") ? a.clause(keyword + "_exclude").values : std::vector<Value>();
  std::erase_if(words, [&](const Word& word) {
    return word.text == "none" || std::ranges::count(excluded, word.text, &Value::text) > 0;
  });
  return words;
}

/// The `properties` of a `calculate ..._contact_network`, as a table of contacts calls them.
std::vector<std::string> network_properties(Session& session, const Value& id,
                                            const std::string& kind) {
  const std::string style = fmt::format("calculate {}_contact_network", kind);
  std::ignore = session.fix<Fix>(id, "");
  const Arguments network =
      session.interpreter.commands().parse(*session.definitions.words_of(id.text));
  if (network.name != style) id.place.fail(fmt::format("this is not the id of a '{}'", style));
  if (!network.has("properties")) return {};
  std::vector<std::string> known = contact_quantities();
  std::erase(known, "history");
  known.emplace_back("ids");
  std::vector<std::string> names;
  for (const Value& word : network.clause("properties").values) {
    check_choice(word, known);
    names.push_back(word.text == "ids" ? "id" : word.text);
  }
  return names;
}

/// `kind` is "particle" or "wall".
std::optional<DumpSettings> network_from(Session& session, const Arguments& a,
                                         const std::string& kind, DumpSettings block) {
  ContactQuery query{.pairs = kind == "particle", .primitive_walls = true};
  bool is_named = false;
  for (const Clause& clause : a.given) {
    if (!clause.key.starts_with(kind + "_network_command_id")) continue;
    for (const Value& id : clause.values) {
      is_named = true;
      std::ranges::copy(network_properties(session, id, kind),
                        std::back_inserter(query.quantities));
    }
  }
  const std::string wanted = fmt::format("write_{}_contact_network", kind);
  if (a.has(wanted) ? !a[wanted].yes() : !is_named) return std::nullopt;
  block.pair_contacts = query.pairs;
  block.wall_contacts = !query.pairs;
  if (!query.quantities.empty()) block.contact_columns.emplace_back(query, 0);
  return block;
}

std::unique_ptr<Fix> make_snapshots(Session& session, const Arguments& a) {
  std::filesystem::path path = a["file"].text;
  if (a.has("folder")) path = a["folder"].text / path.filename();
  if (path.extension() != ".vtm" || path.filename().string().find('*') == std::string::npos) {
    a["file"].place.fail("the name must have a '*' for the step, and end in .vtm");
  }
  Snapshots::Settings settings{path, output_cadence(session, a, "write_every_time")};
  const DumpSettings block{.binary = !a["ascii"].yes(), .compressor = a["compressor"].text};
  if (a["write_particles"].yes()) {
    DumpSettings& particles = settings.particles.emplace(block);
    for (const Word& word : chosen(
             a, "particle_properties",
             "id type radius diameter mass vx vy vz omegax omegay omegaz fx fy fz tqx tqy tqz")) {
      particles.columns.push_back(particle_column(session, word));
    }
  }
  if (a["write_meshes"].yes()) {
    DumpSettings& meshes = settings.meshes.emplace(block);
    if (a.has("meshes")) meshes.meshes = texts_of(a.clause("meshes").values);
    for (const Word& word :
         chosen(a, "mesh_properties", "stress stresscomponents wear vel area id")) {
      check_choice(word, mesh_field_names());
      meshes.mesh_fields.push_back(word.text);
    }
  }
  settings.pair_contacts = network_from(session, a, "particle", block);
  settings.wall_contacts = network_from(session, a, "wall", block);
  if (a["write_decomposition"].yes()) settings.decomposition = block;
  if (a.has("write_eulerian_fields") ? a["write_eulerian_fields"].yes()
                                     : a.has("eulerian_fields")) {
    settings.grids = block;
    if (a.has("eulerian_fields")) settings.grid_ids = texts_of(a.clause("eulerian_fields").values);
  }
  return std::make_unique<Snapshots>(std::move(settings));
}

std::vector<Keyword> snapshot_keywords() {
  return {{"id <ID:id>", "Its name.", "output_settings"},
          {"mode <mode:modify|replace>", "Whether the keywords of an earlier call still hold.",
           "modify"},
          {"write_every_time <time:positive>", "By default the output interval."},
          {"file <file:output>", "The name of each multi-block file.", "post/dump_particle_*.vtm"},
          {"folder <folder:word>", "In place of that name's folder."},
          {"ascii <on:switch>", "Text, not binary.", "no"},
          {"write_particles <on:switch>", "A block `Particles`.", "yes"},
          {"particle_properties <which:none|all>", "By default all."},
          {"particle_properties <properties:list>", "Attributes as for `dump custom`."},
          {"particle_properties_exclude <properties:list>", "Those to leave out."},
          {"write_meshes <on:switch>", "A block for each mesh.", "yes"},
          {"meshes <meshes:list>", "Only for these."},
          {"mesh_properties <properties:list>", "Fields as for `dump mesh/vtk`."},
          {"mesh_properties_exclude <properties:list>", "Those to leave out."},
          {"write_particle_contact_network <on:switch>",
           "A block with a line for each contact between particles. By default only if the next "
           "keyword is given."},
          {"particle_network_command_ids <IDs:list>",
           "It holds the `properties` of these `calculate` commands. Without any, it holds what "
           "`dump contacts` does."},
          {"write_wall_contact_network <on:switch>", "The same for walls."},
          {"wall_network_command_ids <IDs:list>", "The same for walls."},
          {"wall_network_command_id <ID:word>", "One such command."},
          {"compressor <kind:none|zlib|lz4>",
           "Compresses binary files. OVITO cannot read compressed files.", "none"},
          {"number_of_output_processors <count:natural>",
           "Has no effect: one file holds a block for all ranks."},
          {"parallel <on:switch>", "The same."},
          {"write_decomposition <on:switch>",
           "A block with the edges of each rank's part of the box.", "no"},
          {"write_eulerian_fields <on:switch>",
           "A block for each grid of fields. By default only if the next keyword is given."},
          {"eulerian_fields <IDs:list>", "Only for the grids of these commands."},
          {"<option:legacy_timeseries|write_particle_bond_network|write_overlay_mesh|write_meshed_"
           "particles> <off:no|off>",
           "These files are not written."},
          {"additional_particle_output none", "No more files are written."},
          refused("legacy_timeseries <on:yes|on>",
                  "Open `aspherix_simulation.pvd`, or write a series of plain VTK files with "
                  "`output_file`."),
          refused("write_particle_bond_network <on:yes|on>",
                  "There are no bonds; `write_particle_contact_network yes` writes the contacts."),
          refused("<option:write_overlay_mesh|write_meshed_particles> <on:yes|on>",
                  "Particles are spheres, which ParaView draws from their `radius`."),
          refused("additional_particle_output <format:stl|obj|vtk|vtp>",
                  "Use `output_file` for `.vtk` and `.vtp` files.")};
}

/// The command with the keywords that still hold of an earlier one.
Arguments amended(Session& session, const Arguments& a, const std::vector<Word>& earlier) {
  const Arguments old = session.interpreter.commands().parse(earlier);
  std::vector<Word> words{a.words[0]};
  for (const Clause& clause : old.given) {
    if (!a.has(clause.key) && clause.key != "mode") {
      words.insert(words.end(), clause.words.begin(), clause.words.end());
    }
  }
  words.insert(words.end(), a.words.begin() + 1, a.words.end());
  return session.interpreter.commands().parse(words);
}

void set_output(Session& session, const Arguments& given) {
  session.require_box(given);
  const std::string& id = given["id"].text;
  const std::vector<Word>* earlier = session.definitions.words_of(id);
  const bool exists = earlier != nullptr && (*earlier)[0].text == given.name;
  const Arguments a =
      exists && given["mode"].text == "modify" ? amended(session, given, *earlier) : given;
  std::unique_ptr<Fix> snapshots = make_snapshots(session, a);
  if (exists) {
    State frames;
    session.simulation.fixes().find(id).fix->save(frames);
    snapshots->load(frames);
  }
  session.define_fix(id, a.words, a.name, std::move(snapshots), 0, Forces::do_not_depend_on_it);
}

}  // namespace

void add_snapshot_command(Session& session) {
  add(session, {"output_settings",
                "Writes particles, meshes and contacts for ParaView, with the index "
                "`aspherix_simulation.pvd` and the script `open_in_paraview.py`.",
                snapshot_keywords(), [&session](const Arguments& a) { set_output(session, a); }});
  add_output_file_command(session);
}

}  // namespace scree::aspherix
