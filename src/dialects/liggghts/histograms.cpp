#include "analysis/averages.hpp"
#include "base/text.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/liggghts/average_settings.hpp"
#include "particles/attributes.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// Every rank has such numbers, so only the root counts them.
HistogramSettings::Source global_source(const HistogramSettings::Source& read) {
  return [read] {
    const std::vector<double> values = read();
    return is_root() ? values : std::vector<double>();
  };
}

/// A value of each contact between particles, or the length of a vector.
HistogramSettings::Source contact_source(const Engine& simulation, const ContactQuery& query) {
  return [&simulation, query] {
    const ContactTable table = tabulate_contacts(simulation, query);
    if (table.values.size() == table.keys.size()) return table.values;
    std::vector<double> lengths(table.keys.size());
    for (std::size_t row = 0; row < lengths.size(); ++row) {
      lengths[row] = norm(Vec3{table.at(row, 0), table.at(row, 1), table.at(row, 2)});
    }
    return lengths;
  };
}

HistogramSettings::Source source_of(Session& session, const Value& word, Groups group,
                                    bool takes_lists) {
  const Engine& simulation = session.simulation;
  if (word.text.starts_with("c_") || word.text.starts_with("f_")) {
    const Reference name = reference_in(word.text);
    if (const auto column = session.names.contact_column(name)) {
      return [&simulation, source = *column] {
        const ContactTable table = tabulate_contacts(simulation, source.first);
        std::vector<double> values(table.keys.size());
        for (std::size_t row = 0; row < values.size(); ++row)
          values[row] = table.at(row, source.second);
        return values;
      };
    }
    try {
      if (takes_lists) return global_source(list_reader(session.names, name));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // It is no list. What follows takes it as a column, or says what is wrong with it.
    }
  }
  Expression value = particle_column(session, word).value;
  value.compile();
  if (!value->per_particle()) {
    return global_source([formula = *value]() mutable { return std::vector{formula.value()}; });
  }
  return [&simulation, group, formula = *value]() mutable {
    const Particles& particles = simulation.particles();
    formula.refresh();
    std::vector<double> values;
    for (Index i = 0; i < particles.size(); ++i) {
      if (particles.in(i, group)) values.push_back(evaluate(formula, particles, i));
    }
    return values;
  };
}

}  // namespace

std::unique_ptr<Fix> histogram(Session& session, const Arguments& a, Groups group,
                               const CommonSettings& common) {
  using Beyond = HistogramSettings::Beyond;
  const std::map<std::string, Beyond> beyond{
      {"ignore", Beyond::ignore}, {"end", Beyond::end}, {"extra", Beyond::extra}};
  const double span = a["high"].real() - a["low"].real();
  if (span <= 0 || span == infinity) a["high"].place.fail("this must lie above the lower end");
  if (a["bins"].real() > most_bins)
    a["bins"].place.fail(fmt::format("there can be at most {:g} bins", most_bins));
  HistogramSettings settings{a["low"].real(), a["high"].real(),
                             static_cast<std::size_t>(a["bins"].integer()),
                             beyond.at(a["beyond"].text)};
  const std::string headings = "Coord Count Count/Total";
  if (a.has("contact_property")) {
    if (a.has("quantities")) a["contact_property"].place.fail("give either this or quantities");
    settings.sources =
        [source = contact_source(session.simulation, {true, group, {a["contact_property"].text}})] {
          return std::vector{source};
        };
    return make_histogram(common(headings), std::move(settings));
  }
  const std::vector<Value> words = values_of(a);
  // A misspelt keyword is reported now.
  for (const Value& word : words) std::ignore = particle_column(session, word);
  settings.sources = [&session, words, group,
                      takes_lists = a.has("mode") && a["mode"].text == "vector"] {
    std::vector<HistogramSettings::Source> sources;
    sources.reserve(words.size());
    for (const Value& word : words) {
      sources.push_back(
          at(word.place, [&] { return source_of(session, word, group, takes_lists); }));
    }
    return sources;
  };
  return make_histogram(common(headings), std::move(settings));
}

Keyword beyond_keyword() {
  return {
      "beyond <values:ignore|end|extra>",
      "How values outside the range of the histogram are treated. `ignore` leaves them out, `end` "
      "counts them in the first or last bin, and `extra` adds a bin at each end for them.",
      "ignore"};
}

}  // namespace scree
