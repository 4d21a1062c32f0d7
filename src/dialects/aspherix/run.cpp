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

void complete_setup(Session& session) {
  Setup& setup = session.simulation.edit_setup();
  if (!setup.stated.timestep) {
    throw Error("simulate needs a time step: give 'simulation_timestep'");
  }
  setup.implies_integrator = true;
  if (setup.stated.skin) return;
  const double radius = smallest(session, Attribute::radius);
  if (radius == infinity) return;
  setup.skin = radius / 2;
  setup.stated.skin = true;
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

void add_run_commands(Session& session) {
  add(session,
      {"simulate",
       "Takes steps, as `run` does. Times are rounded to whole steps.",
       {{"mode <mode:fixed_time|until_settled|until_filled|until_condition_reached>",
         "See [running until](reference/keyword-dialect.md#running-until).", "fixed_time"},
        {"time <time:nonnegative>",
         "Runs for this long. In the other modes, it runs at most so long."},
        {"target_time <time:nonnegative>", "Or until this time."},
        {"time_steps <steps:count>", "Or for so many steps."},
        {"target_time_steps <step:count>", "Or until this step."},
        {"filling_region <region:word>",
         "Where to look. By default everywhere; required by `until_filled`."},
        {"velocity_threshold <speed:positive>",
         "The speed that counts as settled. By default 1 mm/s, in the script's `units`."},
        {"mass_threshold <mass:positive>",
         "The change of mass that counts as filled. By default ten of the lightest particles."},
        {"condition_id <variable:id>", "The variable that ends the run when it is true."},
        {"check_convergence_every_time <time:positive>",
         "The interval of these checks. By default 0.05 s, in the script's `units`."}},
       [&session](const Arguments& a) { simulate(session, a); }});
  add(session,
      {"modify_command", "Changes a servo between runs.",
       std::vector<Keyword>{
           {"id <ID:word>",
            "The ID of its mesh, or that of the module for all meshes that list it. Required."},
           {"old_style <on:switch>", "Must be `yes`.", "no"}} +
           servo_change_keywords(),
       [&session](const Arguments& a) { modify(session, a); }});
  add(session,
      {"disable_command id <ID:word>",
       "Ends what a command has defined, as `unfix` does.",
       {},
       [&session](const Arguments& a) {
         const std::string user = mesh_with_module(session, a["ID"].text);
         if (!user.empty()) {
           a["ID"].place.fail(fmt::format(
               "this module is part of the mesh {}; disable that, or define it anew", user));
         }
         std::ignore = session.fix<Fix>(a["ID"], "");
         session.forget(a["ID"].text);
       }});
  add_keyword_fix(
      session,
      {"check_timestep",
       "Warns of too long a time step, at the terminal's interval. Results: `rayleigh`, `hertz`, "
       "`skin` and `conduction`, each also with `_fraction`; `maximum_overlap_pp` and "
       "`maximum_overlap_pw`, with their particles' IDs in `maximum_overlap_pp_i`, "
       "`maximum_overlap_pp_j` and `maximum_overlap_pw_i`.",
       {{"rayleigh_fraction <share:fraction>", "The longest step, as a share of the Rayleigh time.",
         "0.1"},
        {"hertz_fraction <share:fraction>", "And of the Hertz time.", "0.1"},
        {"check_overlap <on:switch>", "Measures overlaps too.", "no"},
        {"maximum_overlap <share:fraction>", "As a share of the smaller radius.", "0.1"},
        {"check_conduction <on:switch>",
         "Checks the conduction time too: the least, over the particles, of the heat capacity over "
         "the summed conductance of the contacts.",
         "no"},
        {"conduction_fraction <share:fraction>", "The longest step, as a share of that time.",
         "0.5"},
        {"on_violation <reaction:warn|error|ignore>", "What happens beyond a limit.", "warn"},
        {"minimum_velocity <speed:nonnegative>", "Takes particles to be at least this fast.", "0"},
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
