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
      "Replaces the force so far by a number or `v_name`; `NULL` leaves a component. Outputs: the "
      "total force before that.",
      {force_region_keyword()}, zero);
  add("aveforce <fx:word> <fy:word> <fz:word>",
      aveforce_help + std::string(" A component is a number, `v_name`, or `NULL` to leave it."),
      {force_region_keyword()}, mean);
}

void add_energy_switch(Session& session) {
  session.add(
      {"fix_modify <ID:word> energy <on:yes|no>",
       "Adds the [potential energy](theory/springs.md#potential-energy) of a fix, if it has one, "
       "to `compute pe`.",
       {},
       [&session](const Arguments& a) { count_energy_of(session, a["ID"], a["on"].yes()); }});
  Keyword thermostat =
      refused("fix_modify <ID:word> <option:temp|press>",
              "It belongs to molecular dynamics; `fix deform/stress` holds a stress.");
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
      "An acceleration along a direction. Output: the [potential "
      "energy](theory/springs.md#potential-energy).",
      false, [&session](const Arguments& a) { return global_vector(session, a.head); });
  add("chute <degrees:value>",
      "An acceleration along -z, or in two dimensions -y, tilted towards +x.", true,
      [&session](const Arguments& a) {
        return Three{0.0, from_below(session.global_expression(a["degrees"]))};
      });
  add("spherical <phi:value> <theta:value>",
      "An acceleration by its degrees about z from +x, and from +z. In two dimensions, only the "
      "second counts, from +y.",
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
  add_fix(session, {"viscous <damping>",
                    "A drag of `damping` times the velocity.",
                    {{"scale <type:natural> <factor>", "Scales it for one type."}},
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
    Keyword refusal =
        refused(std::string("fix <ID:id> <group:word> adapt <every:count> ") + other,
                "Only `atom diameter` adapts; restate a `fix property/global` between "
                "runs to change a material.");
    session.add({std::move(refusal.pattern), std::move(refusal.help)});
  }
  add_fix(session, {"diam/max",
                    "Its output is the largest diameter in any distribution of templates.",
                    {},
                    Forces::do_not_depend_on_it,
                    [&session](const Arguments&, Groups) {
                      return std::make_unique<LargestDiameter>(session.simulation);
                    }});
}

}  // namespace scree
