#include "analysis/statistics.hpp"
#include "analysis/timestep_check.hpp"
#include "base/text.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/aspherix/mesh_module.hpp"
#include "dialects/common/dynamics/timed_run.hpp"
#include "dialects/common/output/restart_schedules.hpp"
#include "engine/planned.hpp"
#include "population/distribution.hpp"
#include "population/remover.hpp"

namespace scree::aspherix {
namespace {

/// Of the particles and their templates. Infinite if there are none.
double smallest(const Session& session, Attribute attribute) {
  Formula formula = formula_for(attribute);
  double least =
      statistics_of(formula, session.simulation.particles(), {}).value(Statistics::Kind::minimum);
  if (least == 0) least = infinity;
  for (const Named<Distribution>& distribution : session.simulation.fixes().all<Distribution>()) {
    for (const ParticleKind& kind : distribution.fix->mixture().kinds()) {
      least = std::min(least, attribute == Attribute::mass ? kind.mass() : kind.smallest_radius());
    }
  }
  return least;
}

std::vector<std::string> length_of_run() {
  return {"time", "target_time", "time_steps", "target_time_steps"};
}

void run_for_length(Session& session, const Arguments& a,
                    const std::vector<std::unique_ptr<Observer>>& observers,
                    const Goal& goal = {}) {
  const Clock& clock = session.simulation.clock();
  const Clause& length = a.one_of(length_of_run());
  const Value& value = length.values[0];
  const bool is_target = length.key.starts_with("target");
  if (!length.key.ends_with("steps")) {
    run_for_time(session, value, is_target, steps_in, observers, goal);
    return;
  }
  const Step steps = value.integer() - (is_target ? clock.step : 0);
  if (steps < 0) refuse_past_target(clock, value);
  session.run(steps, observers, goal);
}

std::function<bool(double&)> test_from(Session& session, const Arguments& a) {
  if (a["mode"].text == "until_condition_reached") {
    Expression condition =
        session.global_expression({"v_" + a["condition_id"].text, a["condition_id"].place});
    condition.compile();
    return [condition](double&) mutable { return condition->value() != 0; };
  }
  const bool fills = a["mode"].text == "until_filled";
  Selection inside;
  if (fills || a.has("filling_region")) inside.region = session.region(a["filling_region"]);
  const double most_change =
      fills ? a.optional_real("mass_threshold").value_or(10 * smallest(session, Attribute::mass))
            : infinity;
  return [&session, inside, most_change,
          speed = a.optional_real("velocity_threshold")
                      .value_or(1e-3 * from_si(session.simulation, 1, -1))](double& last_mass) {
    const Engine& simulation = session.simulation;
    const double mass = total_mass(simulation.particles(), inside);

    if (count(simulation.particles()) == 0 && planned_particles(simulation).empty()) {
      throw Error("at step {} there are no particles left to wait for", simulation.clock().step);
    }
    const double change = std::abs(mass - std::exchange(last_mass, mass));
    return mass > 0 && change < most_change &&
           2 * ParticleTotal{ParticleTotal::Kind::kinetic_energy, inside}.value(
                   simulation.particles()) <
               mass * speed * speed;
  };
}

void simulate(Session& session, const Arguments& a) {
  session.require_box(a);
  complete_setup(session);
  const std::vector<std::unique_ptr<Observer>> observers = status_observers(session, a.head.place);
  if (a["mode"].text == "fixed_time") {
    refuse(a, "mode", "filling_region velocity_threshold mass_threshold condition_id");
    run_for_length(session, a, observers);
    return;
  }
  const double interval = a.optional_real("check_convergence_every_time")
                              .value_or(0.05 * from_si(session.simulation, 0, 1));
  const Goal goal{interval, test_from(session, a)};
  if (std::ranges::any_of(length_of_run(), [&](const std::string& key) { return a.has(key); })) {
    run_for_length(session, a, observers, goal);
  } else {
    session.run(endless, observers, goal);
  }
  if (a["mode"].text != "until_filled") return;
  const Criterion outside{
      {[region = session.region(a["filling_region"])](const Particles& p, Index i) {
        return !region.contains(centre_of(p, i));
      }}};
  session.log.line(fmt::format("Deleted {} particles outside the filling region",
                               remove_particles(session.simulation.edit_particles(), outside)));
}

void modify(Session& session, const Arguments& a) {
  if (!a["old_style"].yes()) {
    throw Error("only servos can be modified, and their options need 'old_style yes'");
  }
  const ModuleDefinition* module = find_module(session, a["id"].text);
  if (module == nullptr) {
    modify_servo(session, a["id"], a);
    return;
  }
  const std::vector<std::string> meshes = module->meshes(session.simulation.fixes());
  if (meshes.empty()) a["id"].place.fail("no mesh lists this module yet");
  for (const std::string& mesh : meshes) {
    // Restart files and checkpoints keep the change as one to that mesh.
    std::vector<Word> words{a.words[0], a.clause("id").words[0], {mesh, a["id"].place}};
    for (const Clause& clause : a.given) {
      if (clause.key != "id") std::ranges::copy(clause.words, std::back_inserter(words));
    }
    session.interpreter.commands().execute(words);
  }
}

}  // namespace

void complete_setup(Session& session) {
  Setup& setup = session.simulation.edit_setup();
  if (!setup.stated.timestep) {
    throw Error("a run needs a time step: give 'simulation_timestep'");
  }
  setup.implies_integrator = true;
  if (setup.stated.skin) return;
  const double radius = smallest(session, Attribute::radius);
  if (radius == infinity) return;
  setup.skin = radius / 2;
  setup.stated.skin = true;
}

void add_run_commands(Session& session) {
  add(session,
      {"simulate",
       "Runs the simulation for a given time or number of steps, or until the particles have "
       "settled or another condition holds.\n\n"
       "In the default mode, give exactly one of `time`, `target_time`, `time_steps` and "
       "`target_time_steps`. In the other modes, these keywords are optional and set an upper "
       "limit. Times are rounded to whole time steps.\n\n"
       "The box and the time step must be defined first. During the run, [status "
       "lines](reference/keyword-dialect.md#status) go to the terminal and to "
       "`simulation_data_aspherix.csv`.",
       {{"mode <mode:fixed_time|until_settled|until_filled|until_condition_reached>",
         "What [ends the run](reference/keyword-dialect.md#running-until). `until_settled` waits "
         "until the particles' root mean square speed, weighted by mass, is below "
         "`velocity_threshold`. `until_filled` also waits until the mass in `filling_region` has "
         "stopped changing, and then deletes the particles outside that region. "
         "`until_condition_reached` waits until the variable `condition_id` is not zero.",
         "fixed_time"},
        {"time <time:nonnegative>", "Runs for this length of simulated time."},
        {"target_time <time:nonnegative>", "Runs until the simulation reaches this time."},
        {"time_steps <steps:count>", "Runs for this number of time steps."},
        {"target_time_steps <step:count>", "Runs until the simulation reaches this step number."},
        {"filling_region <region:word>",
         "The region whose particles `until_settled` and `until_filled` examine. `until_filled` "
         "requires it. By default, `until_settled` examines all particles."},
        {"velocity_threshold <speed:positive>",
         "The speed below which the particles count as settled. By default it is 1 mm/s, converted "
         "to the script's `units`."},
        {"mass_threshold <mass:positive>",
         "The region counts as filled when its mass changes by less than this between two checks. "
         "By default it is ten times the mass of the lightest particle."},
        {"condition_id <variable:id>",
         "The name, without `v_`, of the variable that ends the run when it is not zero. Required "
         "by `until_condition_reached`."},
        {"check_convergence_every_time <time:positive>",
         "The time between two checks of whether the run should end. By default it is 0.05 s, "
         "converted to the script's `units`."}},
       [&session](const Arguments& a) { simulate(session, a); }});
  add(session, {"modify_command",
                "Changes the target, the gains or the speed limit of a servo wall between runs.\n\n"
                "The servo must have been defined with [mesh_module "
                "servo](commands/keyword/mesh_module_servo.md) and listed by a mesh. No other kind "
                "of command can be modified.",
                std::vector<Keyword>{{"id <ID:word>",
                                      "The ID of the servo's mesh, or the ID of the servo module "
                                      "to change all meshes that list it. Required."},
                                     {"old_style <on:switch>",
                                      "Must be set to `yes`. In Aspherix it selects the LIGGGHTS "
                                      "form of the options, which is the only form that Scree has.",
                                      "no"}} +
                    servo_change_keywords(),
                [&session](const Arguments& a) { modify(session, a); }});
  add(session,
      {"disable_command id <ID:word>",
       "Removes the command that has the given `ID`, so that it no longer acts.\n\n"
       "Use it between runs to remove a wall, or to stop an insertion, a motion, a force or a "
       "calculation. A servo, `6dof`, `wear` or `liquidtransfer` module cannot be removed while a "
       "mesh uses it: remove the mesh, or define the mesh again without the module.",
       {},
       [&session](const Arguments& a) {
         const std::string user = mesh_with_module(session, a["ID"].text);
         if (!user.empty()) {
           a["ID"].place.fail(
               fmt::format("this module is part of the mesh {}; disable that mesh, or define it "
                           "again without the module",
                           user));
         }
         std::ignore = session.fix<Fix>(a["ID"], "");
         session.forget(a["ID"].text);
       }});
  add_keyword_fix(
      session,
      {"check_timestep",
       "Checks during a run that the time step is small enough compared with the Rayleigh time and "
       "the Hertz contact time.\n\n"
       "The check is made at the interval of "
       "[write_to_terminal_timestep](commands/keyword/write_to_terminal_timestep.md). It can also "
       "cover overlaps and the stability of heat conduction. See [choosing a time "
       "step](guides/time-step.md).\n\n"
       "The results are read as `id_ID.NAME`. `rayleigh`, `hertz` and `conduction` are the three "
       "time scales, and `rayleigh_fraction`, `hertz_fraction` and `conduction_fraction` are the "
       "time step divided by each. `skin` is the greatest distance by which two bodies can "
       "approach in one step, and `skin_fraction` is that distance divided by the neighbour list's "
       "skin. `maximum_overlap_pp` and `maximum_overlap_pw` are the largest relative overlaps "
       "between particles and at walls. The IDs of the particles concerned are "
       "`maximum_overlap_pp_i`, `maximum_overlap_pp_j` and `maximum_overlap_pw_i`.",
       {{"rayleigh_fraction <share:fraction>",
         "The largest acceptable time step, as a fraction of the Rayleigh time.", "0.1"},
        {"hertz_fraction <share:fraction>",
         "The largest acceptable time step, as a fraction of the Hertz contact time.", "0.1"},
        {"check_overlap <on:switch>", "Also checks the overlaps between particles and at walls.",
         "no"},
        {"maximum_overlap <share:fraction>",
         "The largest acceptable overlap, as a fraction of the smaller radius.", "0.1"},
        {"check_conduction <on:switch>",
         "Also checks the time step against the conduction time. That is the smallest ratio, over "
         "all particles, of a particle's heat capacity to the summed conductance of its contacts. "
         "It requires `enable_heat_transfer`.",
         "no"},
        {"conduction_fraction <share:fraction>",
         "The largest acceptable time step, as a fraction of the conduction time.", "0.5"},
        {"on_violation <reaction:warn|error|ignore>",
         "Whether a value beyond its limit gives a warning, stops the run with an error, or is "
         "ignored.",
         "warn"},
        {"minimum_velocity <speed:nonnegative>",
         "The Hertz time is computed as if the fastest particle had at least this speed.", "0"},
        group_keyword()},
       Forces::do_not_depend_on_it,
       [&session](const Arguments& a, const std::string&, Groups group) {
         TimestepCheck::Settings settings{group,
                                          terminal_cadence(session, a, ""),
                                          a["rayleigh_fraction"].fraction(),
                                          a["hertz_fraction"].fraction(),
                                          a["on_violation"].text == "warn",
                                          a["on_violation"].text == "error",
                                          a["minimum_velocity"].real()};
         if (a["check_conduction"].yes()) {
           settings.conduction_fraction = a["conduction_fraction"].fraction();
         }
         if (a["check_overlap"].yes()) {
           settings.greatest_overlap = a["maximum_overlap"].fraction();
         }
         return std::make_unique<TimestepCheck>(settings, session.log);
       }});
  add_restart_schedule_keyword_command(session);
  add_read_command(session);
}

}  // namespace scree::aspherix
