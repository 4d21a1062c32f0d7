#include "dialects/common/analysis/measures.hpp"

#include "analysis/bulk_measures.hpp"
#include "analysis/contact_measures.hpp"
#include "analysis/gauge.hpp"
#include "analysis/mixing.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "dialects/liggghts/commands.hpp"

namespace scree {
namespace {

using Results = std::vector<double>;
using Reading = std::function<Results(Sample&)>;

struct Measure {
  std::string compute;
  std::string calculation;
  std::string help;
  /// With blanks between them.
  std::string_view results;
  /// The one that `c_ID` stands for.
  std::size_t chief;
  std::vector<Keyword> keywords;
  Reading (*make)(Session&, const Arguments&);
};

/// A variable in it may be defined later, or anew between runs.
std::function<std::optional<double>()> optional_number(Session& session, const Arguments& a,
                                                       const char* keyword) {
  if (!a.has(keyword)) return [] { return std::nullopt; };
  return [value = session.global_expression(a[keyword])]() -> std::optional<double> {
    Expression now = value;
    now.compile();
    return now->value();
  };
}

Results listed(const Tensor& tensor, std::initializer_list<double> more) {
  Results results(tensor.begin(), tensor.end());
  results.insert(results.end(), more);
  return results;
}

StressTerms terms_from(const Arguments& a) {
  const bool is_as_in_liggghts = a.has("temperature");
  StressTerms terms{.motion = !is_as_in_liggghts || a["temperature"].text != "NULL",
                    .walls = !is_as_in_liggghts,
                    .is_comoving = !is_as_in_liggghts};
  if (!a.has("term") && !a.has("absent")) return terms;
  const auto has = [&](const char* word) {
    return std::ranges::any_of(a.given, [&](const Clause& c) { return c.words[0].text == word; });
  };
  terms.motion = has("ke");
  terms.pairs = has("pair") || has("virial");
  terms.walls = has("wall") || (terms.walls && has("virial"));
  return terms;
}

void check_temperature(const Session& session, const Arguments& a) {
  for (const Clause& clause : a.given) {
    const Word& id = clause.words[0];
    if (clause.key != "temperature" || id.text == "thermo_temp" || id.text == "NULL") continue;
    const std::vector<Word>* words = session.definitions.words_of(ObjectId::compute(id.text));
    if (words == nullptr || (*words)[3].text != "temp" || (*words)[2].text != a["group"].text) {
      id.place.fail(fmt::format(
          "'{}' is no keyword of compute pressure, and no compute temp of its group", id.text));
    }
    session.definitions.note_use(ObjectId::compute(id.text));
  }
}

Reading stress(Session& session, const Arguments& a) {
  check_temperature(session, a);
  return [terms = terms_from(a)](Sample& sample) {
    const Tensor tensor = mean_stress(sample, terms);
    const int dimension = sample.cell().dimension;
    return listed(tensor,
                  {mean_of_diagonal(tensor, dimension), equivalent_difference(tensor, dimension)});
  };
}

Reading contact_fabric(Session& /*session*/, const Arguments& a) {
  const std::map<std::string, FabricOf> kinds{{"contact", FabricOf::normals},
                                              {"branch", FabricOf::branches},
                                              {"force/normal", FabricOf::normal_forces}};
  FabricOf kind = FabricOf::normals;
  for (const Clause& clause : a.given) {
    if (clause.key != "of") continue;
    if (&clause != a.find("of")) clause.place.fail("give one kind of fabric to each command");
    kind = kinds.at(clause.values[0].text);
  }
  return [kind](Sample& sample) {
    const Tensor tensor = fabric(sample, kind);
    return listed(tensor, {anisotropy(tensor, sample.cell().dimension)});
  };
}

Reading coordination_numbers(Session& /*session*/, const Arguments& a) {
  return [walls = a["walls"].yes()](Sample& sample) {
    const auto [mean, without_rattlers, rattlers, points] = coordination(sample, walls);
    return Results{mean, without_rattlers, rattlers, points};
  };
}

Reading void_ratio(Session& /*session*/, const Arguments& /*a*/) {
  return [](Sample& sample) {
    const double volume = sample.volume();
    const double solid = solid_volume(sample);
    return Results{solid > 0 ? (volume - solid) / solid : infinity, 1 - solid / volume,
                   solid / volume, solid, volume};
  };
}

Reading unbalance(Session& /*session*/, const Arguments& /*a*/) {
  return [](Sample& sample) {
    const auto [mean, largest] = unbalanced_force(sample);
    return Results{mean, largest};
  };
}

Reading inertial(Session& session, const Arguments& a) {
  return [rate = optional_number(session, a, "shear_rate")](Sample& sample) {
    const auto [number, shear_rate, diameter] = inertial_number(sample, rate());
    return Results{number, shear_rate, diameter};
  };
}

int type_of(const Session& session, const Value& word) {
  return parse_real(word.text) ? session.type(word) : aspherix::material(session, word);
}

Reading mixing(Session& session, const Arguments& a) {
  const Clause& tracer = a.one_of({"tracer_group", "tracer_type"});
  const bool by_group = tracer.key == "tracer_group";
  const auto is_tracer = [group = by_group ? session.group(tracer.values[0]) : 0,
                          type =
                              by_group ? 0 : type_of(session, tracer.values[0])](const Body& body) {
    return (body.groups & group) != 0 || body.type == type;
  };
  return [is_tracer, width = a.optional_real("cell_size")](Sample& sample) {
    const auto [index, variance, share, cells] = mixing_of(sample, is_tracer, width);
    return Results{index, variance, share, cells};
  };
}

std::vector<Measure> measures() {
  const Keyword volume{"volume <volume:value>",
                       "The volume of the sample, as a number or `v_name`. By default it is the "
                       "volume of the box, or of the part of the region inside the box. For a "
                       "sample between walls, give the volume that they enclose."};
  const std::string lammps_fabric =
      "This is the syntax of LAMMPS, whose compute gives scaled deviatoric tensors. Leave out the "
      "cutoff word to get the fabric tensor itself.";
  return {
      {"pressure",
       "stress",
       "Computes the average stress tensor of the group, with compression positive.\n\n"
       "The [stress](theory/measures.md#stress) is the sum of a kinetic term and of the Love-Weber "
       "terms for contacts between particles and with walls, divided by the volume of the sample. "
       "`p` is the mean stress, and `q` is the deviator stress √(3J₂).",
       "xx yy zz xy xz yz p q",
       6,
       {volume,
        {"<term:ke|pair|wall|virial>",
         "Includes only the named terms: `ke` for the kinetic stress, `pair` for contacts between "
         "particles, `wall` for contacts with walls, and `virial` for all terms but `ke`. By "
         "default all are included."},
        {"<temperature:thermo_temp|NULL>",
         "Selects the definition of LIGGGHTS, which has no wall term and does not subtract the "
         "mean velocity in the kinetic term. `NULL` also leaves out the kinetic term."},
        {"<absent:fix|bond|angle|dihedral|improper|kspace>",
         "These terms are accepted for compatibility with LIGGGHTS, and are zero in Scree. As with "
         "any term, naming one leaves out those that are not named."}},
       stress},
      {"fabric",
       "fabric",
       "Computes the fabric tensor of the group's contacts, and its anisotropy.\n\n"
       "The [fabric tensor](theory/measures.md#fabric) is the mean of nᵢ nⱼ over the contacts "
       "between particles, where n is a unit vector. Its trace is 1, and an isotropic sample has ⅓ "
       "on the diagonal and an anisotropy of zero.",
       "xx yy zz xy xz yz anisotropy",
       6,
       {{"<of:contact|branch|force/normal>",
         "The unit vector n: `contact`, the default, is the contact normal; `branch` is the "
         "direction between the two centres of mass; and `force/normal` is the contact normal, "
         "weighted by the normal force."},
        refused("<cutoff:radius|type>", lammps_fabric)},
       contact_fabric},
      {"coordination",
       "coordination_number",
       "Computes the mean coordination number of the group, which is the number of other particles "
       "and walls that a particle touches.\n\n"
       "A clump counts as one particle. A rattler is a particle that touches fewer than two "
       "others, walls included. `without_rattlers` is the mean over all other particles, and "
       "`rattlers` is the fraction of rattlers. `contact_points` is the mean number of contact "
       "points, of which two clumps may have several. See [the coordination "
       "number](theory/measures.md#coordination-number).",
       "mean without_rattlers rattlers contact_points",
       0,
       {{"walls <on:switch>", "Whether contacts with walls are counted.", "yes"}},
       coordination_numbers},
      {"void/ratio",
       "void_ratio",
       "Computes the void ratio, the porosity and the solid fraction of the group.\n\n"
       "The [void ratio](theory/measures.md#void-ratio) is (V − Vₛ)/Vₛ, where V is the volume of "
       "the sample and Vₛ that of its particles. Spheres are cut at the surface of a region, so "
       "that only the part inside counts. Overlaps at contacts are not subtracted.",
       "void_ratio porosity solid_fraction solid_volume volume",
       0,
       {volume},
       void_ratio},
      {"unbalanced",
       "unbalanced_force",
       "Computes the unbalanced force ratio of the group, which falls to zero as the sample "
       "reaches static equilibrium.\n\n"
       "The [ratio](theory/measures.md#unbalanced-force) `mean` is the mean magnitude of the "
       "resultant force on a particle, divided by the mean magnitude of the contact forces. "
       "`maximum` uses the largest resultant force instead. Both are infinite if particles fall "
       "without any contact.",
       "mean maximum",
       0,
       {},
       unbalance},
      {"inertial",
       "inertial_number",
       "Computes the inertial number of the group, I = γ̇ d √(ρ/p), which distinguishes "
       "quasi-static from rapid flow.\n\n"
       "γ̇ is the shear rate, d the mean particle diameter, ρ the density of the solid and p the "
       "mean stress; see [the inertial number](theory/measures.md#inertial-number).",
       "number shear_rate diameter",
       0,
       {volume,
        {"shear_rate <rate:value>",
         "The shear rate to use, as a number or `v_name`. By default it is measured from the "
         "deformation of the box, or else from the particle velocities."}},
       inertial},
      {"mixing",
       "mixing_index",
       "Computes the Lacey mixing index of a mixture of two components.\n\n"
       "The box is divided into cubic cells, and the [index](theory/measures.md#mixing-index) is "
       "found from the variance of the number fraction of tracers among the cells. It is 0 if the "
       "mixture is fully segregated, and about 1 if it is randomly mixed. Choose the tracers with "
       "either `tracer_group` or `tracer_type`. `tracer_share` is the fraction of all particles "
       "that are tracers, and `cells` is the number of occupied cells.",
       "index variance tracer_share cells",
       0,
       {{"tracer_group <group:word>", "Takes the particles of this group as the tracer component."},
        {"tracer_type <type:word>",
         "Takes the particles of this type as the tracer component. Give the number of the type, "
         "or the name of a material from `materials`."},
        {"cell_size <width:positive>",
         "The edge length of the sampling cells, on which the index depends. By default it is "
         "three mean particle diameters."}},
       mixing}};
}

std::unique_ptr<Gauge> make_gauge(Session& session, const Measure& measure, const Arguments& a,
                                  Groups group) {
  Selection selection{group};
  if (a.has("region")) selection.region = session.region(a["region"]);
  const std::vector<std::string_view> names = split_words(measure.results);
  const Engine& simulation = session.simulation;
  const auto results = remembered(
      simulation, [&simulation, selection, volume = optional_number(session, a, "volume"),
                   read = measure.make(session, a)] {
        if (simulation.setup().type_count == 0) {
          throw Error(Missing::box(), "a measure has no value before the box is defined");
        }
        Sample sample(simulation, selection, volume());
        return read(sample);
      });
  return std::make_unique<Gauge>(std::vector<std::string>(names.begin(), names.end()),
                                 [results] { return *results(); });
}

std::vector<Keyword> keywords_of(const Measure& measure) {
  return std::vector<Keyword>{
             {"region <region:word>", "Measures only the part of the sample in this region."}} +
         measure.keywords;
}

}  // namespace

void add_measure_computes(Session& session) {
  for (const Measure& measure : measures()) {
    const std::vector<std::string_view> names = split_words(measure.results);
    const auto make = [&session, measure, count = names.size()](const Arguments& a, Groups group) {
      const std::shared_ptr<const Gauge> gauge = make_gauge(session, measure, a, group);
      Compute compute;
      for (std::size_t k = 0; k < count; ++k) {
        compute.components.push_back(Formula::input([gauge, k] { return gauge->output(k); }));
      }
      compute.whole = compute.components[measure.chief];
      return compute;
    };
    std::vector<Keyword> keywords = keywords_of(measure);
    if (measure.compute == "pressure") {
      keywords.push_back({"<temperature:word>",
                          "The ID of a `compute temp` of the same group. It selects the definition "
                          "of LIGGGHTS, as `thermo_temp` does."});
    }
    add_compute(session, measure.compute,
                fmt::format("{}{} `c_ID` without an index is `{}`.", measure.help,
                            help_on_outputs(measure.results), names[measure.chief]),
                make, keywords);
  }
}

void add_measure_calculations(Session& session) {
  for (const Measure& measure : measures()) {
    const bool is_mixing = measure.compute == "mixing";
    aspherix::add_keyword_fix(
        session,
        {"calculate " + measure.calculation,
         fmt::format(
             "{}{}{}", measure.help, help_on_results(measure.results),
             is_mixing
                 ? "\n\n"
                   "Without `tracer_group`, `tracer_type` and `cell_size`, the command computes "
                   "the generalised mean mixing index instead. That is a table, read as "
                   "`id_ID[material][axis]`, whose entries are 1 in a uniform mixture."
                 : ""),
         std::vector{aspherix::group_keyword()} + keywords_of(measure), Forces::do_not_depend_on_it,
         [&session, measure, is_mixing](const Arguments& a, const std::string&,
                                        Groups group) -> std::unique_ptr<Fix> {
           if (is_mixing && !a.has("tracer_group") && !a.has("tracer_type") &&
               !a.has("cell_size")) {
             return std::make_unique<Calculation>(mean_mixing_index(session, a, group));
           }
           return make_gauge(session, measure, a, group);
         }});
  }
}

}  // namespace scree
