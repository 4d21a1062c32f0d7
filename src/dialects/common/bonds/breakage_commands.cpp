#include "dialects/aspherix/commands.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/liggghts/commands.hpp"
#include "population/breakage.hpp"

namespace scree {
namespace {

constexpr const char* breakage_help =
    "Replaces each sphere of the group whose contacts load it past a limit by [fragments of a "
    "given size distribution](guides/bonds.md#breakage-by-replacement).\n\n"
    "Give the distribution, and one of `force_threshold`, `energy_threshold` and "
    "`von_mises_stress`. The fragments have the mass, the momentum, the density and the "
    "temperature of the sphere, and the material of their template. They start inside it, and gain "
    "no energy from overlapping.\n\n"
    "Its three results are the number (`count`) and the mass (`mass`) of the broken particles, and "
    "the number of `fragments` made.";

std::vector<Keyword> breakage_keywords() {
  return {
      {"force_threshold <force:positive>",
       "Breaks a sphere when the normal force of any one contact exceeds this."},
      {"energy_threshold <energy:positive>",
       "Breaks a sphere when its share of the elastic energy of any one contact, over its mass, "
       "exceeds this."},
      {"fMat <factor:positive>",
       "With `energy_threshold`, breaks a sphere of diameter d with Vogel and Peukert's "
       "probability 1 - exp(-fMat d S) instead. S is the sum, over its impacts, of their energies "
       "per mass above the threshold."},
      {"von_mises_stress <stress:positive>",
       "Breaks a sphere when the von Mises stress of its mean stress exceeds this."},
      {"min_radius <radius:positive>",
       "No smaller sphere breaks. It is required if the sizes of the fragments are relative."},
      {"every <steps:natural>",
       "The number of steps between two looks at the contacts. An impact must last several such "
       "intervals.",
       "1"},
      {"start <step:count>", "The first step at which particles may break.", "0"},
      {"seed <seed:integer>", "The seed of the random numbers.", "0"}};
}

std::unique_ptr<Fix> breakage_from(Session& session, const Arguments& a, const std::string& id,
                                   Groups group, const Value& distribution, bool are_relative) {
  session.require_box(a);
  using enum BreakageCriterion::Measure;
  const std::map<std::string, BreakageCriterion::Measure> measures{
      {"force_threshold", force},
      {"energy_threshold", energy},
      {"von_mises_stress", von_mises_stress}};
  const Clause& limit = a.one_of(names_in(measures));
  if (a.has("fMat") && limit.key != "energy_threshold")
    a.clause("fMat").place.fail("this needs 'energy_threshold'");
  const Mixture& sizes = session.fix<Distribution>(distribution, "a distribution").mixture();
  if (std::ranges::any_of(sizes.kinds(), &ParticleKind::is_relative)) {
    if (!std::ranges::all_of(sizes.kinds(), &ParticleKind::is_relative))
      distribution.place.fail("its templates must all have 'relative yes', or none");
    are_relative = true;
  }
  if (are_relative && !a.has("min_radius"))
    throw Error("with relative sizes, fragments could break without end; give 'min_radius'");
  return make_breakage(
      {id,
       {measures.at(limit.key), limit.values[0].real(), a.optional_real("fMat").value_or(0), group,
        a.optional_real("min_radius").value_or(0), a["seed"].integer()},
       at(distribution.place, [&] { return Fragmentation(sizes, are_relative); }),
       a["every"].integer(),
       a["start"].integer()},
      session.simulation.edit_labels());
}

}  // namespace

void add_breakage_fix(Session& session) {
  add_fix(
      session,
      {"break/particle", breakage_help,
       std::vector<Keyword>{
           {"distributiontemplate <ID:word>",
            "The ID of the `fix particledistribution/discrete` that gives the sizes of the "
            "fragments. If its templates have `relative yes`, their radii are shares of the broken "
            "sphere's. Otherwise only the sizes that fit into that sphere are used. Required."},
           refused("breakability",
                   "The sizes of the fragments come from `distributiontemplate` alone.")} +
           breakage_keywords(),
       Forces::do_not_depend_on_it, [&session](const Arguments& a, Groups group) {
         return breakage_from(session, a, a["ID"].text, group, a["distributiontemplate"], false);
       }});
}

void add_breakage_keyword_command(Session& session) {
  aspherix::add_keyword_fix(
      session,
      {"break_particles", breakage_help,
       std::vector<Keyword>{
           {"particle_distribution <ID:word>",
            "The ID of the `particle_distribution` that gives the sizes of the fragments. Only the "
            "sizes that fit into the broken sphere are used. Required."},
           {"relative_sizes <on:switch>",
            "With `yes`, the radii of that distribution are shares of the broken sphere's.", "no"},
           aspherix::group_keyword()} +
           breakage_keywords(),
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, const std::string& id, Groups group) {
         return breakage_from(session, a, id, group, a["particle_distribution"],
                              a["relative_sizes"].yes());
       }});
}

}  // namespace scree
