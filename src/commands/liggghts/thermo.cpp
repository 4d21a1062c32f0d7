#include "io/thermo.hpp"

#include "commands/liggghts/commands.hpp"
#include "core/text.hpp"
#include "io/keywords.hpp"
#include "io/periodic_print.hpp"
#include "measure/totals.hpp"
#include "simulation/timestep_check.hpp"

namespace scree {
namespace {

void set_style(Session& session, const Arguments& a) {
  Thermo::Style style;
  for (const Value& word : a.head.list("column"))
    style.columns.push_back(thermo_column(session, word));
  if (!style.columns.empty() && find_named(style.columns, "Step") == nullptr) {
    style.columns.insert(style.columns.begin(), thermo_column(session, {"step", a.head.place}));
  }
  session.thermo.style() = std::move(style);
  session.note_definition("thermo style", a);
}

void modify_style(Thermo::Style& style, const Arguments& a) {
  for (const Clause& clause : a.given) {
    if (clause.values.empty()) continue;
    const Value& value = clause.values[0];
    if (clause.key == "norm") style.normalise = value.yes();
    if (clause.key == "lost") {
      style.on_loss = value.text == "warn" ? Thermo::OnLoss::warn : Thermo::OnLoss::ignore;
      if (value.text == "error") style.on_loss = Thermo::OnLoss::fail;
    }
    if (clause.key != "format") continue;
    const Value& text = clause["format"];
    const NumberFormat format = at(text.place, [&] { return NumberFormat(text.text); });
    if (value.name == "column") {
      style.column_formats.insert_or_assign(value.integer() - 1, format);
    } else {
      (value.text == "int" ? style.integer_format : style.real_format) = format;
    }
  }
}

void add_compute(Session& session, const std::string& pattern, std::string help,
                 std::function<Compute(const Arguments&, Groups)> make) {
  session.add({"compute <ID:id> <group:word> " + pattern,
               std::move(help),
               {},
               [&session, compute = std::move(make)](const Arguments& a) {
                 const std::string& id = a["ID"].text;
                 const Groups group = session.group(a["group"]);
                 if (!session.names.computes.emplace(id, compute(a, group)).second) {
                   a["ID"].place.fail(
                       fmt::format("this compute exists; 'uncompute {}' removes it", id));
                 }
                 session.note_definition("compute " + id, a, group);
               }});
}

Compute properties(const Arguments& a, Groups group) {
  Compute compute;
  for (const Value& word : a.head.list("attribute")) {
    const std::optional<Attribute> attribute = find_attribute(word.text);
    if (!attribute)
      word.place.fail(unexpected_word(word.text, {attribute_names.begin(), attribute_names.end()}));
    compute.components.push_back(Formula::binary(Operation::multiply, formula_for(*attribute),
                                                 formula_for_membership(group)));
  }
  if (compute.components.size() == 1) compute = {.whole = compute.components[0]};
  return compute;
}

void add_computes(Session& session) {
  const Simulation& simulation = session.simulation;
  const auto energy = [&simulation](double (*measure)(const Particles&, const Selection&)) {
    return [&simulation, measure](const Arguments&, Groups group) {
      const auto value = [&simulation, measure, group] {
        return measure(simulation.particles(), {group});
      };
      return Compute{.whole = Formula::input(value), .extensive = true};
    };
  };
  add_compute(session, "ke", "A group's energy of translation.", energy(kinetic_energy));
  add_compute(session, "<style:erotate/sphere|erotate>", "Its energy of rotation.",
              energy(rotational_energy));
  add_compute(session, "com", "Its centre of mass, as outputs 1 to 3.",
              [&session](const Arguments& a, Groups) {
                Compute compute;
                for (const char* axis : {"x", "y", "z"}) {
                  compute.components.push_back(
                      session.names.resolve({"xcm", {}, {{a["group"].text, axis}}}));
                }
                return compute;
              });
  add_compute(
      session, "contact/state <kind:pair|wall|all>",
      "Counts contacts. Outputs: how many there are, how many stick, how many slide, and the mean "
      "share of their friction that they use.",
      [&simulation](const Arguments& a, Groups group) {
        if (group != all_particles)
          a["group"].place.fail("contacts are counted for the group 'all' only");
        Compute compute;
        for (std::size_t k = 0; k < FrictionCensus::names().size(); ++k) {
          compute.components.push_back(Formula::input([&simulation, k, kind = a["kind"].text] {
            return simulation.friction_census(kind != "wall", kind != "pair").values()[k];
          }));
        }
        return compute;
      });
  add_compute(session, "property/atom <attribute:word+>",
              "Attributes of each particle, as in `dump custom`; zero outside the group.",
              properties);
  session.add({"uncompute <ID:word>", "Removes a compute.", {}, [&session](const Arguments& a) {
                 std::ignore =
                     at(a["ID"].place, [&] { return &session.names.compute(a["ID"].text); });
                 session.forget("compute " + a["ID"].text);
               }});
  add_accepted(session, "compute_modify <ID:word>", "particles are always counted anew.",
               {{"dynamic <on:yes|no>", no_effect}});
}

std::optional<OutputFile> print_file(Session& session, const Arguments& a) {
  if (!a.has("file") && !a.has("append")) return std::nullopt;
  const Clause& target = a.one_of({"file", "append"});
  const std::string title =
      a.has("title") ? a["title"].text : "# Fix print output for fix " + a["ID"].text;
  return open_with_title(session, target["file"], target.key == "append",
                         title == "none" ? std::nullopt : std::optional(title));
}

std::unique_ptr<Part> make_print(Session& session, const Arguments& a) {
  const auto text = [&session, word = Word(a["text"])] {
    return expand(word, session.interpreter.variables().substitutions());
  };
  return std::make_unique<PeriodicPrint>(a["every"].integer(), text,
                                         a["screen"].yes() ? &session.log : nullptr,
                                         print_file(session, a));
}

void add_reporting_fixes(Session& session) {
  add_fix(session, {"print <every:natural> <text:word>",
                    "Writes a line every so many steps, with `$` replaced.",
                    {{"file <file:word>", "Writes it to a new file."},
                     {"append <file:word>", "Adds it to a file."},
                     {"title <text:word>", "The file's first line, or `none`."},
                     {"screen <on:yes|no>", "Writes it to the screen and the log.", "yes"}},
                    Forces::do_not_depend_on_it,
                    [&session](const Arguments& a, Groups) { return make_print(session, a); }});
  add_fix(
      session,
      {"check/timestep/gran <every:natural> <rayleigh:positive> <hertz:positive>",
       "Warns if the time step exceeds these fractions of the Rayleigh and Hertz times. Outputs: "
       "the two fractions, and the distance closed in a step over the skin.",
       {{"warn <on:yes|no>", "Warns.", "yes"},
        {"error <on:yes|no>", "Stops instead.", "no"},
        {"vmax <speed:nonnegative>", "Takes particles to be at least this fast.", "0"}},
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, Groups group) {
         return std::make_unique<TimestepCheck>(
             TimestepCheck::Settings{group, a["every"].integer(), a["rayleigh"].real(),
                                     a["hertz"].real(), a["warn"].yes(), a["error"].yes(),
                                     a["vmax"].real()},
             session.log);
       }});
}

}  // namespace

