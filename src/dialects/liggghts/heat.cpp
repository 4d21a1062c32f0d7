#include "dialects/common/dynamics/heat.hpp"

#include "dialects/liggghts/commands.hpp"
#include "particles/property.hpp"

namespace scree {

void add_heat_commands(Session& session) {
  add_heat_fixes(session);
  add_fix(
      session,
      {"property/atom <name:id> <shape:scalar|vector|vector_one_entry> <restart:yes|no> "
       "<forward:yes|no> <reverse:yes|no> <initial:real+>",
       "Defines a custom property that stores one or more numbers for each particle.\n\n"
       "`name` is the name by which `set ... property/atom` changes the property. A `scalar` has "
       "one value, and a `vector` or `vector_one_entry` has as many as there are `initial` values. "
       "Every particle starts with the initial values, whatever the group. Dumps, computes and "
       "atom-style variables read the property as `f_ID`, or as `f_ID[i]` for a vector.\n\n"
       "The three `yes` or `no` flags are accepted for compatibility with LIGGGHTS, where they "
       "control restart files and communication between MPI ranks. They have no effect, and the "
       "values are always saved in restart files.",
       {},
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, Groups) {
         std::vector<double> initial;
         for (const Value& value : a.head.list("initial")) {
           initial.push_back(value.real());
         }
         if (a["shape"].text == "scalar" && initial.size() > 1) {
           a.words.back().place.fail("a scalar has one value");
         }
         return make_particle_property(session.simulation.edit_labels(), a["name"].text, initial,
                                       a["shape"].text != "scalar");
       }});
}

}  // namespace scree
