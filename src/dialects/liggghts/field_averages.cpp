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
    wanted.place.fail(
        "the strain needs the gradient of the kernel, and a top hat has no gradient; give "
        "kernel_type Gaussian or Wendland");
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
           "The standard deviation of the Gaussian smoothing kernel, as a length. About one "
           "particle diameter smooths out the individual grains. Required."},
          {"cells <x:natural> <y:natural> <z:natural>",
           "The number of grid cells along x, y and z. A value of 1 averages over that axis. By "
           "default, the cells are as wide as `width`."},
          {"region <region:word>",
           "Makes the grid cover the bounding box of this region instead of the whole simulation "
           "box."}};
}

std::vector<Keyword> cell_average_keywords() {
  return {{"cell_size_relative <width:positive>",
           "The minimum width of a grid cell, as a multiple of the largest particle diameter. "
           "Required."},
          {"basevolume_region <region:word>",
           "Counts only the part of each cell that is inside this region as the cell's volume, for "
           "example where a container wall cuts through cells."}};
}

std::vector<Keyword> weighted_field_keywords() {
  return {
      {"kernel_radius <radius:positive>",
       "The radius beyond which the smoothing kernel is zero, as a length. Required."},
      {"kernel_type <shape:Top_Hat|Gaussian|Wendland>",
       "The shape of the smoothing kernel. The strain needs `Gaussian` or `Wendland`.", "Top_Hat"},
      {"compute <tensors:stress|strain|stress_strain>",
       "Which tensors are computed. With `stress_strain`, the nine components of the stress come "
       "first.",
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
      "Computes [spatial profiles](guides/averages.md#profiles) of per-particle values, averaged "
      "over time and over the particles in each layer or bin.\n\n"
      "A result is produced at each step that is a multiple of `period`, from `samples` samples "
      "that are taken `every` steps apart. After these three numbers, give the layers along one to "
      "three axes, and then the values to average. A particle belongs to the bin that contains its "
      "centre.\n\n"
      "Outputs: the table `f_ID[bin][column]`. Its columns are the coordinates of the bin's centre "
      "(one for each axis that has layers), the mean number of particles in the bin, and then the "
      "averaged values.",
      profile_keywords() +
          Keywords{value_keyword(
                       "A value to average: `density/mass` (mass per unit volume of the bin), "
                       "`density/number` (particles per unit volume), or any per-particle value of "
                       "`dump custom`, such as `vx` or `c_ID[i]`. At least one is required."),
                   {"write_ts <on:yes|no>",
                    "Whether each result in the file starts with a line that gives the step number "
                    "and the number of bins.",
                    "yes"}} +
          average_keywords(),
      titled(profile, "Spatial-averaged"));
  add("ave/histo" + schedule + " <low> <high> <bins:natural>",
      "Computes a [histogram](guides/averages.md#histograms) of per-particle, per-contact or "
      "global values, accumulated over time.\n\n"
      "A result is produced at each step that is a multiple of `period`, from `samples` samples "
      "that are taken `every` steps apart. The range from `low` to `high` is divided into `bins` "
      "equal bins, and all inputs go into the same histogram.\n\n"
      "Outputs: the table `f_ID[bin][column]`, whose columns are the centre of the bin, its count, "
      "and its fraction of the total count. `f_ID[1]` to `f_ID[4]` are the total count, the number "
      "of values that were left out, the smallest value and the largest value.",
      Keywords{
          value_keyword(
              "An input: a per-particle value as in `dump custom`, a per-contact column as in "
              "`dump local`, or a global value such as `v_name`. At least one is required."),
          {"mode <mode:scalar|vector>",
           "With `vector`, an input that names a compute or a fix stands for all of its outputs, "
           "or for a whole column of its table. With `scalar`, a global input is a single number.",
           "scalar"},
          beyond_keyword()} +
          average_keywords(),
      [](Session& own, const Arguments& a, Groups group) {
        return histogram(own, a, group, [&](const std::string& headings) {
          return histogram_settings(own, a, headings);
        });
      });
  add("ave/atom" + schedule + " <value:word+>",
      "Computes time averages of per-particle values, separately for each particle of a group.\n\n"
      "A result is produced at each step that is a multiple of `period`, from `samples` samples "
      "that are taken `every` steps apart. Each input is a per-particle value as in [dump "
      "custom](commands/liggghts/dump_custom.md), such as `vx`, `c_ID[i]` or `v_name`.\n\n"
      "Outputs: one value per particle for each input, as `f_ID` for a single input or `f_ID[1]`, "
      "`f_ID[2]` and so on for several. They are zero until the first result.",
      {}, [](Session& own, const Arguments& a, Groups group) {
        return particle_average(own, a, group, schedule_from(a), a.head.list("value"));
      });
  add("ave/continuum" + schedule,
      "Computes time-averaged [continuum fields](guides/averages.md#smooth-fields) of density, "
      "velocity, granular temperature and stress on a grid, by coarse-graining the particles and "
      "contacts with a Gaussian kernel.\n\n"
      "A result is produced at each step that is a multiple of `period`, from `samples` samples "
      "that are taken `every` steps apart. Write the fields with [dump "
      "continuum/vtk](commands/liggghts/dump_continuum_vtk.md) or the keyword `file`.\n\n"
      "Outputs: the table `f_ID[cell][column]`, with x varying fastest among the cells. Its "
      "columns are the centre of the cell (1 to 3), the density (4), the solid volume fraction "
      "(5), the velocity (6 to 8), the granular temperature (9), the pressure (10), the stress "
      "tensor (11 to 19) and its kinetic part (20 to 28).",
      continuum_keywords() + average_keywords(), titled(continuum, "Coarse-grained"));
  add("<style:ave/euler|ave/euler/stress>", cell_averages_help,
      cell_average_keywords() +
          Keywords{{"nevery <steps:natural>",
                    "Has no effect: accepted for compatibility with LIGGGHTS. The grid is "
                    "evaluated for each frame of its dump."},
                   {"parallel <on:yes|no>",
                    "Has no effect: accepted for compatibility with LIGGGHTS. All MPI ranks share "
                    "one grid."}},
      cell_averages);
  add("continuum/weighted", weighted_fields_help, weighted_field_keywords(), weighted_fields);
}

}  // namespace scree
