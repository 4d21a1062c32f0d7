#include <filesystem>
#include <regex>

#include "commands/aspherix/commands.hpp"
#include "core/text.hpp"
#include "io/periodic_print.hpp"
#include "io/snapshots.hpp"
#include "io/status_file.hpp"
#include "measure/gauge.hpp"
#include "simulation/timestep_check.hpp"
#include "walls/mesh.hpp"

namespace scree::aspherix {
namespace {

std::vector<Word> words_at(const Place& place, std::string_view text) {
  std::vector<Word> words;
  for (const std::string_view word : split_words(text)) words.push_back({std::string(word), place});
  return words;
}

std::vector<Word> usual_columns(const Place& place) {
  return words_at(place, "time step atoms ke cu");
}

std::vector<Column> columns_of(Session& session, const std::vector<Word>& words) {
  std::vector<Column> columns;
  columns.reserve(words.size());
  for (const Word& word : words) columns.push_back(thermo_column(session, word));
  return columns;
}

void amend(std::optional<std::vector<Word>>& columns, const Clause& clause,
           const std::string& mode) {
  std::vector<Word> words =
      mode == "set" ? std::vector<Word>() : columns.value_or(usual_columns(clause.place));
  for (const Value& word : clause.values) {
    std::erase_if(words, [&](const Word& other) { return other.text == word.text; });
    if (mode != "remove") words.push_back(word);
  }
  columns = std::move(words);
}

void set_status_style(Session& session, const Arguments& a) {
  StatusStyle& style = session.status_style;
  for (const Clause& clause : a.given) {
    if (clause.key == "comment_style") style.header_prefix = clause.values[0].text;
    if (clause.key == "file" || clause.key == "all" || clause.key == "custom") {
      amend(style.file, clause, a["mode"].text);
    }
    if (clause.key != "terminal" && clause.key != "all" && clause.key != "custom") continue;
    amend(style.terminal, clause, a["mode"].text);
    session.thermo.style().columns =
        columns_of(session, style.terminal.value_or(std::vector<Word>()));
  }
  columns_of(session, style.file.value_or(std::vector<Word>()));
  session.journal.note_change("thermo style", a.text(), a.words);
}

std::vector<Word> file_columns(Session& session, const Place& place) {
  std::vector<Word> words = session.status_style.file.value_or(usual_columns(place));
  const PartList& parts = session.simulation.parts();
  if (session.status_style.file || parts.all<Snapshots>().empty()) return words;
  std::string more = "rke cpu vol";
  for (const PartList::Entry& entry : parts.entries()) {
    if (entry.style == "mesh") more += fmt::format(" id_{0}.fx id_{0}.fy id_{0}.fz", entry.id);
    if (entry.style == "calculate center_of_mass") {
      more += fmt::format(" id_{0}.x id_{0}.y id_{0}.z", entry.id);
    }
  }
  std::ranges::copy(words_at(place, more), std::back_inserter(words));
  return words;
}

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

std::unique_ptr<Part> make_snapshots(Session& session, const Arguments& a) {
  std::filesystem::path path = a["file"].text;
  if (a.has("folder")) path = a["folder"].text / path.filename();
  if (path.extension() != ".vtm" || path.filename().string().find('*') == std::string::npos) {
    a["file"].place.fail("the name must have a '*' for the step, and end in .vtm");
  }
  Snapshots::Settings settings{path, output_cadence(session, a, "write_every_time")};
  const DumpSettings block{.binary = !a["ascii"].yes()};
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
  if (a["write_particle_contact_network"].yes()) {
    settings.pair_contacts.emplace(block).wall_contacts = false;
  }
  if (a["write_wall_contact_network"].yes()) {
    settings.wall_contacts.emplace(block).pair_contacts = false;
  }
  return std::make_unique<Snapshots>(std::move(settings));
}

std::vector<Keyword> snapshot_keywords() {
  return std::vector<Keyword>{
             {"id <ID:id>", "Its name.", "output_settings"},
             {"mode <mode:modify|replace>", "Whether the keywords of an earlier call still hold.",
              "modify"},
             {"write_every_time <time:positive>", "By default the output interval."},
             {"file <file:word>", "The name of each multi-block file.", "post/dump_particle_*.vtm"},
             {"folder <folder:word>", "In place of that name's folder."},
             {"ascii <on:switch>", "Text, not compressed binary.", "no"},
             {"write_particles <on:switch>", "A block `Particles`.", "yes"},
             {"particle_properties <which:none|all>", "By default all."},
             {"particle_properties <properties:list>", "Attributes as for `dump custom`."},
             {"particle_properties_exclude <properties:list>", "Those to leave out."},
             {"write_meshes <on:switch>", "A block for each mesh.", "yes"},
             {"meshes <meshes:list>", "Only for these."},
             {"mesh_properties <properties:list>", "Fields as for `dump mesh/vtk`."},
             {"mesh_properties_exclude <properties:list>", "Those to leave out."},
             {"write_particle_contact_network <on:switch>",
              "A block with a line for each contact between particles.", "no"},
             {"write_wall_contact_network <on:switch>", "The same for walls.", "no"},
             {"wall_network_command_id <ID:word>",
              "Has no effect: all properties of all contacts are written."},
             {"<commands:particle_network_command_ids|wall_network_command_ids> <IDs:list>",
              "The same."},
             {"compressor <kind:none|zlib|lz4>", no_effect},
             {"number_of_output_processors <count:natural>", no_effect},
             {"<option:parallel|legacy_timeseries> <on:switch>", no_effect},
             {"<fields:write_eulerian_fields|write_decomposition> <off:no|off>", no_effect}} +
         unsupported(
             {"<fields:write_eulerian_fields|write_decomposition> <on:yes|on>", "eulerian_fields"});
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
  const std::vector<Word>* earlier = session.journal.words_of(id);
  const bool exists = earlier != nullptr && (*earlier)[0].text == given.name;
  const Arguments a =
      exists && given["mode"].text == "modify" ? amended(session, given, *earlier) : given;
  std::unique_ptr<Part> snapshots = make_snapshots(session, a);
  if (exists) {
    State frames;
    session.simulation.parts().find(id).part->save(frames);
    snapshots->load(frames);
  }
  session.define_part(id, a.words, a.name, std::move(snapshots), 0, Forces::do_not_depend_on_it);
}

std::unique_ptr<Part> make_writer(Session& session, const Arguments& a) {
  // A bare reference is the same as `$(reference)`, but for the digits.
  static const std::regex reference(R"((^|[^\w$({])(id_\w+(\[\d+\]|\.\w+)*))");
  const auto text = [&session, word = Word(a["string"])] {
    const Variables& variables = session.interpreter.variables();
    std::string rest = expand(word, variables.substitutions());
    std::string line;
    for (std::smatch match; std::regex_search(rest, match, reference); rest = match.suffix()) {
      const double value = at(word.place, [&] { return variables.compile(match.str(2)).value(); });
      line += fmt::format("{}{}{:.15g}", match.prefix().str(), match.str(1), value);
    }
    return line + rest;
  };
  const std::optional<std::string> title =
      a.has("title") ? std::optional(a["title"].text) : std::nullopt;
  return std::make_unique<PeriodicPrint>(
      output_cadence(session, a, "write_every_time"), text,
      a["terminal"].yes() ? &session.log : nullptr,
      open_with_title(session, a["file"], a["mode"].text == "append", title));
}

}  // namespace

std::vector<std::unique_ptr<Observer>> status_observers(Session& session, const Place& place) {
  if (session.thermo.style().columns.empty()) {
    session.thermo.use_for_one_run(columns_of(session, usual_columns(place)));
  }
  std::vector<std::unique_ptr<Observer>> observers;
  observers.push_back(std::make_unique<StatusFile>(
      StatusFile::Settings{"simulation_data_aspherix.csv",
                           columns_of(session, file_columns(session, place)),
                           session.status_style.header_prefix, session.thermo.interval()},
      session.log.ledger()));
  if (session.simulation.parts().all<TimestepCheck>().empty() &&
      session.simulation.materials().has_elasticity()) {
    observers.push_back(std::make_unique<TimestepCheck>(
        TimestepCheck::Settings{all_particles, 1000, 0.2, 0.2, true, false, 0, {}, true},
        session.log));
  }
  return observers;
}

void add_output_commands(Session& session) {
  add(session, {"write_output_timestep <time:positive>",
                "Sets the output interval, which is 1,000 steps at first.",
                {},
                [&session](const Arguments& a) {
                  session.output_interval = cadence_of(session, a["time"].real());
                  session.note_definition("output interval", a);
                }});
  add(session, {"write_to_terminal_timestep <time:positive>",
                "Sets the interval of status lines.",
                {},
                [&session](const Arguments& a) {
                  session.thermo.set_interval(cadence_of(session, a["time"].real()));
                  session.note_definition("thermo interval", a);
                }});
  add(session, {"status <steps:value>",
                "The same in steps. A variable gives the step of the next line.",
                {},
                [&session](const Arguments& a) { set_thermo_interval(session, a, a["steps"]); }});
  add(session, {"status_style",
                "Chooses the columns of the terminal and of `simulation_data_aspherix.csv`, as for "
                "`thermo_style`.",
                {{"terminal <columns:list>", "At first: time, step, atoms, ke, cu."},
                 {"file <columns:list>", "At first the same, and more after `output_settings`."},
                 {"all <columns:list>", "Both."},
                 {"custom <columns:word+>", "Both, without braces."},
                 {"mode <mode:set|add|remove>", "What is done with the lists.", "set"},
                 {"comment_style <text:word>", "What a header of the file starts with."}},
                [&session](const Arguments& a) { set_status_style(session, a); }});
  add(session, {"output_settings",
                "Writes particles, meshes and contacts for ParaView, with the index "
                "`aspherix_simulation.pvd`.",
                snapshot_keywords(), [&session](const Arguments& a) { set_output(session, a); }});
  add_part(session, {"write_to_file",
                     "Writes a line at intervals, with `$` and `id_` references replaced.",
                     {{"string <text:word>", "Required."},
                      {"file <file:word>", "Required."},
                      {"title <text:word>", "The file's first line."},
                      {"write_every_time <time:positive>", "By default the output interval."},
                      {"terminal <on:switch>", "Writes it to the screen and the log too.", "no"},
                      {"mode <mode:new|append>", "Whether the file is started anew.", "new"}},
                     Forces::do_not_depend_on_it,
                     [&session](const Arguments& a, const std::string&, Groups) {
                       return make_writer(session, a);
                     }});
}

}  // namespace scree::aspherix
