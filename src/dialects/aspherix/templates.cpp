#include "dialects/common/particles/templates.hpp"

#include "base/limits.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/aspherix/particles.hpp"
#include "dialects/aspherix/shapes.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/common/particles/coarse_graining.hpp"
#include "dialects/common/particles/shapes.hpp"
#include "dialects/common/particles/sieve_curves.hpp"
#include "population/template_bonds.hpp"

namespace scree::aspherix {
namespace {

constexpr std::string_view rigid_keywords =
    "mass moment_of_inertia center_of_mass calculate_volume_from_density fix_translation "
    "fix_rotation clump_type";

/// The keywords that only some shapes take, for each of them.
const std::map<std::string, std::string>& keywords_of_shapes() {
  static const std::string of_bodies =
      " scale mass moment_of_inertia center_of_mass fix_translation fix_rotation equivalent_radius";
  static const std::map<std::string, std::string> keywords{
      {"sphere", "radius density"},
      {"multisphere",
       "file spheres scale_axes rotate rigid calculate_volume_from_density clump_type" + of_bodies},
      {"bonded", "file spheres scale scale_axes rotate bond_type bond_gap bond_pairs"},
      {"fiber", "radius spheres spacing bond_type"},
      {"superquadric", "semiaxis blockiness scale_axes" + of_bodies},
      {"box", "size rounding scale_axes" + of_bodies},
      {"cylinder", "radius length rounding" + of_bodies},
      {"capsule", "radius length" + of_bodies},
      {"convex", "file rounding scale_axes rotate" + of_bodies},
      {"concave", "file convex_bodies rounding scale_axes rotate" + of_bodies}};
  return keywords;
}

bool is_mesh_file(const std::string& name) {
  const std::string lower = lowercase(name);
  return lower.ends_with(".stl") || lower.ends_with(".stl.gz") || lower.ends_with(".obj");
}

std::string shape_of_template(const Arguments& a) {
  if (a.has("shape")) return a["shape"].text;
  if (a.has("semiaxis")) return "superquadric";
  if (a.has("size")) return "box";
  if (a.has("convex_bodies")) return "concave";
  if (!a.has("file")) return "sphere";
  return is_mesh_file(a["file"].text) && !a.has("spheres") ? "concave" : "multisphere";
}

void refuse_keywords_of_other_shapes(const Arguments& a, const std::string& shape) {
  for (const Clause& clause : a.given) {
    std::vector<std::string> takers;
    for (const auto& [name, keywords] : keywords_of_shapes()) {
      if (std::ranges::count(split_words(keywords), clause.key) > 0) takers.push_back(name);
    }
    if (takers.empty() || std::ranges::count(takers, shape) > 0) continue;
    clause.place.fail(
        fmt::format("this is not for 'shape {}', but only for: {}", shape, join(takers, ", ")));
  }
}

double density_of_material(Session& session, int type) {
  for (const Named<MaterialCard>& card : session.simulation.fixes().all<MaterialCard>()) {
    if (card.fix->types.first == type && card.fix->values.contains("density")) {
      session.definitions.note_use(card.id);
    }
  }
  double density = 0;
  session.with_blame([&] {
    density = session.simulation.materials().of_type("density", type, Materials::Must::be_positive);
  });
  return density;
}

std::vector<ParticleKind> sphere_kinds(const Session& session, const Arguments& a,
                                       NewParticle particle, double coarsening) {
  const Clause& radius = a.clause("radius");
  const Spread densities =
      a.has("density") ? spread_from(a.clause("density")) : Spread{.first = particle.density};
  if (radius.find("shape") == nullptr) {
    return spheres_with(particle, {.first = coarsening * radius["value"].real()}, densities);
  }
  if (a["coarsegraining"].real() != 1) refuse(a, "radius", "coarsegraining");
  return coarse_grained(session, spheres_with(particle, spread_from(radius), densities));
}

ParticleKind fitted_or_listed_spheres(Session& session, const Arguments& a,
                                      const NewParticle& particle) {
  const Value& file = a["file"];
  if (a.has("spheres")) {
    refuse(a, "spheres", "center_of_mass");
    return fitted_clump(session, particle, file, transformed(read_solid_file(file), a),
                        a["spheres"]);
  }
  if (is_mesh_file(file.text))
    file.place.fail("to fit a clump to this mesh, give the number of 'spheres'");
  refuse(a, "file", "scale_axes rotate");
  const ClumpSpheres spheres = clump_spheres_in(session, file);
  const double scale = a["scale"].real();
  ParticleKind kind = cluster_kind(session, particle, spheres, scale);
  if (a.has("center_of_mass")) {
    kind.move_centre_of_mass(-(scale * spheres.balls[0].centre -
                               scale * a.clause("center_of_mass").vector() -
                               kind.cluster->balls[0].centre));
  }
  return kind;
}

ParticleKind multisphere_kind(Session& session, const Arguments& a, const NewParticle& particle) {
  ParticleKind kind = fitted_or_listed_spheres(session, a, particle);
  if (!a["rigid"].yes()) {
    refuse(a, "rigid", rigid_keywords);
    return kind;
  }
  kind.make_rigid(free_axes_from(a.clause("fix_translation")),
                  free_axes_from(a.clause("fix_rotation")));
  kind.clump_type = clump_type_from(a["clump_type"]);
  if (!a.has("mass") && !a.has("moment_of_inertia")) return kind;
  const Clause& tensor = a.clause("moment_of_inertia");
  const double mass = a["mass"].real();
  at(tensor.place, [&] {
    kind.set_mass_and_inertia(mass, SymmetricMatrix::of(tensor.vector(), tensor.vector("products")),
                              a["calculate_volume_from_density"].yes());
  });
  return kind;
}

ParticleKind fibre_from(const Arguments& a, NewParticle particle) {
  if (const Value* shape = a.clause("radius").find("shape"))
    shape->place.fail("a fibre has one radius");
  particle.radius = a["radius"].real();
  const std::int64_t spheres = a["spheres"].integer();
  if (spheres < 2 || spheres > limits::fibre_spheres)
    a["spheres"].place.fail(fmt::format("a fibre has from 2 to {} spheres", limits::fibre_spheres));
  if (a.has("spacing") && a["spacing"].real() < particle.radius) {
    a["spacing"].place.fail(
        "this must be at least the radius, or spheres without a bond would overlap");
  }
  return fibre_kind(particle, static_cast<Index>(spheres),
                    a.optional_real("spacing").value_or(2 * particle.radius),
                    template_bond_type(a));
}

ParticleKind cluster_kind_from(Session& session, const Arguments& a, const std::string& shape,
                               const NewParticle& particle) {
  if (shape == "multisphere") return multisphere_kind(session, a, particle);
  if (shape == "fiber") return fibre_from(a, particle);
  if (shape != "bonded") return shaped_kind_from(session, a, shape, particle);
  ParticleKind kind = fitted_or_listed_spheres(session, a, particle);
  bond_template(a, a.find("bond_pairs"), kind, session.log);
  return kind;
}

std::unique_ptr<Fix> make_template(Session& session, const Arguments& a, Groups group) {
  session.require_box(a);
  const std::string& id = a["id"].text;
  const int type = material(session, a["material"]);
  const NewParticle particle{
      .type = type, .groups = group, .density = density_of_material(session, type)};
  const double coarsening = coarse_graining_factor(session, type, a["coarsegraining"].real());
  const std::string shape = shape_of_template(a);
  refuse_keywords_of_other_shapes(a, shape);
  std::vector<ParticleKind> kinds;
  if (shape == "sphere") {
    kinds = sphere_kinds(session, a, particle, coarsening);
  } else {
    kinds = {cluster_kind_from(session, a, shape, particle)};
    if (const Clause* sizes = a.find("equivalent_radius")) {
      kinds = at(sizes->place, [&] {
        return with_sizes_of(kinds[0], spheres_with(particle, spread_from(*sizes),
                                                    {.first = kinds[0].particle.density}));
      });
    }
    for (ParticleKind& kind : kinds) kind.scale(coarsening);
    if (!a.has("equivalent_radius")) report_body(session, id, kinds[0]);
  }
  const ParticleKind& smallest = kinds[0];
  const double least = smallest.radii ? sphere_volume(smallest.least_radius) : smallest.volume();
  if (least < a["minimum_particle_volume"].real()) {
    const char* size = a.has("radius") ? "radius" : "material";
    const char* other = shape == "sphere" ? "sphere" : "particle";
    a[a.has("file") ? "file" : size].place.fail(
        fmt::format("this {}'s volume is below the minimum_particle_volume of {}",
                    shape == "multisphere" ? "clump" : other, a["minimum_particle_volume"].text));
  }
  return std::make_unique<ParticleTemplate>(std::move(kinds), a["seed"].integer());
}

/// Equal bins of radius about the template's, weighted by the normal density at their middles.
std::vector<ParticleKind> normal_bins(const Session& session, const Arguments& a,
                                      const ParticleKind& mean) {
  const Clause& spread = a.one_of({"standard_deviation", "standard_deviation_scale"});
  // The radius of a shape is that of the sphere with its volume.
  const double unit = mean.has_shapes() ? mean.particle.radius / mean.equivalent_radius() : 1;
  const double deviation = spread.values[0].fraction() *
                           (spread.key == "standard_deviation"
                                ? unit * coarse_graining_factor(session, mean.particle.type)
                                : mean.particle.radius);
  const std::int64_t bins = a["number_of_bins"].integer();
  if (bins > 1000) a["number_of_bins"].place.fail("there can be at most 1000 bins");
  std::vector<ParticleKind> kinds;
  for (std::int64_t k = 0; k < bins; ++k) {
    const double z =
        a["cutoff"].real() * (static_cast<double>(2 * k + 1) / static_cast<double>(bins) - 1);
    const double radius = mean.particle.radius + z * deviation;
    if (radius <= 0) {
      spread.place.fail("with this spread and cutoff, the smallest radius would not be positive");
    }
    ParticleKind& kind = kinds.emplace_back(mean);
    kind.scale(radius / mean.particle.radius);
    kind.particle.radius = radius;
    kind.weight = std::exp(-z * z / 2);
  }
  return kinds;
}

/// One number for each template.
std::vector<double> numbers_of(const Clause& clause, std::size_t count) {
  if (clause.values.size() != count) {
    clause.place.fail(
        fmt::format("there are {} values for {} templates", clause.values.size(), count));
  }
  std::vector<double> numbers;
  for (const Value& value : clause.values) {
    const bool bare_percentage = clause.key == "percentages" && !value.text.ends_with('%');
    numbers.push_back(value.fraction() / (bare_percentage ? 100 : 1));
    if (numbers.back() < 0 || (numbers.back() == 0 && clause.key == "template_scales")) {
      value.place.fail("this must be positive");
    }
  }
  return numbers;
}

/// A template with random radii has several kinds, which share its weight.
std::vector<ParticleKind> weighted_kinds(const Arguments& a, const Clause& weights,
                                         const std::vector<const ParticleTemplate*>& templates,
                                         const std::vector<double>& scales) {
  const std::vector<double> numbers = numbers_of(weights, templates.size());
  const bool by_mass = a["mode"].text == "massbased";
  std::vector<ParticleKind> kinds;
  for (std::size_t k = 0; k < templates.size(); ++k) {
    const Mixture own(templates[k]->kinds(), false);
    for (ParticleKind kind : own.kinds()) {
      kind.weight *= numbers[k] * (by_mass ? kind.mass() / own.mean_mass() : 1);
      kind.scale(scales[k]);
      kinds.push_back(std::move(kind));
    }
  }
  return kinds;
}

std::unique_ptr<Fix> make_distribution(Session& session, const Arguments& a) {
  std::int64_t seed = a["seed"].integer();
  std::vector<const ParticleTemplate*> templates;
  for (const Value& name : a.clause("templates").values) {
    templates.push_back(&session.fix<ParticleTemplate>(name, "a template"));
    seed ^= templates.back()->seed() * 2 % 1'000'000'007;
  }
  const std::vector<double> scales = a.has("template_scales")
                                         ? numbers_of(a.clause("template_scales"), templates.size())
                                         : std::vector<double>(templates.size(), 1);
  const Clause& weights =
      a.one_of({"fractions", "percentages", "normal_distribution", "sieve_curve"});
  const bool by_mass = a["mode"].text == "massbased";
  if (weights.key == "sieve_curve") {
    if (templates.size() != 1) weights.place.fail("a sieve curve takes one template");
    if (!by_mass) {
      a["mode"].place.fail(
          "a sieve curve gives fractions of the mass, so it needs 'mode massbased'");
    }
    refuse(a, "sieve_curve", "template_scales");
    const ParticleKind& first = templates[0]->kinds()[0];
    const NewParticle& particle = first.body ? first.particle : templates[0]->particle();
    std::vector<ParticleKind> kinds =
        sieved_spheres(session, a, weights["file"], particle, {.first = particle.density});
    if (first.body) kinds = with_sizes_of(first, kinds);
    return std::make_unique<Distribution>(Mixture(std::move(kinds), false), seed);
  }
  refuse_sieve_keywords(a);
  if (weights.key != "normal_distribution") {
    return std::make_unique<Distribution>(
        Mixture(weighted_kinds(a, weights, templates, scales), by_mass), seed);
  }
  if (templates.size() != 1 || templates[0]->kinds()[0].radii) {
    weights.place.fail("a normal distribution takes one template, of a fixed size");
  }
  ParticleKind mean = templates[0]->kinds()[0];
  mean.scale(scales[0]);
  return std::make_unique<Distribution>(Mixture(normal_bins(session, a, mean), by_mass), seed);
}

void check_particle_shapes(const Arguments& a) {
  const bool is_mixed = a["shape"].text == "mixed";
  if (!is_mixed && a.has("shapes")) a.clause("shapes").place.fail("this is for the shape 'mixed'");
  for (const Value& shape : is_mixed ? a.clause("shapes").values : a.head.values) {
    if (keywords_of_shapes().contains(shape.text)) continue;
    shape.place.fail(
        "this shape is not supported; the shapes are sphere, multisphere, superquadric, convex, "
        "concave, box, cylinder, capsule, fiber and bonded");
  }
}

std::vector<Keyword> template_keywords() {
  const std::string spread = " <shape:uniform|gaussian|lognormal> ";
  return std::vector<Keyword>{
             {"material <material:word>",
              "The material of the particles, which also gives their density. Required."},
             {"shape "
              "<shape:sphere|multisphere|superquadric|convex|concave|box|cylinder|capsule|fiber|"
              "bonded>",
              "The [shape](guides/shapes.md) of the particle. A `multisphere` is a clump of "
              "spheres, and a `convex` particle is a polyhedron. A `fiber` is a straight row of "
              "[bonded spheres](guides/bonds.md#templates-and-fibres) along x, and `bonded` is any "
              "cluster of them, from a `file` as for a clump. By default, the shape follows from "
              "the other keywords."},
             refused("shape fragments",
                     "Give the sizes of the fragments to `break_particles`, as a distribution of "
                     "spheres."),
             {"spacing <length:positive>",
              "The distance between the centres of a fibre's spheres, which must be at least their "
              "radius. By default they touch."},
             {"bond_pairs <sphere:list>",
              "For `shape bonded`, the pairs of spheres to bond, in place of those that touch. "
              "Each pair is two numbers, which count the spheres from 1."},
             {"radius <value:positive>",
              "The radius of a sphere, a cylinder, a capsule or a fibre. A sphere requires one of "
              "the forms of `radius`."},
             {"radius" + spread + "<a> <b:nonnegative>",
              "A random radius. For `uniform`, `a` and `b` are the smallest and the largest "
              "radius. For `gaussian`, they are the mean and the standard deviation of the radius, "
              "and for `lognormal` those of its logarithm. These two distributions are cut off at "
              "three standard deviations."},
             {"radius" + spread + "<by:number|mass> <a> <b:nonnegative>",
              "A random radius whose distribution is by `number` of particles, which is the "
              "default, or by `mass`. `a` and `b` are the limits, or the mean and the standard "
              "deviation."},
             {"density" + spread + "<a> <b:nonnegative>",
              "A random density for spheres, which replaces the material's density. `a` and `b` "
              "are the limits of a `uniform` distribution, or the mean and the standard deviation "
              "of the density (`gaussian`) or of its logarithm (`lognormal`)."},
             {"file <file:word>",
              "For a polyhedron, or a clump that is fitted with `spheres`, an STL or OBJ file with "
              "its closed surface. A `concave` particle consists of all the convex surfaces in the "
              "file. For any other [clump](theory/clumps.md), a file that lists its spheres. Each "
              "line has the x, y, z and radius of one sphere. A fifth number gives the sphere a "
              "material of its own, counted from 1 in the order of `materials`; all spheres still "
              "have the density of `material`."},
             {"spheres <count:natural>",
              "[Fits a clump](guides/shapes.md#a-clump-from-a-mesh) of so many spheres, at most "
              "1,000, to the mesh in `file`. The clump has the mass and the inertia of the mesh. "
              "For a `fiber`, it is the number of spheres in the row."},
             {"scale <factor:positive>",
              "Multiplies the sizes of a shape, or the lengths in its `file`.", "1"},
             {"mass <mass:positive>",
              "The mass of the particle, which replaces the mass computed from its shape. It must "
              "be given together with `moment_of_inertia`."},
             {"moment_of_inertia principal <x:vector> off_diagonal <products:vector>",
              "The inertia tensor of the particle in its own axes: first the entries xx, yy "
              "and zz, then xy, xz and yz. It must be given together with `mass`."},
             {"calculate_volume_from_density <on:switch>",
              "How a given `mass` is reconciled with the shape. With `yes`, the clump keeps the "
              "material's density and its volume is adjusted. With `no`, it keeps its volume and "
              "its density is adjusted.",
              "no"},
             {"center_of_mass <x:vector>",
              "The centre of mass: for a clump in the coordinates of its `file`, and for a "
              "polyhedron in those of the scaled and rotated mesh. By default it is computed from "
              "the shape."},
             {"clump_type <number:natural>",
              "A number that labels the clumps of this template. [calculate "
              "multisphere](commands/keyword/calculate_multisphere.md) reports it as `clumptype`.",
              "1"},
             {"rigid <on:switch>",
              "With `no`, the spheres of a clump are inserted together, but then move as separate "
              "particles.",
              "yes"},
             {"monte_carlo_steps <count:positive>",
              "Has no effect. It is accepted for compatibility with Aspherix; Scree computes the "
              "volume and inertia of a clump without random sampling."},
             {"particle_group <group:word>",
              "Particles that are made from this template join this group."},
             {"seed <seed:integer>",
              "A number that enters the default random seed of any `insertion` that uses this "
              "template.",
              "0"},
             {"minimum_particle_volume <volume:nonnegative>",
              "It is an error if the template gives a particle of a smaller volume than this. "
              "Lower it for fine powders.",
              "1e-12"},
             {"coarsegraining <factor:positive>",
              "Multiplies the size of this template's particles. Unlike the `coarsegraining` "
              "command, which [scales the whole model](theory/coarse-graining.md), it changes no "
              "other template and no contact law.",
              "1"},
             refused("composition",
                     "Store the fraction of each component in a particle property, with "
                     "`define_particle_property`."),
             refused("overlay_mesh_file", "Use the mesh as a glyph in ParaView.")} +
         template_shape_keywords() + bonded_template_keywords() + restraint_keywords();
}

}  // namespace

void add_template_commands(Session& session) {
  add(session,
      {"particle_shape <shape:word>",
       "Declares the [shape](guides/shapes.md) of the particles, or `mixed` for several.\n\n"
       "The command only checks that Scree supports the shape, and is not needed: each "
       "[particle_template](commands/keyword/particle_template.md) may have any shape, and all "
       "shapes mix.",
       {{"shapes <shapes:list>", "The shapes that are mixed. Required with `mixed`."},
        {"<option:use_advanced_models|magnetic|charged> no",
         "Has no effect. It is accepted for compatibility with Aspherix; Scree does not have these "
         "options, so they are always off."},
        refused("use_advanced_models yes",
                "Leave it out: each sphere of a clump has its own contacts."),
        refused("<option:magnetic|charged> yes",
                "Give the force of an external field as a formula, with `addforce`.")},
       check_particle_shapes});
  add_convex_body_command(session);
  add_keyword_fix(session,
                  {"particle_template",
                   "Defines a kind of particle by its material, its shape and its size.\n\n"
                   "A template creates no particles by itself. Give it an `id`, and name that in "
                   "[create_particles](commands/keyword/create_particles.md), or in a "
                   "[particle_distribution](commands/keyword/particle_distribution.md) for an "
                   "[insertion](commands/keyword/insertion.md). The template takes the density "
                   "that its material has when this command is given, so it must follow "
                   "[material_properties](commands/keyword/material_properties.md) and the "
                   "definition of the box.",
                   template_keywords(), Forces::do_not_depend_on_it,
                   [&session](const Arguments& a, const std::string&, Groups group) {
                     return make_template(session, a, group);
                   }});
  add_keyword_fix(
      session,
      {"particle_distribution",
       "Defines the mixture of particle templates, or the particle size distribution, that an "
       "[insertion](commands/keyword/insertion.md) draws from.\n\n"
       "Give the distribution an `id`, its `templates`, and exactly one of `fractions`, "
       "`percentages`, `normal_distribution` and `sieve_curve`. The last two take a single "
       "template, and vary its size.",
       std::vector<Keyword>{
           {"templates <templates:list>",
            "The IDs of the [particle_template](commands/keyword/particle_template.md) commands to "
            "mix. Required."},
           {"fractions <weights:list>",
            "The fraction of each template in the mixture. The numbers are normalised, so they "
            "need not add up to 1."},
           {"percentages <weights:list>",
            "The percentage of each template in the mixture. The numbers are normalised, so they "
            "need not add up to 100."},
           {"normal_distribution",
            "Gives the radii a normal distribution about the radius of the template, in "
            "`number_of_bins` discrete sizes. It requires `standard_deviation` or "
            "`standard_deviation_scale`."},
           {"standard_deviation <length:positive>",
            "The standard deviation of the radius for `normal_distribution`, as a length."},
           {"standard_deviation_scale <share:fraction>",
            "The standard deviation for `normal_distribution`, as a fraction of the template's "
            "radius."},
           {"cutoff <deviations:positive>",
            "The number of standard deviations at which `normal_distribution` is cut off on either "
            "side.",
            "2"},
           {"number_of_bins <count:natural>",
            "The number of discrete radii in `normal_distribution`, at most 1,000.", "5"},
           {"mode <mode:massbased|numberbased>",
            "Whether the distribution gives fractions of the mass or of the number of particles.",
            "massbased"},
           {"template_scales <factors:list>",
            "A factor for each template, which multiplies the size of its particles."},
           {"seed <seed:integer>",
            "A number that enters the default random seed of any `insertion` that uses this "
            "distribution.",
            "0"},
           {"sieve_curve <file:word>",
            "Takes the particle sizes from a [sieve curve](guides/insertion.md#sieve-curves) in a "
            "CSV file. Each row has a diameter and the fraction of the mass that is finer. For a "
            "clump or a shape, that is the diameter of the sphere with the same volume."},
           refused("scale_axis",
                   "`template_scales` scales all axes alike; give a stretched particle a template "
                   "of its own.")} +
           sieve_keywords(),
       Forces::do_not_depend_on_it, [&session](const Arguments& a, const std::string&, Groups) {
         return make_distribution(session, a);
       }});
}

}  // namespace scree::aspherix
