#include <fmt/ranges.h>

#include "analysis/averages.hpp"
#include "analysis/cell_averages.hpp"
#include "analysis/continuum.hpp"
#include "analysis/weighted_fields.hpp"
#include "base/text.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "dialects/liggghts/average_settings.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

Keyword value_keyword(std::string help) { return {"<value:word>", std::move(help)}; }

std::string rows_of(const PeriodicAverage& average, std::string_view indent) {
  const OutputTable& table = *dynamic_cast<const Tabulated&>(average).table();
  std::string text;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    text += fmt::format(
        "{}{} {:g}\n", indent, row + 1,
        fmt::join(std::span(table.values).subspan(row * table.columns, table.columns), " "));
  }
  return text;
}

std::size_t row_count(const PeriodicAverage& average) {
  return dynamic_cast<const Tabulated&>(average).table()->rows();
}

/// With a file, each average is a line of its step and its number of rows, and then those.
PeriodicAverage::Settings common_settings(Session& session, const Arguments& a,
                                          const std::string& kind, const std::string& headings) {
  PeriodicAverage::Settings settings{schedule_from(a), description_of(a)};
  if (!a.has("file")) return settings;
  settings.report = [has_steps = !a.has("write_ts") || a["write_ts"].yes(),
                     write = average_file(session, a,
                                          {fmt::format("# {} data for fix {} and group {}", kind,
                                                       a["ID"].text, a["group"].text),
                                           "# Timestep Number-of-bins", "# Bin " + headings})](
                        Step step, const PeriodicAverage& average) {
    if (!writes_output()) return;
    write((has_steps ? fmt::format("{} {}\n", step, row_count(average)) : "") +
          rows_of(average, "  "));
  };
  return settings;
}

PeriodicAverage::Settings histogram_settings(Session& session, const Arguments& a,
                                             const std::string& headings) {
  PeriodicAverage::Settings common{schedule_from(a), description_of(a)};
  if (a.has("file")) {
    common.report =
        [write = average_file(
             session, a,
             {"# Histogrammed data for fix " + a["ID"].text,
              "# TimeStep Number-of-bins Total-counts Missing-counts Min-value Max-value",
              "# Bin " + headings})](Step step, const PeriodicAverage& average) {
          write(fmt::format("{} {} {:g}\n{}", step, row_count(average),
                            fmt::join(average.outputs(), " "), rows_of(average, "")));
        };
  }
  return common;
}

}  // namespace

std::vector<Value> values_of(const Arguments& a) {
  std::vector<Value> values;
  for (const Clause& clause : a.given) {
    if (clause.key != "value" && clause.key != "quantities") continue;
    values.insert(values.end(), clause.values.begin(), clause.values.end());
  }
  if (values.empty()) throw Error("this needs at least one value to average");
  return values;
}

std::unique_ptr<Fix> particle_average(Session& session, const Arguments& a, Groups group,
                                      const AverageSchedule& schedule,
                                      const std::vector<Value>& words) {
  std::vector<Expression> values;
  values.reserve(words.size());
  for (const Value& word : words) values.push_back(particle_column(session, word).value);
  return make_particle_average({schedule, description_of(a)}, id_in(a), group, std::move(values),
                               session.simulation.edit_labels());
}

std::unique_ptr<Fix> continuum(Session& session, const Arguments& a, Groups group,
                               const CommonSettings& common) {
  Continuum::Layout layout{group, a["width"].real()};
  if (a.has("cells")) layout.cells = a.clause("cells").vector();
  if (a.has("region")) layout.limits = session.region(a["region"]).bounds();
  std::string headings = "x y z";
  for (const auto& [name, components] : Continuum::fields) {
    for (int k = 0; k < components; ++k) {
      headings += fmt::format(" {}", name);
      if (components > 1) headings += '_';
      if (components > 3) headings += "xyz"[k / 3];
      if (components > 1) headings += "xyz"[k % 3];
    }
  }
  return std::make_unique<Continuum>(common(headings), layout, session.simulation);
}

std::unique_ptr<Fix> cell_averages(Session& session, const Arguments& a, Groups group) {
  CellAverages::Settings settings{group, a["cell_size_relative"].real()};
  if (a.has("basevolume_region")) settings.region = session.region(a["basevolume_region"]);
  return std::make_unique<CellAverages>(std::move(settings));
}

