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
  const Reference name = reference_in(word.text);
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
      throw Error("this has another length than the values before it");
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
        "this must be a multiple of the steps between samples, and hold the longest lag");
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
           "Each value is multiplied by later samples of itself, of the values after it, of those "
           "before it, or of several of these.",
           "auto"},
          {"prefactor <factor>", "Multiplies the means.", "1"}};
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
           "At each multiple of the period, averages the last samples of `v_name`, `c_ID`, `f_ID` "
           "or their elements. Outputs: the averages.",
           std::vector<Keyword>{
               {"mode <mode:scalar|vector>", "`vector` takes whole lists and tables.", "scalar"},
               {"off <column:natural>", "Gives that value's last sample, not its mean."}} +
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
           "[Time correlations](guides/averages.md#correlations) of single numbers. `f_ID[lag][column]` "
           "gives the lag in steps, the number of products, and the mean of each product.",
           correlating, Forces::do_not_depend_on_it,
           [&session](const Arguments& a, Groups) { return correlate(session, a); }});
  const std::vector<Keyword> of_meter =
      std::vector<Keyword>{
          {"mesh <mesh:word>", "Required. The next two move with it."},
          {"vec_side <x> <y> <z>", "The direction that counts."},
          {"point_at_outlet <x> <y> <z>", "Or a point on the far side."},
          {"inside_out", "Counts the other direction."},
          {"count <times:once|multiple>", "How often one particle can count.", "multiple"},
          {"delete_atoms <on:yes|no>", "Removes what it counts.", "no"},
          {"rate_window <steps:natural>", "The rates are means over this many steps.", "1000"},
          {"file <file:output>", "A new file with a line for each particle."},
          {"append <file:output>", "Adds those lines to a file."},
          {"screen <on:yes|no>", "Writes them to the screen and the log.", "no"},
          {"writeTime", "They have the time too."},
          {"sum_property <name:word>",
           "Output 7 is the sum of this `fix property/atom` over the particles."}} +
      residence_keywords();
  const auto meter = [&session](const Arguments& a, Groups group) {
    return count_flow(session, a, group);
  };
  add_fix(session,
          {"massflow/mesh",
           "Counts the particles whose centres cross a mesh. Outputs: mass, count, their rates, "
           "and the mass and count deleted. `f_massflow_ID` marks the counted.",
           of_meter, Forces::do_not_depend_on_it, meter});
  add_fix(
      session,
      {"massflow/mesh/sieve",
       "Makes a mesh a [screen](guides/tracking.md#screens), and counts what passes as `massflow/mesh` "
       "does.",
       sieve_keywords(liggghts_sieve_words) +
           std::vector<Keyword>{
               {"sieveMultiSphereCanPass", "Each sphere of a clump may pass by itself."}} +
           of_meter,
       Forces::depend_on_it, meter});
}

}  // namespace scree
