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
  if (a["write_particle_bond_network"].yes()) settings.bonds = block;
  if (a["write_decomposition"].yes()) settings.decomposition = block;
  if (a.has("write_eulerian_fields") ? a["write_eulerian_fields"].yes()
                                     : a.has("eulerian_fields")) {
    settings.grids = block;
    if (a.has("eulerian_fields")) settings.grid_ids = texts_of(a.clause("eulerian_fields").values);
  }
  return std::make_unique<Snapshots>(std::move(settings));
}

std::vector<Keyword> snapshot_keywords() {
  return {
      {"id <ID:id>", "The name of this output. Use different names to write several series.",
       "output_settings"},
      {"mode <mode:modify|replace>",
       "With `modify`, the keywords of an earlier `output_settings` with the same `id` still hold "
       "unless they are given again. With `replace`, they return to their defaults.",
       "modify"},
      {"write_every_time <time:positive>",
       "The time between two frames. By default it is the interval of "
       "[write_output_timestep](commands/keyword/write_output_timestep.md)."},
      {"file <file:output>",
       "The name of the multi-block file of each frame. It must contain a `*`, which is replaced "
       "by the step number, and end in `.vtm`.",
       "post/dump_particle_*.vtm"},
      {"folder <folder:word>", "The folder for the output, which replaces the folder in `file`."},
      {"ascii <on:switch>", "Writes the files as text instead of binary.", "no"},
      {"write_particles <on:switch>", "Writes the particles, as the block `Particles`.", "yes"},
      {"particle_properties <which:none|all>",
       "With `all`, which is the default, each particle's ID, type, radius, diameter, mass, "
       "velocity, angular velocity, force and torque are written. With `none`, only its position "
       "is."},
      {"particle_properties <properties:list>",
       "The values to write for each particle: attributes as in [dump "
       "custom](commands/liggghts/dump_custom.md), variables `v_name`, or per-particle results "
       "`id_name`."},
      {"particle_properties_exclude <properties:list>", "The particle properties to leave out."},
      {"write_meshes <on:switch>", "Writes each mesh, as a block `Mesh_ID`.", "yes"},
      {"meshes <meshes:list>", "Writes only these meshes. By default all are written."},
      {"mesh_properties <properties:list>",
       "The fields to write for each mesh, as in [dump "
       "mesh/vtk](commands/liggghts/dump_mesh_vtk.md). By default they are `stress`, "
       "`stresscomponents`, `wear`, `vel`, `area` and `id`."},
      {"mesh_properties_exclude <properties:list>", "The mesh fields to leave out."},
      {"write_particle_contact_network <on:switch>",
       "Writes a line for each contact between particles, as the block `ParticleContacts`. By "
       "default this is on only if `particle_network_command_ids` is given."},
      {"particle_network_command_ids <IDs:list>",
       "The IDs of the [calculate "
       "particle_contact_network](commands/keyword/calculate_particle_contact_network.md) commands "
       "whose `properties` are written for each contact. By default, the IDs, forces, overlap and "
       "friction state of each contact are written."},
      {"write_wall_contact_network <on:switch>",
       "Writes a line for each contact between a particle and a wall, as the block `WallContacts`. "
       "By default this is on only if `wall_network_command_ids` or `wall_network_command_id` is "
       "given."},
      {"wall_network_command_ids <IDs:list>",
       "The IDs of the [calculate "
       "wall_contact_network](commands/keyword/calculate_wall_contact_network.md) commands whose "
       "`properties` are written for each wall contact. By default, the IDs, forces, overlap and "
       "friction state of each contact are written."},
      {"wall_network_command_id <ID:word>",
       "The form of `wall_network_command_ids` for a single command."},
      {"compressor <kind:none|zlib|lz4>",
       "The method by which binary files are compressed. OVITO cannot read compressed files.",
       "none"},
      {"number_of_output_processors <count:natural>",
       "Has no effect. It is accepted for compatibility with Aspherix; Scree writes each block as "
       "one file for all MPI ranks."},
      {"parallel <on:switch>",
       "Has no effect. It is accepted for compatibility with Aspherix; Scree writes each block as "
       "one file for all MPI ranks."},
      {"write_decomposition <on:switch>",
       "Writes the edges of each MPI rank's subdomain, as the block `Decomposition`.", "no"},
      {"write_eulerian_fields <on:switch>",
       "Writes each grid of fields, such as that of [calculate "
       "eulerian_fields](commands/keyword/calculate_eulerian_fields.md), as a block `Fields_ID`. "
       "By default this is on only if `eulerian_fields` is given."},
      {"eulerian_fields <IDs:list>", "Writes only the grids of the commands with these IDs."},
      {"write_particle_bond_network <on:switch>",
       "Writes a line for each [bond](guides/bonds.md#output), as the block `Bonds`.", "no"},
      {"<option:legacy_timeseries|write_overlay_mesh|write_meshed_particles> <off:no|off>",
       "Has no effect. It is accepted for compatibility with Aspherix; Scree never writes these "
       "files."},
      {"additional_particle_output none",
       "Has no effect. It is accepted for compatibility with Aspherix; to write the particles in "
       "further formats, use `output_file`."},
      refused("legacy_timeseries <on:yes|on>",
              "Open `aspherix_simulation.pvd`, or write a series of plain VTK files with "
              "`output_file`."),
      refused(
          "<option:write_overlay_mesh|write_meshed_particles> <on:yes|on>",
          "The script `open_in_paraview.py` draws each particle in its true shape without them."),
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
                "Writes the particles, meshes and contacts at regular intervals, as a time series "
                "for ParaView.\n\n"
                "Each frame is a multi-block file, in the folder `post` by default. Open the index "
                "`aspherix_simulation.pvd` in that folder, or run the script `open_in_paraview.py` "
                "that is written beside it; see [visualising](guides/visualising.md). For other "
                "formats, use [output_file](commands/keyword/output_file.md).",
                snapshot_keywords(), [&session](const Arguments& a) { set_output(session, a); }});
  add_output_file_command(session);
}

}  // namespace scree::aspherix
