#include "dialects/common/analysis/meters.hpp"

#include "dialects/common/output/rewritten_file.hpp"

namespace scree {

std::vector<Keyword> residence_keywords() {
  return {
      {"residence_times <longest:positive> <bins:natural>",
       "Gives the [distribution](guides/tracking.md#residence-times) of the ages of what it counts, as "
       "`f_ID[bin][column]`. Its last two outputs are then `residence_mean` and "
       "`residence_deviation`."},
      {"residence_file <file:output>", "Holds that distribution, as CSV."}};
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
  return {
      {fmt::format("{} <diameter:nonnegative>", words.opening), "Of the round openings. Required."},
      {fmt::format("{} <distance:positive>", words.spacing),
       "From the middle of one opening to that of the next. Required."},
      {fmt::format("{} <stiffness:positive>", words.stiffness),
       "The force on a particle that is held back, over its overlap. Required."},
      {fmt::format("{} <damping:nonnegative>", words.damping),
       "The same over the speed at which it approaches.", "0"},
      {"seed <seed:count>", "Of the random numbers.", "1"}};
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
