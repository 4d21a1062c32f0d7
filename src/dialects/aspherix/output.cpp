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

std::vector<std::unique_ptr<Observer>> status_observers(Session& session, const Place& place) {
  const std::vector<Word> defaults = default_columns(session.simulation.fixes(), place);
  if (session.thermo.style().columns.empty()) {
    session.thermo.use_for_one_run(columns_of(session, defaults));
  }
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
  add(session, {"write_output_timestep <time:positive>",
                "Sets the output interval, which is 1,000 steps at first.",
                {},
                [&session](const Arguments& a) {
                  session.output_interval = cadence_of(session, a["time"].real());
                  session.note_definition(ObjectId::setting("output interval"), a);
                }});
  add(session, {"write_to_terminal_timestep <time:positive>",
                "Sets the interval of status lines.",
                {},
                [&session](const Arguments& a) {
                  session.thermo.set_interval(cadence_of(session, a["time"].real()));
                  session.note_definition(ObjectId::setting("thermo interval"), a);
                }});
  add(session, {"status <steps:value>",
                "The same in steps. A variable gives the step of the next line.",
                {},
                [&session](const Arguments& a) { set_thermo_interval(session, a, a["steps"]); }});
  add(session, {"status_style",
                "Chooses the columns of the terminal and of `simulation_data_aspherix.csv`, as for "
                "`thermo_style`, in place of the [default ones](reference/keyword-dialect.md#status).",
                {{"terminal <columns:list>", "The columns on the screen and in the log."},
                 {"file <columns:list>", "Those of the file."},
                 {"all <columns:list>", "Both."},
                 {"custom <columns:word+>", "Both, without braces."},
                 {"mode <mode:set|add|remove>",
                  "What is done with the lists. The first `add` or `remove` starts from time, "
                  "step, atoms, ke and cu.",
                  "set"},
                 {"comment_style <text:word>", "What a header of the file starts with."}},
                [&session](const Arguments& a) { set_status_style(session, a); }});
  add(session, thermo_modify_command(session, "status_modify"));
  add(session, {"status_log",
                "Writes the terminal's status lines to a file of their own too.",
                {{"file <file:output>", "Required."},
                 {"format <format:text|csv>",
                  "With `csv`, the values have all their digits, and other columns go into "
                  "`NAME_2.csv`, and so on.",
                  "text"}},
                [&session](const Arguments& a) {
                  (a["format"].text == "csv" ? copy_thermo_to_csv : copy_thermo_to_log)(session, a);
                }});
  add_snapshot_command(session);
  add_keyword_fix(session,
                  {"write_to_file",
                   "Writes a line at intervals, with `$` and `id_` references replaced.",
                   {{"string <text:word>", "Required."},
                    {"file <file:output>", "Required, unless the line goes to the terminal."},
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
