#include "analysis/averages.hpp"
#include "base/text.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/liggghts/average_settings.hpp"

namespace scree {
namespace {

/// The line of `std`, about the bins whose counts lie in a range.
std::string spread_among_bins(const OutputTable& table, std::size_t count_column,
                              const std::array<double, 2>& range) {
  std::vector<std::span<const double>> bins;
  std::vector<std::span<const double>> samples;
  double all = 0;
  double most = 0;
  double sampled = 0;
  for (std::size_t k = 0; k < table.values.size(); k += table.columns) {
    const auto bin =
        bins.emplace_back(&table.values[k + count_column], table.columns - count_column);
    all += bin[0];
    most = std::max(most, bin[0]);
    if (bin[0] == 0 || bin[0] < range[0] || bin[0] > range[1]) continue;
    samples.push_back(bin);
    sampled += bin[0];
  }
  const auto empty = std::ranges::count_if(bins, [](const auto& bin) { return bin[0] == 0; });
  const auto above =
      std::ranges::count_if(bins, [&](const auto& bin) { return bin[0] > range[1]; });
  const double divisor = std::max(1.0, static_cast<double>(samples.size()));
  std::string line = fmt::format("{:g} {} {:g} {} {} {} {} {:g}", all, bins.size(), most, empty,
                                 std::ssize(bins) - empty - above - std::ssize(samples), above,
                                 samples.size(), sampled / divisor);
  for (std::size_t k = 1; k < table.columns - count_column; ++k) {
    double mean = 0;
    for (const auto& bin : bins) mean += all > 0 ? bin[0] * bin[k] / all : 0;
    double sum = 0;
    double squares = 0;
    for (const auto& bin : samples) {
      sum += bin[k];
      squares += (bin[k] - mean) * (bin[k] - mean);
    }
    line += fmt::format(" {:g} {:g} {:g}", mean, sum / divisor, std::sqrt(squares / divisor));
  }
  return line;
}

void report_spread(Session& session, const Arguments& a, std::size_t axes,
                   PeriodicAverage::Settings& settings) {
  const Clause& clause = a.clause("std");
  const std::array<double, 2> range{clause["fewest"].real(), clause["most"].real()};
  if (range[1] < range[0]) clause["most"].place.fail("this must not lie below the lower limit");
  std::string title = fmt::format(
      "# Spatial-averaged data for fix {} and group {}\n# Mean and standard deviation for all bins "
      "including between N1={} and N2={} particles\n# Timestep  Natoms  Nbins  MaxAtomsPerBin  "
      "NbinsEmpty  Nbins<N1  Nbins>N2  Nsamples  NatomsPerSample",
      id_in(a), a.head.find("group") != nullptr ? a["group"].text : "as given", range[0], range[1]);
  for (const Value& word : values_of(a)) {
    title += fmt::format("  {{{}: trueMean samplesMean Std}}", word.text);
  }
  settings.report =
      [axes, range, others = settings.report,
       file = std::make_shared<OutputFile>(open_with_title(session, clause["file"], false, title))](
          Step step, const PeriodicAverage& average) {
        if (others) others(step, average);
        const OutputTable& table = *dynamic_cast<const Tabulated&>(average).table();
        file->write(fmt::format("{} {}\n", step, spread_among_bins(table, axes, range)));
        file->flush();
      };
}

ProfileSettings::Layers layers_from(const Session& session, const Arguments& a,
                                    const Clause& clause) {
  using From = ProfileSettings::Layers::From;
  const int axis = clause["axis"].axis();
  if (axis == session.simulation.setup().cell.dimension) {
    clause["axis"].place.fail("in two dimensions, there are no layers along z");
  }
  const double unit = a["units"].text == "lattice" ? unit_of(session, a)[axis] : 1;
  const std::map<std::string, From> places{
      {"lower", From::lower}, {"center", From::centre}, {"upper", From::upper}};
  const Value& origin = clause["origin"];
  const double thickness = unit * clause["thickness"].real();
  return places.contains(origin.text)
             ? ProfileSettings::Layers{axis, places.at(origin.text), 0, thickness}
             : ProfileSettings::Layers{axis, From::coordinate, unit * origin.real(), thickness};
}

}  // namespace

std::unique_ptr<Fix> profile(Session& session, const Arguments& a, Groups group,
                             const CommonSettings& common) {
  ProfileSettings settings{.selection = {group},
                           .is_reduced = a["units"].text == "reduced",
                           .averages_samples = a["norm"].text == "sample"};
  if (a.has("region")) settings.selection.region = session.region(a["region"]);
  std::vector<std::string> headings;
  for (const Clause& clause : a.given) {
    if (clause.key != "axis") continue;
    if (std::ranges::count(settings.layers, clause["axis"].axis(), &ProfileSettings::Layers::axis) >
        0) {
      clause.place.fail("this axis has layers already");
    }
    settings.layers.push_back(layers_from(session, a, clause));
    headings.push_back(fmt::format("Coord{}", headings.size() + 1));
  }
  if (headings.empty()) throw Error("this needs layers along an axis, such as 'z lower 0.01'");
  if (headings.size() == 1) headings[0] = "Coord";
  headings.emplace_back("Ncount");
  for (const Value& word : values_of(a)) {
    using Kind = ProfileSettings::Value::Kind;
    headings.push_back(word.text);
    if (word.text == "density/mass" || word.text == "density/number") {
      settings.values.push_back(
          {word.text.ends_with("mass") ? Kind::mass_density : Kind::number_density});
    } else {
      settings.values.push_back({Kind::mean, particle_column(session, word).value});
    }
  }
  PeriodicAverage::Settings shared = common(join(headings));
  if (a.has("std")) report_spread(session, a, settings.layers.size(), shared);
  return make_profile(std::move(shared), std::move(settings), session.simulation);
}

std::vector<Keyword> profile_keywords() {
  return {
      {"<axis:x|y|z> <origin:word> <thickness:positive>",
       "Divides space into layers of this thickness along an axis. `origin` is where the layers "
       "start: `lower`, `center` or `upper` for that position in the box, or a coordinate. Give "
       "one axis for a profile, or two or three for a grid of bins."},
      {"units <units:box|lattice|reduced>",
       "The unit of the origin and thickness of the layers: `box` for the script's unit of length, "
       "`lattice` for lattice spacings, or `reduced` for fractions of the box. Use `reduced` if "
       "the box changes size.",
       "box"},
      {"norm <norm:all|sample>",
       "With `all`, a bin's value is the mean over all particles of all samples. With `sample`, "
       "each sample is averaged over its particles first, and these means are then averaged.",
       "all"},
      {"region <region:word>", "Includes only the particles whose centres are in this region."},
      {"std <fewest:count> <most:count> <file:output>",
       "Writes the mean of each value and its [standard deviation among the "
       "bins](guides/averages.md#profiles) to this file, as a measure of segregation. Only the "
       "bins that hold from `fewest` to `most` particles are sampled."}};
}

}  // namespace scree
