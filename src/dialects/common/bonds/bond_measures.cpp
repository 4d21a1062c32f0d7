#include "analysis/bond_counter.hpp"
#include "analysis/fragments.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/particle_outputs.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/liggghts/commands.hpp"

// What scripts measure of bonds and fragments.

namespace scree {
namespace {

constexpr const char* counter_help =
    "Counts the [bonds](guides/bonds.md#output) that were made, have broken, and are intact.\n\n"
    "The first three outputs are about bonds between particles, and the next three about bonds "
    "with walls. `created` and `broken` count from the last step at which they were read, such as "
    "the last line of the log. The others count both kinds from the start of the simulation: all "
    "bonds made and broken, the elastic energy that the breaks have released, and the breaks in "
    "each mode. It counts the bonds of all particles, so it takes no group but `all`.";

void require_all(Groups group) {
  if (group != all_particles) throw Error("bonds are counted for the group 'all' only");
}

std::vector<double> summary_of(const Fragments& fragments) {
  const std::vector<Fragments::Fragment>& all = fragments.all();
  if (all.empty()) return std::vector<double>(6);
  const double heaviest = std::ranges::max(all, {}, &Fragments::Fragment::mass).mass;
  return {static_cast<double>(all.size()), heaviest,
          heaviest / fragments.mass(),     fragments.diameter_passing(0.1),
          fragments.diameter_passing(0.5), fragments.diameter_passing(0.9)};
}

std::vector<ComputeStyle> fragment_styles(const Engine& simulation) {
  const std::string meaning =
      "\n\nA [fragment](guides/bonds.md#fragments) is a set of the group's particles that intact "
      "bonds hold together. A particle or a clump without bonds is a fragment by itself. Its label "
      "is its lowest particle ID, and its diameter is that of the sphere with its volume.";
  return {
      {"fragments", "fragments",
       "Counts the fragments, and gives the mass of the heaviest, its share of the whole mass, and "
       "the diameters that 10%, 50% and 90% of the mass do not exceed." +
           meaning,
       "count largest_mass largest_share d10 d50 d90",
       [&simulation](const Arguments&, Groups group) {
         return of_numbers(simulation, 6,
                           [&simulation, group] { return summary_of({simulation, group}); });
       }},
      {"fragment/atom", "fragment_of_particle",
       "Gives each particle the label of its fragment, the number of particles in that, and its "
       "mass. The values are zero outside the group." +
           meaning,
       "label particles mass",
       [&simulation](const Arguments&, Groups group) {
         return of_components(columns_of(simulation, 3, [&simulation, group] {
           return Fragments(simulation, group).of_particles();
         }));
       }},
      {"fragment/sizes", "fragment_sizes",
       "Computes the size distribution of the fragments, as a table with one row for each, from "
       "the smallest to the largest.\n\n"
       "Its columns are the label, the number of particles, the mass, the diameter, and the share "
       "of the mass in this and all smaller fragments. [dump "
       "fragments](commands/liggghts/dump_fragments.md) and `output_file content fragments` write "
       "this table." +
           meaning,
       "", [&simulation](const Arguments&, Groups group) {
         Compute sizes = of_rows(simulation, Fragments::table_columns, [&simulation, group] {
           return Fragments(simulation, group).table();
         });
         sizes.rows->writer = "'dump fragments', or 'output_file content fragments'";
         return sizes;
       }}};
}

}  // namespace

void add_bond_computes(Session& session) {
  add_compute(session, "bond/counter", counter_help + help_on_outputs(bond_counter_outputs),
              [&session](const Arguments& a, Groups group) {
                require_all(group);
                return compute_of_fix(session, a, "bond/counter",
                                      make_bond_counter(session.simulation));
              });
  for (const ComputeStyle& style : fragment_styles(session.simulation))
    add_as_compute(session, style);
}

void add_bond_calculations(Session& session) {
  aspherix::add_keyword_fix(session, {"calculate bond_count",
                                      counter_help + help_on_results(bond_counter_outputs),
                                      {},
                                      Forces::do_not_depend_on_it,
                                      [&session](const Arguments&, const std::string&, Groups) {
                                        return make_bond_counter(session.simulation);
                                      }});
  for (const ComputeStyle& style : fragment_styles(session.simulation))
    add_as_calculation(session, style);
}

}  // namespace scree
