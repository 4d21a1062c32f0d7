#include "analysis/advice.hpp"
#include "analysis/gauge.hpp"
#include "analysis/timestep_check.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/output/thermo.hpp"
#include "io/snapshots.hpp"
#include "io/text/periodic_print.hpp"
#include "io/text/status_file.hpp"
#include "walls/mesh.hpp"

namespace scree::aspherix {
namespace {

/// What `mode add` and `mode remove` start from.
std::vector<Word> basic_columns(const Place& place) {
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
      mode == "set" ? std::vector<Word>() : columns.value_or(basic_columns(clause.place));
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
  session.definitions.note_change(ObjectId::setting("thermo style"), a.text(), a.words);
}

/// Where `status_style` has chosen none.
std::vector<Word> default_columns(const FixList& fixes, const Place& place) {
  std::string names = "time step atoms ke rke cu";
  for (const auto& [id, check] : fixes.all<TimestepCheck>()) {
    for (const std::string& result : check->checked_outputs()) {
      // One that is named after its group cannot be read in a formula.
      if (is_identifier(id)) names += fmt::format(" id_{}.{}", id, result);
    }
  }
  names += " elapsed cpuremain tpcpu vol";
  for (const FixList::Entry& entry : fixes.entries()) {
    if (entry.style == "mesh") {
      names += fmt::format(" id_{0}.fx id_{0}.fy id_{0}.fz", entry.id);
    }
  }
  for (const FixList::Entry& entry : fixes.entries()) {
    if (entry.style == "calculate center_of_mass" && !fixes.all<Snapshots>().empty()) {
      names += fmt::format(" id_{0}.x id_{0}.y id_{0}.z", entry.id);
    }
  }
  return words_at(place, names);
}

/// Such as `id_name[2]` or `id_name.result`, if a word of that kind starts there.
std::string_view reference_at(std::string_view text, std::size_t start) {
  const auto is_letter = [&](std::size_t k) {
    return k < text.size() && is_identifier(text.substr(k, 1));
  };
  const auto end_of_word = [&](std::size_t k) {
    while (is_letter(k)) ++k;
    return k;
  };
  const bool is_glued =
      start > 0 && (is_letter(start - 1) ||
                    std::string_view("$({").find(text[start - 1]) != std::string_view::npos);
  if (is_glued || !text.substr(start).starts_with("id_") || !is_letter(start + 3)) return {};
  std::size_t end = end_of_word(start);
  while (is_letter(end + 1)) {
    const std::size_t next = end_of_word(end + 1);
    const bool is_index = text[end] == '[' && text.substr(next).starts_with(']') &&
                          text.find_first_not_of("0123456789", end + 1) == next;
    if (!is_index && text[end] != '.') break;
    end = is_index ? next + 1 : next;
  }
  return text.substr(start, end - start);
}

std::unique_ptr<Fix> make_writer(Session& session, const Arguments& a) {
  const auto text = [&session, word = Word(a["string"])] {
    const Variables& variables = session.interpreter.variables();
    const std::string all = expand(word, variables.substitutions());
    std::string line;
    // A bare reference is the same as `$(reference)`, but for the digits.
    for (std::size_t k = 0; k < all.size();) {
      const std::string_view name = reference_at(all, k);
      line += name.empty()
                  ? all.substr(k, 1)
                  : fmt::format("{:.15g}",
                                at(word.place, [&] { return variables.compile(name).value(); }));
      k += std::max<std::size_t>(1, name.size());
    }
    return line;
  };
  const std::optional<std::string> title =
      a.has("title") ? std::optional(a["title"].text) : std::nullopt;
  std::optional<OutputFile> file;
  if (a.has("file") || !a["terminal"].yes()) {
    file = open_with_title(session, a["file"], a["mode"].text == "append", title);
  }
  return std::make_unique<PeriodicPrint>(output_cadence(session, a, "write_every_time"), text,
                                         a["terminal"].yes() ? &session.log : nullptr,
                                         std::move(file));
}

}  // namespace

void choose_status_columns(Session& session, const Place& place) {
  if (!session.thermo.style().columns.empty()) return;
  session.thermo.use_for_run(
      columns_of(session, default_columns(session.simulation.fixes(), place)));
}

std::vector<std::unique_ptr<Observer>> status_observers(Session& session, const Place& place) {
  choose_status_columns(session, place);
  const std::vector<Word> defaults = default_columns(session.simulation.fixes(), place);
  std::vector<std::unique_ptr<Observer>> observers;
  if (session.status_path != "none") {
    observers.push_back(std::make_unique<StatusFile>(
        StatusFile::Settings{session.status_path.value_or(usual_status_path),
                             columns_of(session, session.status_style.file.value_or(defaults)),
                             session.status_style.header_prefix, session.thermo.interval()},
        session.log.output_files()));
  }
  if (session.simulation.fixes().all<TimestepCheck>().empty() &&
      !session.simulation.setup().auto_timestep &&
      session.simulation.materials().has_elasticity()) {
    observers.push_back(std::make_unique<TimestepCheck>(
        TimestepCheck::Settings{
            all_particles, 1000, safe_time_share, safe_time_share, true, false, 0, {}, true},
        session.log));
  }
  return observers;
}

void add_output_commands(Session& session) {
  add(session,
      {"write_output_timestep <time:positive>",
       "Sets the output interval: the simulated `time` between two outputs of every command that "
       "has no interval of its own.\n\n"
       "It is the default of `write_every_time` in "
       "[output_settings](commands/keyword/output_settings.md), "
       "[output_file](commands/keyword/output_file.md), "
       "[write_to_file](commands/keyword/write_to_file.md) and the averages of `calculate`, and of "
       "`update_every_time` in [define_group](commands/keyword/define_group.md). The time is "
       "rounded to whole steps at the start of each run. Without this command, the interval is "
       "1,000 time steps.",
       {},
       [&session](const Arguments& a) {
         session.output_interval = cadence_of(session, a["time"].real());
         session.note_definition(ObjectId::setting("output interval"), a);
       }});
  add(session,
      {"write_to_terminal_timestep <time:positive>",
       "Sets the simulated `time` between two status lines.\n\n"
       "The [status lines](reference/keyword-dialect.md#status) go to the terminal, the log and "
       "`simulation_data_aspherix.csv`, and [status_style](commands/keyword/status_style.md) "
       "chooses their columns. The time is rounded to whole steps at the start of each run. To "
       "give the interval in steps, use [status](commands/keyword/status.md).",
       {},
       [&session](const Arguments& a) {
         session.thermo.set_interval(cadence_of(session, a["time"].real()));
         session.note_definition(ObjectId::setting("thermo interval"), a);
       }});
  add(session,
      {"status <steps:value>",
       "Sets the number of time steps between two status lines.\n\n"
       "With 0, lines are printed only at the start and the end of a run. If `steps` is a "
       "variable, `v_name`, its value is the step number of the next line. To give the interval as "
       "a time, use [write_to_terminal_timestep](commands/keyword/write_to_terminal_timestep.md).",
       {},
       [&session](const Arguments& a) { set_thermo_interval(session, a, a["steps"]); }});
  add(session, {"status_style",
                "Chooses the columns of the status lines on the terminal and in "
                "`simulation_data_aspherix.csv`.\n\n"
                "A column is a built-in quantity such as `time`, `step`, `atoms` (the number of "
                "spheres) or `ke` (the kinetic energy), a variable `v_name`, or a result of a "
                "command such as `id_floor.fz`. The built-in quantities are those of "
                "[thermo_style](commands/liggghts/thermo_style_custom.md). Without this command, "
                "the [default columns](reference/keyword-dialect.md#status) are written.",
                {{"terminal <columns:list>", "The columns on the terminal and in the log."},
                 {"file <columns:list>", "The columns of the status file."},
                 {"all <columns:list>", "The columns of both the terminal and the status file."},
                 {"custom <columns:word+>",
                  "The columns of both the terminal and the status file, written without braces or "
                  "commas. This must be the last keyword."},
                 {"mode <mode:set|add|remove>",
                  "Whether the listed columns replace the present ones, are added to them, or are "
                  "removed from them. If none have been chosen yet, `add` and `remove` start from "
                  "`time`, `step`, `atoms`, `ke` and `cu`.",
                  "set"},
                 {"comment_style <text:word>",
                  "The text with which each header line of the status file starts, such as a "
                  "comment character."}},
                [&session](const Arguments& a) { set_status_style(session, a); }});
  add(session, thermo_modify_command(session, "status_modify"));
  add(session, {"status_log",
                "Writes a copy of the terminal's status lines to a separate file.\n\n"
                "[status_style](commands/keyword/status_style.md) chooses the columns, and "
                "[write_to_terminal_timestep](commands/keyword/write_to_terminal_timestep.md) sets "
                "the interval.",
                {{"file <file:output>", "The file to write. Required."},
                 {"format <format:text|csv>",
                  "With `text`, the lines are written as on the terminal. With `csv`, the values "
                  "are separated by commas and have full precision; if the columns change, the "
                  "output continues in `NAME_2.csv`, and so on.",
                  "text"}},
                [&session](const Arguments& a) {
                  (a["format"].text == "csv" ? copy_thermo_to_csv : copy_thermo_to_log)(session, a);
                }});
  add_snapshot_command(session);
  add_keyword_fix(
      session,
      {"write_to_file",
       "Writes a line of text with values from the simulation to a file at regular intervals.\n\n"
       "Each time that the line is written, variables such as `${name}`, formulas such as `$(ke)` "
       "and results such as `id_floor.fz` are replaced by their present values.",
       {{"string <text:word>", "The text of the line, in quotes. Required."},
        {"file <file:output>", "The file to write. Required unless `terminal yes` is given."},
        {"title <text:word>", "A header to write as the first line of the file."},
        {"write_every_time <time:positive>",
         "The time between two lines. By default it is the interval of "
         "[write_output_timestep](commands/keyword/write_output_timestep.md)."},
        {"terminal <on:switch>", "Also prints each line to the terminal and the log.", "no"},
        {"mode <mode:new|append>",
         "Whether an existing file is overwritten (`new`) or appended to.", "new"}},
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, const std::string&, Groups) {
         return make_writer(session, a);
       }});
}

}  // namespace scree::aspherix
