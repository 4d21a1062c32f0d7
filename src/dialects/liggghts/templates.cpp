#include "dialects/common/particles/templates.hpp"

#include "dialects/common/particles/coarse_graining.hpp"
#include "dialects/common/particles/sieve_curves.hpp"
#include "dialects/liggghts/commands.hpp"

namespace scree {
namespace {

NewParticle particle_from(const Session& session, const Arguments& a, Groups group) {
  if (a.has("additional_group")) group |= session.group(a["additional_group"]);
  return {.type = session.type(a["atom_type"]), .groups = group};
}

std::vector<ParticleKind> spheres_from(Session& session, const Arguments& a, Groups group) {
  const NewParticle particle = particle_from(session, a, group);
  const Spread densities = spread_from(a.clause("density"));
  if (const Value* file = a.clause("radius").find("file")) {
    return sieved_spheres(session, a, *file, particle, densities);
  }
  refuse_sieve_keywords(a);
  return coarse_grained(session,
                        spheres_with(particle, spread_from(a.clause("radius")), densities));
}

ClumpSpheres listed_spheres(const std::vector<Value>& v) {
  if (v.size() % 4 != 0) v.back().place.fail("each sphere needs x, y, z and a radius");
  ClumpSpheres spheres;
  for (std::size_t k = 0; k < v.size(); k += 4) {
    spheres.balls.push_back({{v[k].real(), v[k + 1].real(), v[k + 2].real()}, v[k + 3].real()});
    if (v[k + 3].real() <= 0) v[k + 3].place.fail("the radius must be positive");
  }
  return spheres;
}

ParticleKind cluster_from(Session& session, const Arguments& a, Groups group) {
  const Clause& clause = a.one_of({"spheres", "spheres_different_types"});
  const Value* file = clause.find("file");
  ClumpSpheres spheres =
      file != nullptr ? clump_spheres_in(session, *file) : listed_spheres(clause.values);
  if (spheres.types.empty() != (clause.key == "spheres")) {
    clause.place.fail(
        "'spheres' takes a file with four columns, and 'spheres_different_types' one with a fifth "
        "for the type");
  }
  if (std::ssize(spheres.balls) != a["nspheres"].integer()) {
    a["nspheres"].place.fail(fmt::format("{} spheres are given", spheres.balls.size()));
  }
  NewParticle particle = particle_from(session, a, group);
  particle.density = a["density"].real();
  return cluster_kind(session, particle, std::move(spheres), a["scale"].real());
}

std::unique_ptr<Fix> cluster_template(Session& session, const Arguments& a, ParticleKind kind) {
  kind.scale(coarse_graining_factor(session, kind.particle.type));
  report_clump(session, a["ID"].text, kind);
  return std::make_unique<ParticleTemplate>(std::vector{kind});
}

ParticleKind clump_from(Session& session, const Arguments& a, Groups group) {
  ParticleKind kind = cluster_from(session, a, group);
  kind.make_rigid(flags_from(a.clause("fflag")), flags_from(a.clause("tflag")));
  kind.clump_type = clump_type_from(a["type"]);
  if (!a.has("mass") && !a.has("inertia_tensor")) return kind;
  const Clause& tensor = a.clause("inertia_tensor");
  const double mass = a["mass"].real();
  const bool keeps_density = a.one_of({"use_volume", "use_density"}).key == "use_density";
  at(tensor.place, [&] {
    kind.set_mass_and_inertia(
        mass,
        SymmetricMatrix::of({tensor["xx"].real(), tensor["yy"].real(), tensor["zz"].real()},
                            {tensor["xy"].real(), tensor["xz"].real(), tensor["yz"].real()}),
        keeps_density);
  });
  return kind;
}

void add_distribution(Session& session, const std::string& style, const char* help, bool by_mass) {
  const auto make = [&session, by_mass](const Arguments& a, Groups group) {
    const std::vector<Value> words = a.head.list("template_and_weight");
    std::vector<ParticleKind> kinds;
    for (std::size_t k = 0; k < words.size(); k += 2) {
      if (words[k + 1].real() < 0) words[k + 1].place.fail("a weight cannot be negative");
      const Mixture own(session.fix<ParticleTemplate>(words[k], "a template").kinds(), false);
      for (ParticleKind kind : own.kinds()) {
        kind.particle.groups |= group;
        kind.weight *= words[k + 1].real() / (by_mass ? own.mean_mass() : 1);
        kinds.push_back(kind);
      }
    }
    return std::make_unique<Distribution>(Mixture(std::move(kinds), false));
  };
  add_fix(session, {style + " <seed:integer> <count:natural> <template_and_weight:word**>",
                    help,
                    {},
                    Forces::do_not_depend_on_it,
                    make});
}

void add_clump_commands(Session& session, const std::vector<Keyword>& common) {
  const std::vector<Keyword> cluster =
      common +
      std::vector<Keyword>{
          {"nspheres <count:natural>", "Required."},
          {"spheres file <file:word>", "A line for each sphere: x, y, z and its radius."},
          {"spheres <value:real~>", "Or those numbers."},
          {"spheres_different_types file <file:word>",
           "Or a file with each sphere's material type in a fifth column. All have the one "
           "density."},
          {"scale <factor:positive>", "Scales them.", "1"},
          {"ntry <count:natural>", "Has no effect: the inertia needs no random points."},
          {"type <number:natural>", "A label, which `compute rigid` gives as `clumptype`.", "1"},
          {"radius constant <radius>", "Has no effect: each sphere has its own."}};
  add_fix(session, {"particletemplate/multisphere <seed:integer>",
                    "A rigid [clump](theory/clumps.md#clumps) of spheres to insert. Its mass and inertia "
                    "follow from its shape.",
                    cluster + freedom_keywords() +
                        std::vector<Keyword>{{"mass <mass:positive>",
                                              "In their place, together with one of the next two."},
                                             {"inertia_tensor <xx> <xy> <xz> <yy> <yz> <zz>",
                                              "In their place, together with one of the next two."},
                                             {"use_volume", "The density follows from that mass."},
                                             {"use_density", "The volume does."}},
                    Forces::do_not_depend_on_it, [&session](const Arguments& a, Groups group) {
                      return cluster_template(session, a, clump_from(session, a, group));
                    }});
  add_fix(session, {"particletemplate/multiplespheres <seed:integer>",
                    "Spheres that are inserted together, and are free from then on.",
                    cluster +
                        std::vector<Keyword>{
                            {"bonded no", "The default."},
                            refused("bonded <how:yes|yes/explicit|yes/implicit>",
                                    "Rigid clumps come from `fix particletemplate/multisphere`.")},
                    Forces::do_not_depend_on_it, [&session](const Arguments& a, Groups group) {
                      return cluster_template(session, a, cluster_from(session, a, group));
                    }});
}

}  // namespace

void add_template_commands(Session& session) {
  const std::vector<Keyword> common{
      {"atom_type <type:natural>", "Its material type.", "1"},
      {"density constant <value:positive>", "Required."},
      {"additional_group <group:word>", "Its particles join this group too."},
      refused("region_variable", "Give the region to the fix that inserts."),
      {"volume_limit <volume>", "Has no effect: no particle is refused for its volume."},
      {"relative no", "The default: sizes are lengths."},
      refused("relative yes", "No command takes relative sizes; give the radius as a length.")};
  const std::string shape = " <shape:uniform|gaussian|lognormal> ";
  add_fix(session,
          {"particletemplate/sphere <seed:integer>", "A kind of particle to insert.",
           common +
               std::vector<Keyword>{
                   {"radius constant <value:positive>", "Required."},
                   {"radius" + shape + "<a> <b:nonnegative>",
                    "Or random: between two ends, or with the mean and deviation of the "
                    "value or of its logarithm, cut off at three deviations."},
                   {"radius" + shape + "<by:number|mass> <a> <b:nonnegative>",
                    "The same, where it may be the mass that has this distribution."},
                   {"density" + shape + "<a> <b:nonnegative>", "A random density."},
                   {"radius sieve_curve <file:word>",
                    "Or the sizes of a [sieve curve](guides/insertion.md#sieve-curves) in a CSV file."}} +
               sieve_keywords(),
           Forces::do_not_depend_on_it, [&session](const Arguments& a, Groups group) {
             return std::make_unique<ParticleTemplate>(spheres_from(session, a, group));
           }});
  add_clump_commands(session, common);
  add_distribution(session, "particledistribution/discrete",
                   "Mixes templates by fractions of mass.", true);
  add_distribution(session, "particledistribution/discrete/massbased", "The same.", true);
  add_distribution(session, "particledistribution/discrete/numberbased",
                   "Mixes templates by fractions of number.", false);
}

}  // namespace scree
