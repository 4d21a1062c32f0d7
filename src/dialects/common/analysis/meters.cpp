#include "dialects/common/analysis/meters.hpp"

#include "dialects/common/output/rewritten_file.hpp"

namespace scree {

std::vector<Keyword> residence_keywords() {
  return {
      {"residence_times <longest:positive> <bins:natural>",
       "Records the [residence time distribution](guides/tracking.md#residence-times) of the "
       "counted particles, in `bins` bins from zero to the time `longest`. The table is read as "
       "`f_ID[bin][column]`, or `id_ID[bin][column]` in the keyword dialect. Its columns are the "
       "age at the middle of the bin, the count, the mass, the distribution E(t) and the "
       "cumulative distribution F(t). The meter also gains two last outputs, `residence_mean` and "
       "`residence_deviation`."},
      {"residence_file <file:output>",
       "Writes the residence time distribution to this CSV file. It needs `residence_times`."}};
}

void take_residence_keywords(Session& session, const Arguments& a, FlowMeterSettings& settings) {
  if (!a.has("residence_times") && !a.has("residence_file")) return;
  const Clause& clause = a.clause("residence_times");
  if (clause["bins"].integer() > 100'000)
    clause["bins"].place.fail("there can be at most 100000 bins");
  settings.residence.emplace(clause["longest"].real(), clause["bins"].integer());
  if (a.has("residence_file"))
    settings.report_residence = rewritten_file(session, a["residence_file"]);
}

std::vector<Keyword> sieve_keywords(const SieveWords& words) {
  return {{fmt::format("{} <diameter:nonnegative>", words.opening),
           "The diameter of the round openings of the screen. Required."},
          {fmt::format("{} <distance:positive>", words.spacing),
           "The distance between the centres of neighbouring openings. Required."},
          {fmt::format("{} <stiffness:positive>", words.stiffness),
           "The normal stiffness, in force per overlap, with which the screen holds back a "
           "particle that does not pass. Required."},
          {fmt::format("{} <damping:nonnegative>", words.damping),
           "The normal damping coefficient, in force per speed of approach, for a particle that "
           "does not pass.",
           "0"},
          {"seed <seed:count>",
           "The seed of the random numbers that decide whether a particle passes.", "1"}};
}

SieveSettings sieve_from(const Arguments& a, const SieveWords& words) {
  return {a[words.opening].real(),
          a[words.spacing].real(),
          a[words.stiffness].real(),
          a[words.damping].real(),
          false,
          a["seed"].integer()};
}

}  // namespace scree