void add_thermo_commands(Session& session) {
  session.add({"thermo <every:value>",
               "Writes a line every so many steps, besides a run's first and last. A variable "
               "gives the step of the next line.",
               {},
               [&session](const Arguments& a) { set_thermo_interval(session, a, a["every"]); }});
  const auto style = [&session](const Arguments& a) { set_style(session, a); };
  session.add(
      {"thermo_style one", "The default columns. A new style undoes `thermo_modify`.", {}, style});
  session.add(
      {"thermo_style custom <column:word+>",
       "Columns: `v_name`, `c_ID`, `c_ID[i]`, `f_ID[i]`, or " + join(thermo_keywords(), ", ") + ".",
       {},
       style});
  session.add({"thermo_modify",
               "Changes the thermo output.",
               {{"lost <reaction:ignore|warn|error>",
                 "What to do when particles have left the box. At first `ignore`."},
                {"norm <on:yes|no>",
                 "Divides energies by the number of particles. At first only in `lj` units."},
                {"format <kind:int|float> <format:word>", "A C format for all columns of a kind."},
                {"format <column:natural> <format:word>", "A C format for one column."},
                {"flush <on:yes|no>", "Has no effect: every line is flushed."},
                {"line one", no_effect}},
               [&session](const Arguments& a) {
                 modify_style(session.thermo.style(), a);
                 session.journal.note_change("thermo style", a.text(), a.words);
               }});
  add_computes(session);
  add_reporting_fixes(session);
}

}  // namespace scree
