#include "dialects/aspherix/commands.hpp"
#include "dialects/aspherix/components.hpp"
#include "dialects/aspherix/forces.hpp"
#include "dynamics/integrator.hpp"
#include "dynamics/timestep_rule.hpp"
#include "dynamics/velocity_verlet.hpp"
#include "population/particle_modifier.hpp"

namespace scree::aspherix {
namespace {

Keyword steps_keyword(const char* kind = "natural") {
  return {fmt::format("every_time_steps <steps:{}>", kind),
          "The command acts once in this many time steps.", "1"};
}

double period_of_path(const Arguments& a) {
  if (a["period"].real() == 0) a["period"].place.fail("a period cannot be zero");
  return a["period"].real();
}

void add_path_mode(Session& session, const std::string& mode, const char* help,
                   const std::vector<Keyword>& keywords,
                   std::function<void(const Arguments&, PathSettings&)> describe) {
  add_keyword_fix(session, {"move_particles " + mode, help, keywords + std::vector{group_keyword()},
                            Forces::do_not_depend_on_it,
                            [&session, fill = std::move(describe)](
                                const Arguments& a, const std::string& id, Groups group) {
                              PathSettings path{id, group};
                              fill(a, path);
                              return make_path(std::move(path), session.simulation.edit_labels());
                            }});
}

void add_path_modes(Session& session) {
  const Keyword period{"period <time>",
                       "The duration of one oscillation or one revolution. Required."};
  add_path_mode(
      session, "linear",
      "Moves particles with a prescribed velocity or displacement, whatever the forces on them.\n\n"
      "Along an axis for which neither is given, the particles move under their forces as usual. "
      "Where both are given, the displacement sets the position, and the velocity is the one that "
      "contacts see. A clump is carried along if any of its spheres is in the group.",
      component_keywords("velocity", 'v',
                         "The prescribed velocity. Each component may be a variable, with a value "
                         "for each particle.") +
          component_keywords("displacement", 'd',
                             "The prescribed displacement of each particle from where it is when "
                             "the command is given. Use variables to make it change with time."),
      [&session](const Arguments& a, PathSettings& path) {
        const ComponentWords velocity = components_of(a, "velocity", 'v');
        const ComponentWords displacement = components_of(a, "displacement", 'd');
        for (int k = 0; k < 3; ++k) {
          if (velocity[k] != nullptr) path.axes[k].velocity = session.expression(*velocity[k]);
          if (displacement[k] == nullptr) continue;
          path.axes[k].displacement = session.expression(*displacement[k]);
        }
      });
  add_path_mode(
      session, "wiggle",
      "Moves particles back and forth sinusoidally, whatever the forces on them.\n\n"
      "The displacement is A sin(2πt/T), where A is the `amplitude`, T is the `period`, and t is "
      "the time since the motion began. Along an axis for which no amplitude is given, the "
      "particles move under their forces as usual.",
      component_keywords(
          "amplitude", 'a',
          "The amplitude of the displacement. The components must be numbers, not variables.") +
          std::vector{period},
      [](const Arguments& a, PathSettings& path) {
        path.period = period_of_path(a);
        const ComponentWords amplitude = components_of(a, "amplitude", 'a');
        for (int k = 0; k < 3; ++k) {
          if (amplitude[k] != nullptr) path.axes[k].amplitude = amplitude[k]->real();
        }
      });
  add_path_mode(
      session, "rotate",
      "Rotates particles about a fixed axis at a constant rate, whatever the forces on them.\n\n"
      "The particles make one revolution in each `period`, by the right-hand rule about `axis`.",
      {{"axis <direction:vector>", "The direction of the axis of rotation. Required."},
       {"origin <point:vector>", "A point on the axis of rotation.", "(0,0,0)"},
       period},
      [](const Arguments& a, PathSettings& path) {
        path.period = period_of_path(a);
        path.turn_axis = a.clause("axis").direction("direction");
        path.turn_origin = a.clause("origin").vector("point");
      });
}

void add_integrator_modes(Session& session) {
  add_keyword_fix(
      session,
      {"integrator mode <mode:no_rotation|no_force>",
       "Integrates the motion of a group without rotation, or without any effect of forces.\n\n"
       "With `no_rotation`, forces accelerate the particles, but torques do not change their "
       "angular velocities. With `no_force`, the particles also keep their velocities. Once this "
       "command is given, particles that no integrator covers stay where they are.",
       {group_keyword()},
       Forces::do_not_depend_on_it,
       [](const Arguments& a, const std::string&, Groups group) {
         using enum VelocityVerlet::Freedom;
         return std::make_unique<VelocityVerlet>(group,
                                                 a["mode"].text == "no_force" ? coasts : moves);
       }});
  add_keyword_fix(
      session,
      {"integrator mode limit",
       "Integrates the translation of a group, but limits how far a particle can move in one time "
       "step.\n\n"
       "The limit lets a sample with large overlaps relax without flying apart. Give either "
       "`distance` or `radius_ratio`. Torques do not change the angular velocities. Once this "
       "command is given, particles that no integrator covers stay where they are.\n\n"
       "The result `id_ID` is the number of times that the limit has held a particle back.",
       {{"distance <limit:positive>",
         "The greatest distance that a particle may move in one step."},
        {"radius_ratio <limit:positive>",
         "The greatest distance that a particle may move in one step, as a fraction of its "
         "radius."},
        group_keyword()},
       Forces::do_not_depend_on_it,
       [](const Arguments& a, const std::string&, Groups group) {
         const Clause& limit = a.one_of({"distance", "radius_ratio"});
         return make_limited_integrator(group, limit["limit"].real(), limit.key != "distance");
       }});
}

std::unique_ptr<Fix> limit_on_travel(const Arguments& a, const std::string& /*id*/, Groups group) {
  TravelLimitSettings settings{group, a["every_time_steps"].integer(), a["distance"].real()};
  settings.shortest = a.optional_real("minimum").value_or(settings.shortest);
  settings.longest = a.optional_real("maximum").value_or(settings.longest);
  if (settings.longest <= settings.shortest) {
    a["maximum"].place.fail("the longest time step must be above the shortest");
  }
  return make_travel_limit(settings);
}

}  // namespace

void add_motion_commands(Session& session) {
  add_integrator_modes(session);
  add_path_modes(session);
  add_keyword_fix(
      session,
      {"limit_timestep",
       "Adapts the time step so that no particle moves further than a given distance in one "
       "step.\n\n"
       "The command takes no account of the contact stiffness, so give a `maximum` that is a "
       "stable time step. For a time step that also keeps the contacts stable, use "
       "[simulation_timestep](commands/keyword/simulation_timestep.md) with `auto` instead.\n\n"
       "The result `id_ID` is the number of the last step at which the time step changed.",
       {{"distance <distance:positive>",
         "The greatest distance that a particle of the group may move in one step. Required."},
        {"minimum <dt:nonnegative>", "The lower limit of the time step."},
        {"maximum <dt:positive>", "The upper limit of the time step."},
        steps_keyword(),
        group_keyword()},
       Forces::do_not_depend_on_it,
       limit_on_travel});
  add_keyword_fix(session, {"keep_zero_momentum",
                            "Removes the total momentum of a group at regular intervals during a "
                            "run, so that the group does not drift.\n\n"
                            "The velocity of the group's centre of mass is subtracted from each "
                            "particle, which leaves their relative motion unchanged. To do this "
                            "only once, use [zero_momentum](commands/keyword/zero_momentum.md).",
                            {{"axes <axes:xyz|xy|xz|yz|x|y|z|none>",
                              "The components of the linear momentum to remove.", "xyz"},
                             {"angular <on:switch>",
                              "Also removes the rotation of the group as a whole about its centre "
                              "of mass. The angular velocity of each particle does not change.",
                              "no"},
                             steps_keyword(),
                             group_keyword()},
                            Forces::do_not_depend_on_it,
                            [](const Arguments& a, const std::string&, Groups group) {
                              return make_zero_momentum(group, a["every_time_steps"].integer(),
                                                        axes_named(a["axes"]), a["angular"].yes());
                            }});
  add_keyword_fix(
      session,
      {"resize_particles", adapt_help,
       std::vector<Keyword>{
           {"diameter <diameter:value>",
            "The new diameter. It may be a variable, with a value for each particle. Required."},
           steps_keyword("count"),
           group_keyword()} +
           adapt_keywords(),
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, const std::string& id, Groups group) {
         return adapt_from(session, a, id, group, a["every_time_steps"].integer());
       }});
}

}  // namespace scree::aspherix
