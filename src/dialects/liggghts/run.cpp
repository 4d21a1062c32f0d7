#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/common/dynamics/timed_run.hpp"
#include "dialects/common/output/restart_schedules.hpp"
#include "dialects/info.hpp"
#include "dialects/liggghts/commands.hpp"
#include "parallel/job_partition.hpp"

namespace scree {
namespace {

/// Each round is a run of its own, so that a checkpoint can fall anywhere.
void run_in_rounds(Session& session, const Arguments& a, Step steps, const Span& span) {
  const auto round = [&](Step length) {
    std::vector<Word> commands{
        {fmt::format("run {} start {} stop {}", length, span.first, span.last), a.head.place}};
    std::ranges::copy_if(a.clause("every").list("command"), std::back_inserter(commands),
                         [](const Word& word) { return word.text != "NULL"; });
    return commands;
  };
  const Step every = a["every"].integer();
  session.interpreter.run_rounds(
      round(every), steps / every,
      steps % every != 0 || steps == 0 ? round(steps % every) : std::vector<Word>());
}

Goal goal_from(Session& session, const Arguments& a) {
  if (a.head.find("condition") == nullptr && !a.has("until")) {
    if (a.has("check")) a.clause("check").place.fail("'check' applies only to a run with 'until'");
    return {};
  }
  Expression condition = session.global_expression(a.has("until") ? a["until"] : a["condition"]);
  condition.compile();
  return {.is_reached = [condition](double&) mutable { return condition->value() != 0; },
          .every = a["check"].integer()};
}

void run(Session& session, const Arguments& a) {
  session.require_box(a);
  const Goal goal = goal_from(session, a);
  const Step now = session.simulation.clock().step;
  const Step steps = a["steps"].whole_part() - (a.has("upto") ? now : 0);
  if (steps < 0) a["steps"].place.fail(fmt::format("the simulation is already at step {}", now));
  const Span span{a.has("start") ? a["start"].integer() : now,
                  a.has("stop") ? a["stop"].integer()
                                : now + std::min(steps, std::numeric_limits<Step>::max() - now)};
  if (a.has("every")) {
    if (a.has("until")) a.clause("every").place.fail("'every' cannot be combined with 'until'");
    run_in_rounds(session, a, steps, span);
  } else {
    session.run(steps, {}, goal, span);
  }
}

void run_on_partitions(Session& session, const Arguments& a) {
  const auto [first, last] = range_in(a["range"]);
  const int number = job_partition().index + 1;
  const std::vector<Word> command(a.words.begin() + 3, a.words.end());
  const CommandTable& table = session.interpreter.commands();
  if ((number >= first && number <= last) == a["on"].yes()) {
    table.execute(command);
  } else {
    std::ignore = table.parse(command);
  }
}

}  // namespace

void add_run_commands(Session& session) {
  const Keyword check{
      "check <steps:natural>",
      "The `until` condition is tested whenever the step number is a multiple of this value.",
      "100"};
  session.add(
      {"run <steps:nonnegative>",
       "Advances the simulation by a number of time steps.\n\n"
       "`steps` may be written as `1e5`, and a fractional part is dropped. `run 0` evaluates the "
       "forces and writes output without moving anything. Splitting a run does not change its "
       "results: two consecutive runs are bitwise identical to one run of their combined length.",
       {{"upto", "Treats `steps` as the step number at which the run ends."},
        {"start <step:count>",
         "The step from which the functions `ramp`, `vdisplace`, `swiggle` and `cwiggle`, and `fix "
         "deform`, count. The default is the first step of this run. With `stop`, it lets one ramp "
         "span several runs."},
        {"stop <step:count>",
         "The step at which the function `ramp` and `fix deform` reach their final values. The "
         "default is the last step of this run."},
        {"until <condition:word>",
         "Ends the run early, as soon as this formula is found to be true. It cannot be combined "
         "with `every`."},
        check,
        {"every <steps:natural> <command:word+>",
         "Interrupts the run at this interval, and at its end, to execute the commands. Put each "
         "command in quotes, or give `NULL` for none. This keyword must come last."},
        {"<stage:pre|post> <on:yes|no>",
         "Has no effect: accepted for compatibility with LIGGGHTS. Scree re-evaluates the forces "
         "before a run only if a command has changed something that they depend on."}},
       [&session](const Arguments& a) { run(session, a); }});
  session.add({"run until <condition:word>",
               "Advances the simulation [until a condition is "
               "true](guides/equilibrium.md#running-until-a-condition), with no limit on the "
               "number of steps.\n\n"
               "`condition` is a formula, which needs quotes if it contains blanks. It is first "
               "tested after the run's first step, at the interval that `check` sets.",
               {check},
               [&session](const Arguments& a) {
                 session.require_box(a);
                 session.run(endless, {}, goal_from(session, a));
               }});
  session.add({"run_time <time:nonnegative>",
               "Advances the simulation by a span of simulated time.\n\n"
               "`time` is in units of time. The run takes the smallest number of time steps that "
               "covers it.",
               {{"upto", "Treats `time` as the simulated time at which the run ends."}},
               [&session](const Arguments& a) {
                 session.require_box(a);
                 run_for_time(session, a["time"], a.has("upto"), steps_to_cover, {});
               }});
  session.add(
      {"partition <on:yes|no> <range:word> <command:word+>",
       "Executes a command only on some of the [partitions](guides/clusters.md#partitions) of a "
       "job.\n\n"
       "With `yes`, the partitions in `range` execute the command; with `no`, all the others do. "
       "Partitions are numbered from 1, and `range` is `n`, `n*m` (from n to m), `*m` (up to m) or "
       "`n*` (from n on). A job that is not partitioned is partition 1.",
       {},
       [&session](const Arguments& a) { run_on_partitions(session, a); }});
  add_info_command(session);
  session.add({"unfix <ID:word>",
               "Removes the fix with the given ID, so that it does not act in later runs.",
               {},
               [&session](const Arguments& a) {
                 at(a["ID"].place, [&] {
                   std::ignore = session.simulation.fixes().find(a["ID"].text);
                   session.forget(a["ID"].text);
                 });
               }});
  session.add(
      {"reset_timestep <step:count>",
       "Sets the current step number to `step`.\n\n"
       "The simulated time and the schedules of insertions shift with the step number. With an "
       "[automatic time step](theory/integration.md#automatic-time-step), `reset_timestep 0` sets "
       "the time to zero, and any other number leaves the time unchanged.",
       {},
       [&session](const Arguments& a) { session.simulation.reset_step(a["step"].integer()); }});
  session.add(
      {"write_restart <file:output>",
       "Writes the complete state of the simulation to a [restart file](guides/restart.md).\n\n"
       "A `*` in the file name is replaced by the current step number. "
       "[read_restart](commands/liggghts/read_restart.md) reads the file, with any number of "
       "threads and MPI ranks.",
       {{"<split:nfile|fileper> <count:natural>",
         "Has no effect: accepted for compatibility with LIGGGHTS. All MPI ranks write to one "
         "file."},
        refused("region",
                "Remove the other particles first, with `delete_atoms region` and a region with "
                "`side out`.")},
       [&session](const Arguments& a) {
         session.require_box(a);
         make_waiting_bonds(session);
         session.write_restart(
             path_at_step(restart_path(a["file"]), session.simulation.clock().step));
       }});
  add_restart_schedule_command(session);
  session.add({"read_restart <file:word>",
               "Restores a simulation from a [restart file](guides/restart.md) or a checkpoint, in "
               "place of `create_box` or `read_data`.\n\n"
               "The file restores the step, time, time step, units, box, groups, particles, pair "
               "style and contact history. Fixes (including material properties and walls), "
               "computes, variables and output must be defined again. A fix recovers its saved "
               "state when it is defined with the ID and style that it had before.\n\n"
               "A `*` in the file name stands for the highest step number for which a file exists. "
               "Restart files written by LIGGGHTS cannot be read; transfer the particles with "
               "`write_data` and `read_data` instead.",
               {},
               [&session](const Arguments& a) {
                 session.require_no_box(a);
                 load_restart(session, a["file"]);
               }});
}

}  // namespace scree
