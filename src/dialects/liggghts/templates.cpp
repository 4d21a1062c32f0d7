#include "dialects/common/particles/templates.hpp"

#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/common/particles/coarse_graining.hpp"
#include "dialects/common/particles/shapes.hpp"
#include "dialects/common/particles/sieve_curves.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dialects/liggghts/shapes.hpp"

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
  NewParticle particle = particle_from(session, a, group);
  particle.density = a["density"].real();
  if (const Value* mesh = clause.find("mesh")) {
    return fitted_clump(session, particle, *mesh, transformed(read_solid_file(*mesh), a),
                        a["nspheres"]);
  }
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
  return cluster_kind(session, particle, std::move(spheres), a["scale"].real());
}

std::unique_ptr<Fix> cluster_template(Session& session, const Arguments& a, ParticleKind kind) {
  kind.scale(coarse_graining_factor(session, kind.particle.type));
  report_body(session, a["ID"].text, kind);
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

ParticleKind free_spheres_from(Session& session, const Arguments& a, Groups group) {
  ParticleKind kind = cluster_from(session, a, group);
  const Clause* bonded = a.find("bonded");
  if (bonded != nullptr && bonded->words[1].text != "no") {
    bond_template(a, bonded->find("count") != nullptr ? bonded : nullptr, kind, session.log);
    return kind;
  }
  for (const char* keyword : {"bond_type", "bond_gap"}) {
    if (a.has(keyword)) a.clause(keyword).place.fail("this needs 'bonded yes'");
  }
  return kind;
}

bool is_relative(const Arguments& a) {
  return a.has("relative") && a.clause("relative").words[1].text == "yes";
}

std::unique_ptr<Fix> sphere_template(Session& session, const Arguments& a, Groups group) {
  std::vector<ParticleKind> kinds =
      is_relative(a) && a.clause("radius").find("file") == nullptr
          ? spheres_with(particle_from(session, a, group), spread_from(a.clause("radius")),
                         spread_from(a.clause("density")))
          : spheres_from(session, a, group);
  for (ParticleKind& kind : kinds) kind.is_relative = is_relative(a);
  return std::make_unique<ParticleTemplate>(std::move(kinds));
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
          {"nspheres <count:natural>",
           "The number of spheres, which must match the list or file that gives them. Required."},
          {"spheres file <file:word>",
           "Reads the spheres from a text file. Each line has the x, y and z coordinates of one "
           "sphere's centre, and its radius. One form of `spheres`, or `spheres_different_types`, "
           "is required."},
          {"spheres fit <mesh:word>",
           "[Fits](guides/shapes.md#a-clump-from-a-mesh) `nspheres` spheres, at most 1,000, to the "
           "closed surface in an STL or OBJ file. A clump then has the mass and the inertia of the "
           "mesh. LIGGGHTS has no such form."},
          {"spheres <value:real~>",
           "Lists the spheres in the command itself, with four numbers for each: the x, y and z "
           "coordinates of its centre, and its radius."},
          {"spheres_different_types file <file:word>",
           "Reads the spheres from a text file with five columns: x, y, z, radius and material "
           "type. All spheres still have the same density."},
          {"scale <factor:positive>",
           "Multiplies the coordinates and radii of the spheres by this factor.", "1"},
          {"ntry <count:natural>",
           "Has no effect: accepted for compatibility with LIGGGHTS. Scree integrates the mass and "
           "inertia on a regular grid instead of sampling random points."},
          {"type <number:natural>",
           "A number that labels the rigid clumps of this template, and that `compute rigid` "
           "reports as `clumptype`. It is not the material type, which is `atom_type`.",
           "1"},
          {"radius constant <radius>",
           "Has no effect: accepted for compatibility with LIGGGHTS. Each sphere has the radius "
           "that `spheres` gives it."}};
  add_fix(session,
          {"particletemplate/multisphere <seed:integer>",
           "Defines a particle template for a rigid [clump](theory/clumps.md#clumps) of spheres (a "
           "multisphere particle).\n\n"
           "The spheres may overlap. The mass, centre of mass and inertia tensor are computed from "
           "the shape and the density, counting overlapping volume once, unless `mass` and "
           "`inertia_tensor` are given. `seed` is accepted for compatibility with LIGGGHTS and is "
           "not used.\n\n"
           "To insert clumps, list the template in a [fix "
           "particledistribution/discrete](commands/liggghts/"
           "fix_particledistribution_discrete.md); they join the group of this fix. [fix "
           "multisphere](commands/liggghts/fix_multisphere.md) integrates their motion.",
           cluster + freedom_keywords() +
               std::vector<Keyword>{
                   {"mass <mass:positive>",
                    "The mass of the clump, in place of the computed value. It needs "
                    "`inertia_tensor`, and either `use_volume` or `use_density`."},
                   {"inertia_tensor <xx> <xy> <xz> <yy> <yz> <zz>",
                    "The inertia tensor of the clump about its centre of mass, in place of the "
                    "computed one. It needs `mass`, and either `use_volume` or `use_density`."},
                   {"use_volume",
                    "With `mass`, keeps the volume that is computed from the spheres, and sets the "
                    "density to the mass divided by that volume."},
                   {"use_density",
                    "With `mass`, keeps the given density, and sets the volume to the mass divided "
                    "by that density."}},
           Forces::do_not_depend_on_it, [&session](const Arguments& a, Groups group) {
             return cluster_template(session, a, clump_from(session, a, group));
           }});
  add_fix(
      session,
      {"particletemplate/multiplespheres <seed:integer>",
       "Defines a particle template for a cluster of spheres that are inserted together and "
       "then move as separate particles.\n\n"
       "With `bonded`, they are an agglomerate or a [fibre](guides/bonds.md#templates-and-fibres). "
       "Otherwise any that overlap will push each other apart. For a rigid body, use [fix "
       "particletemplate/multisphere](commands/liggghts/fix_particletemplate_multisphere.md). "
       "`seed` is accepted for compatibility with LIGGGHTS and is not used.\n\n"
       "To insert such clusters, list the template in a [fix "
       "particledistribution/discrete](commands/liggghts/fix_particledistribution_discrete.md); "
       "their spheres join the group of this fix.",
       cluster +
           std::vector<Keyword>{
               {"bonded no",
                "States that the spheres are not bonded to each other, which is the default."},
               {"bonded <how:yes|yes/implicit>",
                "Bonds the spheres that touch, or are within `bond_gap` of that."},
               {"bonded yes/explicit nbond_pairs <count:natural> <sphere:natural**>",
                "Bonds so many pairs of spheres. Each pair is given by two numbers, which count "
                "the spheres from 1."}} +
           bonded_template_keywords(),
       Forces::do_not_depend_on_it, [&session](const Arguments& a, Groups group) {
         return cluster_template(session, a, free_spheres_from(session, a, group));
       }});
}

}  // namespace

