#include "dialects/common/dynamics/forces.hpp"

#include "dialects/common/dynamics/declared_styles.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dynamics/force_styles.hpp"
#include "population/distribution.hpp"

namespace scree {
namespace {

class LargestDiameter final : public Fix {
 public:
  explicit LargestDiameter(const Engine& simulation) : simulation_(simulation) {}

  [[nodiscard]] std::vector<double> outputs() const override {
    double radius = 0;
    for (const Named<Distribution>& named : simulation_.fixes().all<Distribution>()) {
      for (const ParticleKind& kind : named.fix->mixture().kinds()) {
        radius = std::max(radius, kind.particle.radius);
      }
    }
    return {2 * radius};
  }

 private:
  const Engine& simulation_;
};

void add_force_edits(Session& session) {
  using enum ForceEditSettings::Base;
  const auto add = [&session](const char* pattern, const std::string& help,
                              std::vector<Keyword> keywords, ForceEditSettings::Base base) {
    add_fix(session, {pattern, help, std::move(keywords), Forces::depend_on_it,
                      [&session, base](const Arguments& a, Groups group) {
                        return force_edit_from(session, a, group, {&a["fx"], &a["fy"], &a["fz"]},
                                               base);
                      }});
  };
  add("addforce <fx:value> <fy:value> <fz:value>", addforce_help,
      {force_region_keyword(), force_energy_keyword()}, own);
  add("setforce <fx:word> <fy:word> <fz:word>",
      "Overwrites the force on each particle of a group with given values.\n\n"
      "Each component is a number, `v_name`, or `NULL` to leave it unchanged. The fix replaces the "
      "forces between particles, and those of walls and fixes that are defined before it; fixes "
      "that are defined later still add theirs. Torques are unchanged.\n\n"
      "Outputs: `f_ID[1]` to `f_ID[3]` are the total force on the group before it is overwritten.",
      {force_region_keyword()}, zero);
  add("aveforce <fx:word> <fy:word> <fz:word>",
      aveforce_help + std::string("\n\n"
                                  "Each of `fx`, `fy` and `fz` is a number, `v_name`, or `NULL` to "
                                  "leave that component of the forces unchanged."),
      {force_region_keyword()}, mean);
}

void add_energy_switch(Session& session) {
  session.add(
      {"fix_modify <ID:word> energy <on:yes|no>",
       "Sets whether the [potential energy](theory/springs.md#potential-energy) of a fix is "
       "included in [compute pe](commands/liggghts/compute_pe.md).\n\n"
       "By default it is not. The fixes that have a potential energy are `gravity`, `addforce`, "
       "the springs and `wall/region`; for other fixes, the setting has no effect.",
       {},
       [&session](const Arguments& a) { count_energy_of(session, a["ID"], a["on"].yes()); }});
  Keyword thermostat = refused(
      "fix_modify <ID:word> <option:temp|press>",
      "These options are for molecular dynamics. To control the stress, use `fix deform/stress`.");
  session.add({std::move(thermostat.pattern), std::move(thermostat.help)});
}

/// The angle from +z of a direction that is tilted from -z.
Expression from_below(Expression tilt) {
  return Expression([tilt]() mutable {
    tilt.compile();
    return Formula::binary(Operation::subtract, Formula(180), *tilt);
  });
}

void add_gravity(Session& session) {
  const auto add = [&session](const std::string& pattern, const char* help, bool by_angles,
                              auto direction) {
    add_fix(session, {"gravity <magnitude:value> " + pattern,
                      help,
                      {},
                      Forces::depend_on_it,
                      [&session, by_angles, direction](const Arguments& a, Groups group) {
                        return make_gravity({group, session.global_expression(a["magnitude"]),
                                             direction(a), by_angles});
                      }});
  };
  using Three = std::array<Expression, 3>;
  add("vector <x:value> <y:value> <z:value>",
      "Applies a gravitational acceleration to the particles of a group.\n\n"
      "`magnitude` is the acceleration, such as 9.81 in SI units. The vector (`x`, `y`, `z`) gives "
      "only its direction, and need not have unit length.\n\n"
      "Output: in all forms of this command, `f_ID` is the gravitational [potential "
      "energy](theory/springs.md#potential-energy) of the group.",
      false, [&session](const Arguments& a) { return global_vector(session, a.head); });
  add("chute <degrees:value>",
      "Applies a gravitational acceleration that is tilted from the downward direction, as on an "
      "inclined chute.\n\n"
      "`degrees` is the angle by which the acceleration is tilted from -z towards +x. In two "
      "dimensions, it is tilted from -y.",
      true, [&session](const Arguments& a) {
        return Three{0.0, from_below(session.global_expression(a["degrees"]))};
      });
  add("spherical <phi:value> <theta:value>",
      "Applies a gravitational acceleration whose direction is given by spherical angles in "
      "degrees.\n\n"
      "`phi` is the azimuth about the z axis, from +x, and `theta` is the polar angle from +z, so "
      "a `theta` of 180 points along -z. In two dimensions, `phi` is ignored and `theta` is "
      "measured from +y.",
      true, [&session](const Arguments& a) {
        return Three{session.global_expression(a["phi"]), session.global_expression(a["theta"])};
      });
}

}  // namespace

void add_force_commands(Session& session) {
  add_gravity(session);
  add_fix(session,
          {"freeze", freeze_help, {}, Forces::depend_on_it, [](const Arguments&, Groups group) {
             return make_freeze(group);
           }});
  add_force_edits(session);
  add_fix(session, {"applied/forces",
                    applied_forces_help,
                    {},
                    Forces::do_not_depend_on_it,
                    [&session](const Arguments&, Groups group) {
                      return make_applied_forces(group, session.simulation.edit_labels());
                    }});
  add_fix(session, {"viscous <damping>",
                    "Applies a viscous drag force F = −γv to each particle of a group, where v is "
                    "its velocity.\n\n"
                    "γ is `damping`, in force per unit velocity (mass per unit time), and does not "
                    "depend on the size of the particle. Rotation is not damped. While [fix "
                    "deform/stress](commands/liggghts/fix_deform_stress.md) deforms the box, v is "
                    "taken relative to the flow that the deformation imposes.",
                    {{"scale <type:natural> <factor>",
                      "Multiplies the damping coefficient by this factor for particles of one "
                      "material type. Repeat the keyword for other types."}},
                    Forces::depend_on_it,
                    [&session](const Arguments& a, Groups group) {
                      ViscousSettings settings{group, a["damping"].real()};
                      for (const Clause& scale : a.given) {
                        settings.scales.emplace_back(session.type(scale["type"]),
                                                     scale["factor"].real());
                      }
                      return make_viscous(std::move(settings), session.simulation.setup().cell);
                    }});
  add_fix(session, {"buoyancy", buoyancy_help, buoyancy_keywords(), Forces::depend_on_it,
                    [&session](const Arguments& a, Groups group) {
                      return buoyancy_from(session, a, group);
                    }});
  for (const ForceStyle& style : force_styles()) {
    add_fix(session, {pattern_of(style.declaration),
                      style.declaration.help,
                      {},
                      Forces::depend_on_it,
                      [style](const Arguments& a, Groups group) {
                        return style.make(group, numbers_for(style.declaration, a));
                      }});
  }
  add_energy_switch(session);
  add_fix(session,
          {"adapt <every:count> atom diameter <diameter:value>", adapt_help, adapt_keywords(),
           Forces::do_not_depend_on_it, [&session](const Arguments& a, Groups group) {
             return adapt_from(session, a, a["ID"].text, group, a["every"].integer());
           }});
  for (const char* other : {"pair", "atom charge"}) {
    Keyword refusal = refused(std::string("fix <ID:id> <group:word> adapt <every:count> ") + other,
                              "Only `atom diameter` can be adapted. To change a material property, "
                              "define its `fix property/global` again between runs.");
    session.add({std::move(refusal.pattern), std::move(refusal.help)});
  }
  add_fix(session, {"diam/max",
                    "Reports the largest particle diameter in any of the particle distributions "
                    "that are defined for insertion.\n\n"
                    "Output: `f_ID` is that diameter. It comes from the templates, not from the "
                    "particles that exist, and the group is not used.",
                    {},
                    Forces::do_not_depend_on_it,
                    [&session](const Arguments&, Groups) {
                      return std::make_unique<LargestDiameter>(session.simulation);
                    }});
}

}  // namespace scree
