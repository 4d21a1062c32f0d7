#include <fmt/ranges.h>

#include "analysis/cell_averages.hpp"
#include "analysis/correlation.hpp"
#include "analysis/time_average.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/output/time_series.hpp"
#include "dialects/liggghts/average_settings.hpp"
#include "io/keywords.hpp"

namespace scree {
namespace {

std::vector<Keyword> timing_keywords(Step default_steps) {
  return {{"write_every_time <time:positive>",
           "The time from one result to the next. By default the output interval."},
          {"sample_every_time <time:positive>",
           fmt::format("The time between samples. By default {} steps.", default_steps)},
          {"running_average <on:switch>", "Each result takes in all earlier ones.", "no"},
          {"file <file:output>", "Gets the results, with the time in the first column."}};
}

std::vector<Keyword> window_keywords(Step default_steps) {
  return timing_keywords(default_steps) +
         std::vector<Keyword>{
             {"moving_average <on:switch>", "Each result takes in the last few.", "no"},
             {"window_size <count:natural>", "How many. Required by `moving_average yes`."}};
}

/// A sample of all particles costs more than one of a few numbers.
constexpr Step steps_between_scalars = 10;
constexpr Step steps_between_fields = 100;

AverageSchedule::Times times_from(const Session& session, const Arguments& a, Step default_steps) {
  const std::optional<double> time = a.optional_real("sample_every_time");
  return {aspherix::output_cadence(session, a, "write_every_time"),
          time ? aspherix::cadence_of(session, *time) : Cadence(default_steps)};
}

AverageSchedule timed_schedule(const Session& session, const Arguments& a, Step default_steps) {
  AverageSchedule schedule{1, std::numeric_limits<std::int64_t>::max(), 1};
  schedule.times = times_from(session, a, default_steps);
  if (a["running_average"].yes()) schedule.window = 0;
  if (!a["moving_average"].yes()) {
    aspherix::refuse(a, "moving_average", "window_size");
  } else if (schedule.window == 0) {
    a["moving_average"].place.fail("an average is either moving or running");
  } else {
    schedule.window = a["window_size"].integer();
  }
  return schedule;
}

/// Writes each row of a table as a line that starts with the time.
std::function<void(const OutputTable&)> timed_rows(Session& session, const Arguments& a,
                                                   const std::string& headings) {
  return [&clock = session.simulation.clock(),
          file = std::make_shared<OutputFile>(open_time_series(
              session, a["file"], "# time " + headings))](const OutputTable& table) {
    for (std::size_t row = 0; row < table.rows(); ++row) {
      file->write(fmt::format(
          "{:.15g} {:.10g}\n", clock.time(),
          fmt::join(std::span(table.values).subspan(row * table.columns, table.columns), " ")));
    }
    file->flush();
  };
}

/// This dialect may leave out the `id_` or the `v_` of what it averages.
Value with_prefix(const Session& session, Value word) {
  if (is_reference(word.text) || std::ranges::count(thermo_keywords(), word.text) > 0) return word;
  const std::string id = word.text.substr(0, word.text.find_first_of("[."));
  const bool is_defined = session.simulation.fixes().has(id) || session.names.computes.contains(id);
  word.text.insert(0, is_defined ? "id_" : "v_");
  return word;
}

/// The names of all results of a command or a variable, and whether each particle has its own.
std::pair<std::vector<Value>, bool> results_of(Session& session, const Value& object) {
  const Value word = with_prefix(session, object);
  if (!word.text.starts_with("id_")) {
    Expression value = reported(session, word);
    value.compile();
    return {{word}, value->per_particle()};
  }
  const std::string id = word.text.substr(3);
  const bool is_fix = session.simulation.fixes().has(id);
  session.definitions.note_use(is_fix ? id : ObjectId::compute(id));
  const Compute source =
      at(word.place, [&] { return session.names.source((is_fix ? "f_" : "c_") + id); });
  if (source.whole && source.components.size() <= 1) return {{word}, source.whole->per_particle()};
  std::vector<Value> words;
  const auto add = [&](const std::string& indices) {
    words.push_back({{word.text + indices, word.place}});
  };
  for (std::size_t k = 1; k <= source.components.size(); ++k) add(fmt::format("[{}]", k));
  if (!words.empty()) return {words, source.components[0].per_particle()};
  const auto [rows, columns] = at(word.place, [&] { return shape_of_table(session, source); });
  for (std::size_t k = 0; k < rows * columns; ++k) {
    add(fmt::format("[{}][{}]", k / columns + 1, k % columns + 1));
  }
  return {words, false};
}

std::unique_ptr<Fix> average_of_each(Session& session, const Arguments& a, Groups group,
                                     const std::vector<Value>& words) {
  const AverageSchedule schedule = timed_schedule(session, a, steps_between_fields);
  if (schedule.window != 1 || a.has("file") || a.has("scalars")) {
    throw Error("each particle's own averages take no scalars, no file, and no earlier results");
  }
  return particle_average(session, a, group, schedule, words);
}

std::unique_ptr<Fix> temporal_average(Session& session, const Arguments& a, Groups group) {
  if (a.has("quantities")) {
    aspherix::refuse(a, "quantities", "object");
    return average_of_each(session, a, group, a.clause("quantities").values);
  }
  auto [words, per_particle] =
      a.has("object") ? results_of(session, a["object"]) : std::pair(std::vector<Value>(), false);
  if (per_particle) return average_of_each(session, a, group, words);
  if (group != all_particles) {
    a["particle_group"].place.fail(
        "single numbers have no group; give it where they are calculated");
  }
  for (const Value& word : listed_words(a, "scalars")) words.push_back(with_prefix(session, word));
  if (words.empty()) throw Error("this needs an object, scalars or quantities");

  TimeAverage::Settings settings{timed_schedule(session, a, steps_between_scalars)};
  for (const Value& word : words) settings.values.push_back(global_reported(session, word));
  settings.unaveraged.resize(words.size());
  settings.names = description_of(a);
  if (a.has("file")) {
    settings.report = [write = timed_rows(session, a, join(texts_of(words)))](
                          Step, const std::vector<double>& means) { write({means.size(), means}); };
  }
  return std::make_unique<TimeAverage>(std::move(settings));
}

std::unique_ptr<Fix> timed_correlation(Session& session, const Arguments& a, Groups /*group*/) {
  const auto [period, between] = times_from(session, a, steps_between_scalars);
  Correlation::Settings settings{between, static_cast<std::size_t>(a["lags"].integer()), period};
  std::vector<Value> words = a.clause("scalars").values;
  for (Value& word : words) word = with_prefix(session, word);
  const std::string headings = take_correlated(session, a, words, settings);
  settings.is_running = a["running_average"].yes();
  settings.in_time = true;
  if (a.has("file")) {
    settings.report = [write = timed_rows(session, a, "lag count " + headings)](
                          Step, const OutputTable& table) { write(table); };
  }
  return std::make_unique<Correlation>(std::move(settings));
}

CommonSettings timed_settings(Session& session, const Arguments& a) {
  return [&session, &a](const std::string& headings) {
    PeriodicAverage::Settings settings{timed_schedule(session, a, steps_between_fields),
                                       description_of(a)};
    if (!a.has("file")) return settings;
    settings.report = [write = timed_rows(session, a, headings)](Step,
                                                                 const PeriodicAverage& average) {
      write(*dynamic_cast<const Tabulated&>(average).table());
    };
    return settings;
  };
}

}  // namespace

void add_average_calculations(Session& session) {
  using Make = std::function<std::unique_ptr<Fix>(Session&, const Arguments&, Groups)>;
  const auto add = [&session](const char* name, std::string help, std::vector<Keyword> keywords,
                              const Make& make) {
    aspherix::add_keyword_fix(
        session, {std::string("calculate ") + name, std::move(help), std::move(keywords),
                  Forces::do_not_depend_on_it,
                  [&session, make](const Arguments& a, const std::string&, Groups group) {
                    session.require_box(a);
                    return make(session, a, group);
                  }});
  };
  const auto timed = [](auto make) {
    return [make](Session& own, const Arguments& a, Groups group) {
      return make(own, a, group, timed_settings(own, a));
    };
  };
  using Keywords = std::vector<Keyword>;
  const Keywords group{aspherix::group_keyword()};
  const Keywords of_fields = group + window_keywords(steps_between_fields);
  const Keyword scalars{"scalars <scalars:list>",
                        "Single numbers, such as `ke`, `v_name` or `id_name[2]`. The `v_` or `id_` "
                        "may be left out."};
  const char* grid_advice =
      "For means in the cells of a grid, use `calculate eulerian_fields`, or `calculate "
      "continuum_fields`, which averages over time too.";
  add("temporal_average",
      "[Averages over time](guides/averages.md#averages-in-the-keyword-dialect). Results: one for each "
      "value, in order.",
      Keywords{{"object <ID:word>", "All results of a command, or a variable."},
               scalars,
               {"quantities <quantities:list>",
                "Or each particle's own means of these, which by default are sampled every 100 "
                "steps."}} +
          group + window_keywords(steps_between_scalars),
      temporal_average);
  add("spatial_average",
      "A [profile](guides/averages.md#profiles): averages over time and over the particles in each bin. "
      "`id_ID[bin][column]` gives its coordinates, its mean count, and then the quantities.",
      profile_keywords() +
          Keywords{{"quantities <quantities:list>",
                    "`density/mass`, `density/number`, attributes, `v_name` or `id_name`. "
                    "Required."},
                   refused("<grid:cell_size|cell_size_relative|properties>", grid_advice)} +
          of_fields,
      timed(profile));
  add_refused(session, "calculate spatio_temporal_average", grid_advice);
  add("histogram",
      "A [histogram](guides/averages.md#histograms) of all samples of a period. `id_ID[bin][column]` "
      "gives its middle, its count and its share. Results: the count, that of the values left out, "
      "the least value and the greatest.",
      Keywords{{"quantities <quantities:list>", "Values of particles, or single numbers."},
               {"contact_property <property:delta|contactArea|heatFlux|force|force_normal|"
                "force_tangential|torque>",
                "Or a value of each contact between particles. Of a vector, it takes the length."},
               {"low <value>", "The lower end of the first bin. Required."},
               {"high <value>", "The upper end of the last bin. Required."},
               {"bins <count:natural>", "How many.", "100"},
               beyond_keyword()} +
          of_fields,
      timed(histogram));
  add("continuum_fields",
      "[Coarse-grained](guides/averages.md#smooth-fields) density, velocity, granular temperature and "
      "stress on a grid, for `dump continuum/vtk`, a file, or `id_ID[cell][column]`.",
      continuum_keywords() + of_fields, timed(continuum));
  add("eulerian_fields", cell_averages_help, cell_average_keywords() + group, cell_averages);
  add("particle_fields", weighted_fields_help, weighted_field_keywords() + group, weighted_fields);
  add("correlation",
      "[Time correlations](guides/averages.md#correlations). `id_ID[lag][column]` gives the lag as a "
      "time, the number of products, and the mean of each product.",
      Keywords{scalars, {"lags <count:natural>", "How many, from a lag of zero on. Required."}} +
          correlation_keywords() + timing_keywords(steps_between_scalars),
      timed_correlation);
}

}  // namespace scree