void add_template_commands(Session& session) {
  const std::vector<Keyword> common{
      {"atom_type <type:natural>", "The material type of the particles.", "1"},
      {"density constant <value:positive>",
       "The density of the material, in mass per unit volume. The keyword `density` is required."},
      {"additional_group <group:word>",
       "A group that the particles join, in addition to the group of this fix."},
      refused("region_variable", "Give the region to the insertion fix instead."),
      {"volume_limit <volume>",
       "Has no effect: accepted for compatibility with LIGGGHTS. Scree sets no lower limit on the "
       "volume of a particle."},
      {"relative no", "States that sizes are absolute lengths, which is the default."}};
  const std::vector<Keyword> of_bodies =
      common +
      std::vector{refused("relative yes", "Only spheres can have relative sizes; give lengths.")};
  const std::string shape = " <shape:uniform|gaussian|lognormal> ";
  add_fix(
      session,
      {"particletemplate/sphere <seed:integer>",
       "Defines a particle template for spheres: the material type, density and radius of "
       "particles that are to be inserted.\n\n"
       "The radius and the density may be constant or follow a distribution, and the radius may "
       "also follow a measured sieve curve. `seed` is accepted for compatibility with LIGGGHTS and "
       "is not used; the seed of the insertion fix controls the random numbers.\n\n"
       "To [insert](guides/insertion.md) the particles, list the template in a [fix "
       "particledistribution/discrete](commands/liggghts/fix_particledistribution_discrete.md). "
       "They join the group of this fix.",
       common +
           std::vector<Keyword>{
               {"radius constant <value:positive>",
                "Gives all particles this radius. One form of the keyword `radius` is required."},
               {"radius" + shape + "<a> <b:nonnegative>",
                "Draws the radius from a distribution by number. For `uniform`, `a` and `b` are "
                "the smallest and largest radius. For `gaussian`, they are the mean and standard "
                "deviation of the radius, and for `lognormal` those of its natural logarithm; both "
                "are truncated at three standard deviations."},
               {"radius" + shape + "<by:number|mass> <a> <b:nonnegative>",
                "Draws the radius from a `uniform`, `gaussian` or `lognormal` distribution that "
                "describes either the number of particles (`number`) or their mass (`mass`) at "
                "each radius. `a` and `b` are the two limits, or the mean and standard deviation."},
               {"density" + shape + "<a> <b:nonnegative>",
                "Draws the density from a distribution. For `uniform`, `a` and `b` are the two "
                "limits. For `gaussian`, they are the mean and standard deviation of the density, "
                "and for `lognormal` those of its natural logarithm."},
               {"relative yes",
                "Makes the radius a share of that of a particle which [fix "
                "break/particle](commands/liggghts/fix_break_particle.md) replaces by such "
                "fragments."},
               {"radius sieve_curve <file:word>",
                "Takes the particle size distribution from a [sieve "
                "curve](guides/insertion.md#sieve-curves) in a CSV file."}} +
           sieve_keywords(),
       Forces::do_not_depend_on_it, [&session](const Arguments& a, Groups group) {
         return sphere_template(session, a, group);
       }});
  add_clump_commands(session, of_bodies);
  add_shape_templates(session, of_bodies, particle_from);
  add_distribution(
      session, "particledistribution/discrete",
      "Defines a mixture of particle templates by mass fraction, for use by an insertion fix.\n\n"
      "`count` is the number of templates. That many pairs follow, each with the ID of a template "
      "and its mass fraction. The fractions are normalised, so they need not add up to 1. Inserted "
      "particles join the group of this fix. `seed` is accepted for compatibility with LIGGGHTS "
      "and is not used.",
      true);
  add_distribution(
      session, "particledistribution/discrete/massbased",
      "Defines a mixture of particle templates by mass fraction; this style is a synonym of [fix "
      "particledistribution/discrete](commands/liggghts/fix_particledistribution_discrete.md) and "
      "takes the same arguments.",
      true);
  add_distribution(
      session, "particledistribution/discrete/numberbased",
      "Defines a mixture of particle templates by number fraction, for use by an insertion fix.\n\n"
      "`count` is the number of templates. That many pairs follow, each with the ID of a template "
      "and its fraction of the number of particles. The fractions are normalised, so they need not "
      "add up to 1. Inserted particles join the group of this fix. `seed` is accepted for "
      "compatibility with LIGGGHTS and is not used.",
      false);
}

}  // namespace scree
