#include "dialects/aspherix/forces.hpp"

#include "dialects/aspherix/commands.hpp"
#include "dialects/aspherix/components.hpp"

namespace scree::aspherix {
namespace {

void add_edit_of_force(Session& session, const char* name, const char* help,
                       const std::vector<Keyword>& more, ForceEditSettings::Base base) {
  add_keyword_fix(session, {name, help,
                            component_keywords("force", 'f',
                                               "The force for each particle. Each component may be "
                                               "a variable, with a value for each particle.") +
                                more + std::vector{force_region_keyword(), group_keyword()},
                            Forces::depend_on_it,
                            [&session, base](const Arguments& a, const std::string&, Groups group) {
                              const ComponentWords force = components_of(a, "force", 'f');
                              if (force == ComponentWords{})
                                throw Error("this needs 'force', 'fx', 'fy' or 'fz'");
                              return force_edit_from(session, a, group, force, base);
                            }});
}

std::unique_ptr<Fix> viscous_from(Session& session, const Arguments& a, Groups group) {
  ViscousSettings settings{group, a["damping"].real()};
  for (const Clause& clause : a.given) {
    if (clause.key != "scale") continue;
    settings.scales.emplace_back(material(session, clause["material"]), clause["factor"].real());
  }
  return make_viscous(std::move(settings), session.simulation.setup().cell);
}

}  // namespace

void add_force_commands(Session& session) {
  using enum ForceEditSettings::Base;
  add_edit_of_force(session, "addforce", addforce_help, {force_energy_keyword()}, own);
  add_edit_of_force(
      session, "setforce",
      "Sets components of the force on each particle to given values.\n\n"
      "The command replaces the contact forces between particles, and the forces of the walls and "
      "other commands that come before it in the script. Forces that are defined after it are "
      "still added. Components that are not given stay as they are, and so do torques.\n\n"
      "The results `id_ID[1]` to `id_ID[3]` are the total force on the particles before it was "
      "replaced.",
      {}, zero);
  add_edit_of_force(session, "aveforce", aveforce_help, {}, mean);
  add_keyword_fix(session, {"enable_applied_forces",
                            applied_forces_help,
                            {group_keyword()},
                            Forces::do_not_depend_on_it,
                            [&session](const Arguments&, const std::string&, Groups group) {
                              return make_applied_forces(group, session.simulation.edit_labels());
                            }});
  add_keyword_fix(session, {"freeze",
                            freeze_help,
                            {group_keyword()},
                            Forces::depend_on_it,
                            [](const Arguments&, const std::string&, Groups group) {
                              return make_freeze(group);
                            }});
  add_keyword_fix(
      session,
      {"viscous",
       "Adds a viscous drag force, F = −γv, to each particle.\n\n"
       "γ is the `damping` coefficient and v is the particle's velocity. While "
       "[deform_domain](commands/keyword/deform_domain.md) deforms the box, v is taken relative to "
       "the flow that the deformation imposes. The drag does not depend on the particle's size, "
       "and does not act on its rotation.",
       {{"damping <damping>", "The drag coefficient γ, a force per unit velocity. Required."},
        {"scale <material:word> <factor>",
         "Multiplies the drag coefficient by a factor for the particles of one material. Repeat "
         "the keyword for further materials."},
        group_keyword()},
       Forces::depend_on_it,
       [&session](const Arguments& a, const std::string&, Groups group) {
         return viscous_from(session, a, group);
       }});
  add_keyword_fix(
      session,
      {"enable_buoyancy", buoyancy_help, buoyancy_keywords() + std::vector{group_keyword()},
       Forces::depend_on_it, [&session](const Arguments& a, const std::string&, Groups group) {
         return buoyancy_from(session, a, group);
       }});
}

}  // namespace scree::aspherix
