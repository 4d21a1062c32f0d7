#include "dynamics/heat.hpp"

#include "dialects/liggghts/commands.hpp"
#include "particles/property.hpp"

namespace scree {
namespace {

std::unique_ptr<Fix> conduct_heat(Session& session, const Arguments& a, Groups group) {
  const HeatSettings settings{.group = group,
                              .initial_temperature = a["initial_temperature"].real(),
                              .area = correctable_heat_area_from(a)};
  return std::make_unique<HeatConduction>(settings, session.simulation.edit_labels());
}

}  // namespace

void add_heat_commands(Session& session) {
  add_fix(
      session,
      {"<style:heat/gran|heat/gran/conduction>",
       "Conducts [heat](physics.md#heat). Particles get `f_Temp`, `f_heatFlux` and `f_heatSource`. "
       "Output: the heat that the group holds.",
       heat_area_keywords() +
           std::vector<Keyword>{
               {"initial_temperature <temperature>", "Of particles that have none yet. Required."},
               {"area_correction <on:yes|no>",
                "Pairs take the overlap that `youngsModulusOriginal` would give.", "no"},
               {"store_contact_data <on:yes|no>",
                "Has no effect by itself, and naming its properties is an error. Use `compute "
                "contact/atom`, or `contactArea` and `heatFlux` of `pair/gran/local`."}},
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, Groups group) { return conduct_heat(session, a, group); }});
  add_fix(session, {"property/atom <name:id> <shape:scalar|vector> <restart:yes|no> "
                    "<forward:yes|no> <reverse:yes|no> <initial:real+>",
                    "Gives each particle values, which `set` changes and `f_ID` or `f_ID[i]` "
                    "reads. They are always saved.",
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
                      return make_particle_property(session.simulation.edit_labels(),
                                                    a["name"].text, initial,
                                                    a["shape"].text == "vector");
                    }});
}

}  // namespace scree
