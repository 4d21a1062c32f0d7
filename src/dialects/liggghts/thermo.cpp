#include "io/text/thermo.hpp"

#include "analysis/timestep_check.hpp"
#include "base/text.hpp"
#include "dialects/common/output/thermo.hpp"
#include "dialects/liggghts/commands.hpp"
#include "io/keywords.hpp"
#include "io/text/periodic_print.hpp"
#include "particles/totals.hpp"

namespace scree {
namespace {

void set_style(Session& session, const Arguments& a) {
  const Value* layout = a.head.find("style");
  Thermo::Style style{.on_loss = session.thermo.style().on_loss,
                      .multi_line = layout != nullptr && layout->text == "multi"};
  for (const Value& word : a.head.list("column")) {
    style.columns.push_back(thermo_column(session, word));
  }
  if (!style.columns.empty() && find_named(style.columns, "Step") == nullptr) {
    style.columns.insert(style.columns.begin(), thermo_column(session, {"step", a.head.place}));
  }
  session.thermo.style() = std::move(style);
  session.note_definition(ObjectId::setting("thermo style"), a);
}

std::unique_ptr<Fix> make_print(Session& session, const Arguments& a) {
  const auto text = [&session, word = Word(a["text"])] {
    return expand(word, session.interpreter.variables().substitutions());
  };
  return std::make_unique<PeriodicPrint>(
      a["every"].integer(), text, a["screen"].yes() ? &session.log : nullptr,
      file_from(session, a,
                a.has("title") ? a["title"].text : "# Fix print output for fix " + a["ID"].text));
}

void add_reporting_fixes(Session& session) {
  add_fix(
      session,
      {"print <every:natural> <text:word>",
       "Prints a line of text at regular intervals during a run.\n\n"
       "`every` is the interval in time steps. Put `text` in quotes: each `${name}` or "
       "`$(formula)` in it is then replaced by its current value whenever the line is printed. The "
       "group is not used.",
       {{"file <file:output>", "Writes the lines to this file, replacing any existing file."},
        {"append <file:output>", "Appends the lines to this file."},
        {"title <text:word>",
         "The first line of the file, or `none` to omit it. The default is a comment that names "
         "the fix."},
        {"screen <on:yes|no>", "Whether the lines are written to the screen and the log.", "yes"}},
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, Groups) { return make_print(session, a); }});
  add_fix(session,
          {"check/timestep/gran <every:positive> <rayleigh:positive> <hertz:positive>",
           "Checks during a run that the time step is a small enough fraction of the Rayleigh time "
           "and the Hertz contact time.\n\n"
           "`every` is the interval between checks, in time steps. `rayleigh` and `hertz` are the "
           "largest acceptable ratios of the time step to these two times, such as 0.2. The Hertz "
           "time is estimated for the fastest possible impact between two particles, or between a "
           "particle and a moving wall. See [choosing a time step](guides/time-step.md).\n\n"
           "Outputs: `f_ID[1]` is the time step divided by the Rayleigh time, `f_ID[2]` is the "
           "time step divided by the Hertz time, and `f_ID[3]` is the distance by which two bodies "
           "can approach in one step, divided by the neighbour list skin.",
           {{"warn <on:yes|no>", "Whether a warning is printed when a limit is exceeded.", "yes"},
            {"error <on:yes|no>", "Whether exceeding a limit stops the run with an error.", "no"},
            {"vmax <speed:nonnegative>",
             "A lower bound on the particle speed that is used to estimate the Hertz time.", "0"}},
           Forces::do_not_depend_on_it,
           [&session](const Arguments& a, Groups group) {
             return std::make_unique<TimestepCheck>(
                 TimestepCheck::Settings{group, std::max<Step>(1, a["every"].whole_part()),
                                         a["rayleigh"].real(), a["hertz"].real(), a["warn"].yes(),
                                         a["error"].yes(), a["vmax"].real()},
                 session.log);
           }});
}

}  // namespace

void add_thermo_commands(Session& session) {
  session.add({"thermo <every:value>",
               "Sets how often a line of thermo output (the table of global values on the screen "
               "and in the log) is written during a run.\n\n"
               "`every` is the interval in time steps. The first and last steps of a run always "
               "get a line, and with 0 only they do. If `every` is `v_name`, the variable gives "
               "the step number of the next line. [thermo_style "
               "custom](commands/liggghts/thermo_style_custom.md) chooses the columns.",
               {},
               [&session](const Arguments& a) { set_thermo_interval(session, a, a["every"]); }});
  const auto style = [&session](const Arguments& a) { set_style(session, a); };
  session.add({"thermo_style <style:one|multi>",
               "Selects the default columns for the thermo output that is written to the screen "
               "and the log during a run.\n\n"
               "The columns are the step, the number of particles, the kinetic energy, the CPU "
               "time and, if a face of the box follows the particles (boundary `s` or `m`), the "
               "volume of the box. `one` prints them on one line, and `multi` prints them with "
               "their names on several lines. Any `thermo_style` command resets the settings of "
               "`thermo_modify`, except for `lost`.",
               {},
               style});
  session.add({"thermo_style custom <column:word+>",
               "Chooses the columns of the thermo output that is written to the screen and the log "
               "during a run.\n\n"
               "A column is a variable (`v_name`), an output of a compute (`c_ID`, `c_ID[i]`) or "
               "of a fix (`f_ID`, `f_ID[i]`), or a thermo keyword. The step number is added as the "
               "first column if it is not listed.\n\n"
               "Common keywords are `step`, `time`, `dt` (the time step), `atoms` (the number of "
               "particles), `ke` and `erotate` (the translational and rotational kinetic energy), "
               "`vol` (the volume of the box) and `cpu` (the seconds that the run has taken). The "
               "full list is: xlat, ylat, zlat, " +
                   join(thermo_keywords(), ", ") + ".",
               {},
               style});
  session.add(thermo_modify_command(session, "thermo_modify"));
  session.add({"thermo_log <file:output>",
               "Copies the thermo output, with its column headings, to a file of its own.\n\n"
               "The output still goes to the screen and the log too.",
               {},
               std::bind_front(copy_thermo_to_log, std::ref(session))});
  session.add({"thermo_csv <file:output>",
               "Copies the thermo output to a new CSV file, with all significant digits.\n\n"
               "If the columns change later in the script, the output continues in `NAME_2.csv`, "
               "then in `NAME_3.csv`, and so on, where `NAME.csv` is the given file.",
               {},
               std::bind_front(copy_thermo_to_csv, std::ref(session))});
  add_reporting_fixes(session);
}

}  // namespace scree