std::unique_ptr<Fix> weighted_fields(Session& session, const Arguments& a, Groups group) {
  using Shape = SmoothingKernel::Shape;
  const std::map<std::string, Shape> shapes{
      {"Top_Hat", Shape::top_hat}, {"Gaussian", Shape::gaussian}, {"Wendland", Shape::wendland}};
  const SmoothingKernel kernel{shapes.at(a["kernel_type"].text), a["kernel_radius"].real()};
  const Value& wanted = a["compute"];
  if (wanted.text != "stress" && kernel.shape == Shape::top_hat) {
    wanted.place.fail("a top hat has no gradient; give kernel_type Gaussian or Wendland");
  }
  const Engine& simulation = session.simulation;
  auto fields = std::make_unique<Calculation>(Compute());
  const auto add = [&](const char* name, auto work_out) {
    const std::vector<Formula> columns =
        columns_of(simulation, 9, [=, &simulation] { return work_out(simulation, group, kernel); });
    fields->parts[name].components = columns;
    std::ranges::copy(columns, std::back_inserter(fields->compute.components));
  };
  if (wanted.text != "strain") add("stressTensor_", weighted_stresses);
  if (wanted.text != "stress") add("strainTensor_", weighted_strains);
  return fields;
}

std::vector<Keyword> continuum_keywords() {
  return {{"width <width:positive>",
           "The standard deviation of the smoothing, about one diameter. Required."},
          {"cells <x:natural> <y:natural> <z:natural>",
           "How many along each axis. With 1, it averages over that axis. By default they are as "
           "wide as the smoothing."},
          {"region <region:word>", "The grid covers only the block around this region."}};
}

std::vector<Keyword> cell_average_keywords() {
  return {{"cell_size_relative <width:positive>",
           "The least width of a cell, in largest diameters. Required."},
          {"basevolume_region <region:word>", "A cell's volume is what lies in this region."}};
}

std::vector<Keyword> weighted_field_keywords() {
  return {{"kernel_radius <radius:positive>", "How far the smoothing reaches. Required."},
          {"kernel_type <shape:Top_Hat|Gaussian|Wendland>", "Its shape.", "Top_Hat"},
          {"compute <tensors:stress|strain|stress_strain>", "With both, the stress comes first.",
           "stress"}};
}

void add_field_average_commands(Session& session) {
  using Keywords = std::vector<Keyword>;
  using Make = std::function<std::unique_ptr<Fix>(Session&, const Arguments&, Groups)>;
  const auto add = [&session](const std::string& pattern, std::string help, Keywords keywords,
                              const Make& make) {
    add_fix(session, {pattern, std::move(help), std::move(keywords), Forces::do_not_depend_on_it,
                      [&session, make](const Arguments& a, Groups group) {
                        return make(session, a, group);
                      }});
  };
  const auto titled = [](auto make, const char* kind) {
    return [make, kind](Session& own, const Arguments& a, Groups group) {
      return make(own, a, group, [&](const std::string& headings) {
        return common_settings(own, a, kind, headings);
      });
    };
  };
  const std::string schedule = schedule_pattern;
  add("ave/spatial" + schedule,
      "A [profile](guides/averages.md#profiles): averages over time and over the particles in each bin. "
      "`f_ID[bin][column]` gives its coordinates, its mean count, and then the values.",
      profile_keywords() +
          Keywords{value_keyword("One or more of `density/mass`, `density/number`, and the columns "
                                 "of `dump custom`."),
                   {"write_ts <on:yes|no>",
                    "Each average in the file starts with a line of its step.", "yes"}} +
          average_keywords(),
      titled(profile, "Spatial-averaged"));
  add("ave/histo" + schedule + " <low> <high> <bins:natural>",
      "A [histogram](guides/averages.md#histograms) of all samples of a period. `f_ID[bin][column]` "
      "gives its middle, its count and its share. Outputs: the count, that of the values left out, "
      "the least value and the greatest.",
      Keywords{
          value_keyword("One or more columns of `dump custom` or `dump local`, or single numbers "
                        "such as `v_name`."),
          {"mode <mode:scalar|vector>",
           "`vector` takes all outputs of a compute or a fix, or a column of its table.", "scalar"},
          beyond_keyword()} +
          average_keywords(),
      [](Session& own, const Arguments& a, Groups group) {
        return histogram(own, a, group, [&](const std::string& headings) {
          return histogram_settings(own, a, headings);
        });
      });
  add("ave/atom" + schedule + " <value:word+>",
      "Each particle's own means of some columns of `dump custom`, as `f_ID`, or `f_ID[1]` and so "
      "on.",
      {}, [](Session& own, const Arguments& a, Groups group) {
        return particle_average(own, a, group, schedule_from(a), a.head.list("value"));
      });
  add("ave/continuum" + schedule,
      "[Coarse-grained](guides/averages.md#smooth-fields) density, velocity, granular temperature and "
      "stress on a grid, for `dump continuum/vtk`, a file, or `f_ID[cell][column]`.",
      continuum_keywords() + average_keywords(), titled(continuum, "Coarse-grained"));
  add("<style:ave/euler|ave/euler/stress>", cell_averages_help,
      cell_average_keywords() +
          Keywords{{"nevery <steps:natural>",
                    "Has no effect: the grid is worked out for each frame of the dump."},
                   {"parallel <on:yes|no>", "Has no effect: all ranks share one grid."}},
      cell_averages);
  add("continuum/weighted", weighted_fields_help, weighted_field_keywords(), weighted_fields);
}

}  // namespace scree
