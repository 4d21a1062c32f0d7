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
  return {
      {"write_every_time <time:positive>",
       "The time between two results, which is also the period that each result covers. By default "
       "it is the interval of [write_output_timestep](commands/keyword/write_output_timestep.md)."},
      {"sample_every_time <time:positive>",
       fmt::format("The time between two samples. By default it is {} time steps.", default_steps)},
      {"running_average <on:switch>",
       "With `yes`, each result is the average over all periods since the start.", "no"},
      {"file <file:output>",
       "Writes each result to this text file, with the time in the first column."}};
}

std::vector<Keyword> window_keywords(Step default_steps) {
  return timing_keywords(default_steps) +
         std::vector<Keyword>{
             {"moving_average <on:switch>",
              "With `yes`, each result is the average over the last `window_size` periods.", "no"},
             {"window_size <count:natural>",
              "The number of periods in a moving average. Required by `moving_average yes`."}};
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
    a["moving_average"].place.fail("'moving_average' and 'running_average' cannot both be on");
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
    throw Error(
        "per-particle averages cannot be combined with 'scalars', 'file', 'running_average' or "
        "'moving_average'");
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
        "an average of global values cannot have a group; give 'particle_group' in the command "
        "that calculates them");
  }
  for (const Value& word : listed_words(a, "scalars")) words.push_back(with_prefix(session, word));
  if (words.empty()) throw Error("nothing to average: give 'object', 'scalars' or 'quantities'");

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
                        "The global values to sample, such as `ke`, `v_name` or `id_name[2]`. The "
                        "prefix `v_` or `id_` may be left out."};
  const char* grid_advice =
      "For means in the cells of a grid, use `calculate eulerian_fields`, or `calculate "
      "continuum_fields`, which averages over time too.";
  add("temporal_average",
      "Averages global values, or the values of each particle, over time.\n\n"
      "Name the global values with `scalars`, `object` or both, or the per-particle values with "
      "`quantities`. They are sampled at the interval `sample_every_time`, and their "
      "[mean](guides/averages.md#averages-in-the-keyword-dialect) is updated at the interval "
      "`write_every_time`. Per-particle averages cannot have a `file`, and cannot be running or "
      "moving averages.\n\n"
      "The results `id_ID[1]`, `id_ID[2]` and so on are the means in the order of the values, with "
      "those of `object` first. They are zero until the first period has ended. Periods end at "
      "multiples of `write_every_time`, so the first may be shorter.",
      Keywords{{"object <ID:word>",
                "The ID of a command, to average all of its results, or the name of a variable."},
               scalars,
               {"quantities <quantities:list>",
                "Per-particle values, such as `vx` or `v_name`, for which each particle gets its "
                "own average. By default they are sampled every 100 time steps."}} +
          group + window_keywords(steps_between_scalars),
      temporal_average);
  add("spatial_average",
      "Computes a profile: the averages of particle quantities in layers or bins of the box, and "
      "over time.\n\n"
      "Divide the box into layers along one, two or three axes. Each sphere belongs to the "
      "[bin](guides/averages.md#profiles) that holds its centre.\n\n"
      "The result is a table with a row for each bin, read as `id_ID[bin][column]`. Its columns "
      "are the coordinates of the bin's middle, the mean number of spheres in it, and then the "
      "`quantities`.",
      profile_keywords() +
          Keywords{
              {"quantities <quantities:list>",
               "The quantities to average: `density/mass`, `density/number`, particle attributes "
               "such as `vx`, or per-particle values `v_name` and `id_name`. Required."},
              refused("<grid:cell_size|cell_size_relative|properties>", grid_advice)} +
          of_fields,
      timed(profile));
  add_refused(session, "calculate spatio_temporal_average", grid_advice);
  add("histogram",
      "Computes a histogram of particle values, contact values or global values.\n\n"
      "Give either `quantities` or `contact_property`. All samples of a period go into one "
      "[histogram](guides/averages.md#histograms).\n\n"
      "`id_ID[bin][column]` reads the histogram, whose columns are the middle of the bin, its "
      "count, and its fraction of the total count. The results `id_ID[1]` to `id_ID[4]` are the "
      "total count, the number of values that were left out, the smallest value and the largest "
      "value.",
      Keywords{{"quantities <quantities:list>",
                "The values to count: either per-particle values, such as `radius` or `v_name`, or "
                "global values."},
               {"contact_property <property:delta|contactArea|heatFlux|force|force_normal|"
                "force_tangential|torque>",
                "Counts a value of each contact between particles, where `delta` is the overlap. "
                "For a force or a torque, the magnitude is counted."},
               {"low <value>", "The lower end of the first bin. Required."},
               {"high <value>", "The upper end of the last bin. Required."},
               {"bins <count:natural>", "The number of bins, which are of equal width.", "100"},
               beyond_keyword()} +
          of_fields,
      timed(histogram));
  add("continuum_fields",
      "Computes smooth fields of density, velocity, granular temperature and stress on a grid, by "
      "coarse-graining the particles in space and averaging over time.\n\n"
      "Each particle and each contact is spread with a Gaussian kernel of the given `width`. See "
      "[smooth fields](guides/averages.md#smooth-fields) for the definitions and the order of the "
      "columns.\n\n"
      "Formulas read the fields as `id_ID[cell][column]`. The keyword `file` writes them as text, "
      "and [output_file](commands/keyword/output_file.md) with `content fields` and `command_id` "
      "writes them for ParaView.",
      continuum_keywords() + of_fields, timed(continuum));
  add("eulerian_fields", cell_averages_help, cell_average_keywords() + group, cell_averages);
  add("particle_fields", weighted_fields_help, weighted_field_keywords() + group, weighted_fields);
  add("correlation",
      "Computes time correlation functions of global values.\n\n"
      "For each lag τ, the [correlation](guides/averages.md#correlations) is the mean of A(t) B(t "
      "+ τ), where B is A itself by default. The means of A and B are not subtracted. The lags are "
      "multiples of `sample_every_time`.\n\n"
      "The result is a table with a row for each lag, read as `id_ID[lag][column]`. Its columns "
      "are the lag as a time, the number of products that were averaged, and then the mean of each "
      "product.",
      Keywords{
          scalars,
          {"lags <count:natural>", "The number of lags, including the lag of zero. Required."}} +
          correlation_keywords() + timing_keywords(steps_between_scalars),
      timed_correlation);
}

}  // namespace scree
