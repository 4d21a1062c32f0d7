#include "dialects/common/particles/sieve_curves.hpp"

#include "dialects/common.hpp"
#include "dialects/common/particles/coarse_graining.hpp"
#include "io/text/sieve_file.hpp"
#include "parallel/ranks.hpp"

namespace scree {

std::vector<Keyword> sieve_keywords() {
  return {{"sieve_unit <unit:m|cm|mm|um|in>",
           "The unit of the sizes in the sieve curve's file, if the file does not name one."},
          {"sieve_columns <size:natural> <passing:natural>",
           "The numbers of the columns that hold the size and the fraction passing in the sieve "
           "curve's file, if its headings do not identify them."},
          {"sieve_scale <factor:positive>",
           "A factor by which all sizes of the sieve curve are multiplied.", "1"}};
}

void refuse_sieve_keywords(const Arguments& a) {
  for (const Clause& clause : a.given) {
    if (clause.key.starts_with("sieve_"))
      clause.place.fail("this is for a sieve curve, so it needs 'sieve_curve'");
  }
}

std::vector<ParticleKind> sieved_spheres(Session& session, const Arguments& a, const Value& file,
                                         const NewParticle& particle, const Spread& densities) {
  SieveFile source{file.text, a.has("sieve_unit") ? a["sieve_unit"].text : ""};
  if (const Clause* columns = a.find("sieve_columns")) {
    source.columns = {static_cast<std::size_t>((*columns)["size"].integer() - 1),
                      static_cast<std::size_t>((*columns)["passing"].integer() - 1)};
  }
  ranks::wait_for_files();
  std::vector<Sieve> curve = at(file.place, [&] { return source.read(); });
  const double scale = a["sieve_scale"].real() * from_si(session.simulation, 1, 0) *
                       coarse_graining_factor(session, particle.type);
  for (Sieve& sieve : curve) sieve.opening *= scale;
  const std::vector<ParticleKind> kinds =
      at(file.place, [&] { return spheres_with(particle, curve, densities); });
  session.log.line(fmt::format("Sieve curve {}: {} sieves, diameters from {:g} to {:g}", file.text,
                               curve.size(), 2 * kinds.back().smallest_radius(),
                               2 * kinds[0].particle.radius));
  if (curve[0].passing > 0) {
    session.log.line(
        fmt::format("  The {:g}% that pass the finest sieve get its size", 100 * curve[0].passing));
  }
  return kinds;
}

}  // namespace scree
