#include <algorithm>

#include <fmt/ranges.h>

#include "analysis/meters.hpp"
#include "analysis/time_average.hpp"
#include "base/text.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/meters.hpp"
#include "dialects/common/walls/meshes.hpp"
#include "dialects/liggghts/average_settings.hpp"
#include "particles/attributes.hpp"

namespace scree {
namespace {

constexpr SieveWords liggghts_sieve_words{"sieveSize", "sieveSpacing", "sieveStiffness",
                                          "sieveDamping"};

struct Table {
  std::vector<std::string> headings;
  std::vector<std::vector<Expression>> columns;
};

void add_vector_columns(Session& session, const Value& word, Table& table) {
  Reference name = reference_in(word.text);
  if (name.name.starts_with("id_")) name.name = session.names.as_fix_or_compute(name.name);
  session.definitions.note_use(name.name.starts_with("c_") ? ObjectId::compute(name.name.substr(2))
                                                           : ObjectId(name.name.substr(2)));
  const Compute found = session.names.source(name.name);
  const bool is_table = name.indices.empty() ? found.components.empty() && !found.whole
                                             : found.rows || !found.array.empty();
  const auto [rows, columns] =
      is_table && !found.contacts
          ? shape_of_table(session, found)
          : std::pair<std::size_t, std::size_t>(session.names.elements(name).size(), 1);
  const bool whole_table = name.indices.empty() && columns > 1;
  for (std::int64_t k = 1; std::cmp_less_equal(k, whole_table ? columns : 1); ++k) {
    table.headings.push_back(whole_table ? fmt::format("{}[{}]", name.name, k) : word.text);
    std::vector<Expression>& column = table.columns.emplace_back();
    while (column.size() < rows) {
      Reference element{name.name, {std::ssize(column) + 1}};
      if (is_table) element.indices.push_back(name.indices.empty() ? k : name.indices[0]);
      column.emplace_back([&session, element] { return session.names.column(element); });
    }
    if (column.size() != table.columns[0].size()) {
      throw Error("this vector has a different length from the values before it");
    }
  }
}

std::string lines_of(Step step, const std::vector<double>& values, std::size_t columns,
                     bool is_vector) {
  if (!is_vector) return fmt::format("{} {:g}\n", step, fmt::join(values, " "));
  std::string text = fmt::format("{} {}\n", step, values.size() / columns);
  for (std::size_t row = 0; row < values.size() / columns; ++row) {
    text += fmt::format("{} {:g}\n", row + 1,
                        fmt::join(std::span(values).subspan(row * columns, columns), " "));
  }
  return text;
}

std::function<void(Step, const std::vector<double>&)> reporter(Session& session, const Arguments& a,
                                                               const Table& table) {
  const bool is_vector = a["mode"].text == "vector";
  std::vector<std::string> titles{
      "# Time-averaged data for fix " + a["ID"].text,
      "# TimeStep " + (is_vector ? "Number-of-rows" : join(table.headings))};
  if (is_vector) titles.push_back("# Row " + join(table.headings));
  return [is_vector, columns = table.columns.size(), write = average_file(session, a, titles)](
             Step step, const std::vector<double>& values) {
    write(lines_of(step, values, columns, is_vector));
  };
}

std::unique_ptr<Fix> average_in_time(Session& session, const Arguments& a) {
  Table table;
  for (const Value& word : a.head.list("value")) {
    if (a["mode"].text == "vector") {
      at(word.place, [&] { add_vector_columns(session, word, table); });
    } else {
      table.headings.push_back(word.text);
      table.columns.push_back({global_reported(session, word)});
    }
  }

  TimeAverage::Settings settings{schedule_from(a)};
  std::vector<bool> unaveraged(table.columns.size());
  for (const Clause& clause : a.given) {
    if (clause.key != "off") continue;
    if (clause["column"].integer() > std::ssize(unaveraged)) {
      clause["column"].place.fail("there is no such value");
    }
    unaveraged[clause["column"].integer() - 1] = true;
  }
  for (std::size_t row = 0; row < table.columns[0].size(); ++row) {
    for (const std::vector<Expression>& column : table.columns) {
      settings.values.push_back(column[row]);
    }
    settings.unaveraged.insert(settings.unaveraged.end(), unaveraged.begin(), unaveraged.end());
  }
  settings.names = join(table.headings);
  if (a.has("file")) settings.report = reporter(session, a, table);
  return std::make_unique<TimeAverage>(std::move(settings));
}

std::unique_ptr<Fix> correlate(Session& session, const Arguments& a) {
  const Step every = a["every"].integer();
  const Step period = a["period"].integer();
  Correlation::Settings settings{every, static_cast<std::size_t>(a["lags"].integer()), period};
  settings.first_step = a["start"].integer();
  settings.is_running = a["ave"].text == "running";
  if (period % every != 0 || (!settings.is_running && a["lags"].integer() - 1 > period / every)) {
    a["period"].place.fail(
        "<period> must be a multiple of the steps between samples, and at least (<lags> - 1) times "
        "<every>");
  }
  const std::string headings = take_correlated(session, a, a.head.list("value"), settings);
  if (a.has("file")) {
    settings.report = [write = average_file(session, a,
                                            {"# Time-correlated data for fix " + a["ID"].text,
                                             "# Timestep Number-of-time-windows",
                                             "# Index TimeDelta Ncount " + headings})](
                          Step step, const OutputTable& table) {
      write(lines_of(step, table.values, table.columns, true));
    };
  }
  return std::make_unique<Correlation>(std::move(settings));
}

std::unique_ptr<Fix> count_flow(Session& session, const Arguments& a, Groups group) {
  const Clause& side = a.one_of({"vec_side", "point_at_outlet"});
  const bool removes = a["delete_atoms"].yes();
  FlowMeterSettings settings{
      .id = a["ID"].text,
      .group = group,
      .outside = {side.vector(), side.key == "point_at_outlet", a.has("inside_out")},
      .counts_once = a["count"].text == "once",
      .removes = removes,
      .rate_window = a["rate_window"].integer(),
      .quantities = {
          {"deleted_mass", removes ? Expression([] { return formula_for(Attribute::mass); }) : 0},
          {"deleted_count", removes ? 1 : 0}}};

  meter_at_mesh(session, a["mesh"], settings);
  take_residence_keywords(session, a, settings);
  if (a.has("sum_property")) {
    const Value& name = a["sum_property"];
    settings.quantities.emplace_back(
        name.text, particle_column(session, {"f_" + name.text, name.place}).value);
  }
  if (a.words[3].text.ends_with("sieve")) {
    settings.sieve = sieve_from(a, liggghts_sieve_words);
    settings.sieve->passes_clumps = a.has("sieveMultiSphereCanPass");
  }
  const bool timed = a.has("writeTime");
  const auto file = std::make_shared<std::optional<OutputFile>>(
      file_from(session, a, fmt::format("# ID {}diameter x y z u v w", timed ? "time " : "")));
  if (*file || a["screen"].yes()) {
    settings.report = [file, timed, log = a["screen"].yes() ? &session.log : nullptr](
                          double time, std::span<const double> row) {
      const std::string line =
          fmt::format("{:.0f} {}{:.4g}", row[0], timed ? fmt::format("{:g} ", time) : "",
                      fmt::join(row.subspan(2), " "));
      if (log != nullptr) log->line(line);
      if (std::optional<OutputFile>& target = *file) {
        target->write(line + '\n');
        target->flush();
      }
    };
  }
  return make_flow_meter(std::move(settings), session.simulation.edit_labels());
}

}  // namespace

std::vector<Keyword> correlation_keywords() {
  return {{"type <pairs:auto|upper|lower|auto/upper|auto/lower|full>",
           "Which pairs of inputs are correlated. `auto` correlates each input with later samples "
           "of itself, `upper` with those of the inputs listed after it, and `lower` with those of "
           "the inputs listed before it. `auto/upper` and `auto/lower` combine two of these, and "
           "`full` takes all pairs.",
           "auto"},
          {"prefactor <factor>", "A factor by which all correlation values are multiplied.", "1"}};
}

std::string take_correlated(Session& session, const Arguments& a, const std::vector<Value>& words,
                            Correlation::Settings& settings) {
  const std::string& type = a["type"].text;
  const auto has = [&](const char* part) {
    return type == "full" || type.find(part) != std::string::npos;
  };
  // For a later value that comes before the earlier one, is the same, or comes after it.
  const std::array<bool, 3> is_wanted{has("lower"), has("auto"), has("upper")};
  std::vector<std::string> headings;
  for (std::size_t i = 0; i < words.size(); ++i) {
    settings.values.push_back(global_reported(session, words[i]));
    for (std::size_t j = 0; j < words.size(); ++j) {
      if (!is_wanted[(j >= i ? 1 : 0) + (j > i ? 1 : 0)]) continue;
      settings.pairs.emplace_back(i, j);
      headings.push_back(words[i].text + '*' + words[j].text);
    }
  }
  if (settings.pairs.empty()) throw Error("this has no pair of values to correlate");
  settings.factor = a["prefactor"].real();
  settings.description = description_of(a);
  return join(headings);
}

void add_average_commands(Session& session) {
  add_fix(session,
          {"ave/time <every:natural> <samples:natural> <period:natural> <value:references>",
           "Computes [time averages](guides/averages.md) of global values, such as the force on a "
           "wall.\n\n"
           "A result is produced at each step that is a multiple of `period`. It is the mean of "
           "`samples` samples, taken `every` steps apart and ending at that step. `period` must be "
           "a multiple of `every`, and at least `samples` times `every`. Each input is `v_name`, "
           "`c_ID`, `f_ID`, or an element such as `c_ID[i]`. The group is not used.\n\n"
           "Outputs: the latest averages, as `f_ID` for a single input or `f_ID[1]`, `f_ID[2]` and "
           "so on for several. They are zero until the first result.",
           std::vector<Keyword>{
               {"mode <mode:scalar|vector>",
                "With `scalar`, each input is a single number. With `vector`, each is a whole "
                "vector or table of a compute or a fix, and is averaged element by element.",
                "scalar"},
               {"off <column:natural>",
                "Reports the last sample of one input instead of its average. The inputs are "
                "numbered from 1."}} +
               average_keywords(),
           Forces::do_not_depend_on_it,
           [&session](const Arguments& a, Groups) { return average_in_time(session, a); }});
  add_field_average_commands(session);
  std::vector<Keyword> correlating = average_keywords() + correlation_keywords();
  std::erase_if(correlating, [](const Keyword& keyword) {
    return keyword.pattern.syntax().starts_with("ave window");
  });
  add_fix(session,
          {"ave/correlate <every:natural> <lags:natural> <period:natural> <value:references>",
           "Computes [time correlation functions](guides/averages.md#correlations) of global "
           "values: the mean of A(t) B(t + τ) for a series of lags τ.\n\n"
           "The inputs are sampled every `every` steps; each is `v_name`, `c_ID`, `f_ID`, or an "
           "element such as `c_ID[i]`. `lags` is the number of lags, which are 0, `every`, 2 × "
           "`every` steps, and so on. A result is produced at each multiple of `period`, which "
           "must be a multiple of `every`, and at least the longest lag. The means of the inputs "
           "are not subtracted.\n\n"
           "Outputs: the table `f_ID[lag][column]`. Its columns are the lag in time steps, the "
           "number of products that were averaged, and the correlation of each pair of inputs.",
           correlating, Forces::do_not_depend_on_it,
           [&session](const Arguments& a, Groups) { return correlate(session, a); }});
  const std::vector<Keyword> of_meter =
      std::vector<Keyword>{
          {"mesh <mesh:word>",
           "The ID of the mesh at which particles are counted. If the mesh moves, `vec_side` and "
           "`point_at_outlet` move with it. Required."},
          {"vec_side <x> <y> <z>",
           "A vector that points to the outlet side of the mesh. Particles are counted when they "
           "cross to that side. Either `vec_side` or `point_at_outlet` is required."},
          {"point_at_outlet <x> <y> <z>",
           "A point on the outlet side of the mesh, as an alternative to `vec_side`."},
          {"inside_out",
           "Swaps the two sides, so that particles are counted when they cross in the opposite "
           "direction."},
          {"count <times:once|multiple>",
           "Whether a particle is counted only at its first crossing (`once`) or at every crossing "
           "(`multiple`).",
           "multiple"},
          {"delete_atoms <on:yes|no>",
           "With `yes`, particles are deleted as soon as they are counted.", "no"},
          {"rate_window <steps:natural>",
           "The number of most recent time steps over which the flow rates are averaged.", "1000"},
          {"file <file:output>",
           "Writes a line for each counted particle to this file, with its ID, diameter, position "
           "and velocity. Any existing file is replaced."},
          {"append <file:output>",
           "Appends a line for each counted particle to this file, with its ID, diameter, position "
           "and velocity."},
          {"screen <on:yes|no>",
           "Whether the line for each counted particle is written to the screen and the log.",
           "no"},
          {"writeTime",
           "Adds the time of the crossing to the line for each counted particle, after its ID."},
          {"sum_property <name:word>",
           "Sums this `fix property/atom` over the counted particles, and reports the sum as "
           "`f_ID[7]`."}} +
      residence_keywords();
  const auto meter = [&session](const Arguments& a, Groups group) {
    return count_flow(session, a, group);
  };
  add_fix(session,
          {"massflow/mesh",
           "Measures the mass and number of the particles of a group whose centres cross a mesh in "
           "one direction, and their flow rates.\n\n"
           "The mesh of a [flow meter](guides/insertion.md#flow-meters-and-residence-times) is not "
           "listed in any wall, so that particles can pass through it.\n\n"
           "Outputs: the total mass (`f_ID[1]`) and number (2) of the counted particles, the mass "
           "flow rate (3), the number per unit time (4), and the mass (5) and number (6) of the "
           "deleted particles. The per-particle value `f_massflow_ID`, where ID is the ID of this "
           "fix, marks the particles that have been counted.",
           of_meter, Forces::do_not_depend_on_it, meter});
  add_fix(
      session,
      {"massflow/mesh/sieve",
       "Makes a mesh without holes act as a [sieve](guides/tracking.md#screens), and measures the "
       "flow of the particles that pass through it.\n\n"
       "Each time that a sphere comes into contact with the mesh, it passes with a probability "
       "that depends on its diameter and on the size and spacing of the openings. Otherwise a "
       "spring and a dashpot hold it back, without friction. The mesh may move, but must not also "
       "be listed in a wall.\n\n"
       "Outputs, as for [fix massflow/mesh](commands/liggghts/fix_massflow_mesh.md): the total "
       "mass (`f_ID[1]`) and number (2) of the particles that have passed, the mass flow rate (3), "
       "the number per unit time (4), and the mass (5) and number (6) of the deleted particles.",
       sieve_keywords(liggghts_sieve_words) +
           std::vector<Keyword>{{"sieveMultiSphereCanPass",
                                 "Lets the spheres of a clump pass, each tested by itself. By "
                                 "default, clumps never pass."}} +
           of_meter,
       Forces::depend_on_it, meter});
}

}  // namespace scree
