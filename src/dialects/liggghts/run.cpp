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
    if (a.has("check")) a.clause("check").place.fail("this is for a run with 'until'");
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
    if (a.has("until")) a.clause("every").place.fail("a run with 'until' has no rounds");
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
  const Keyword check{"check <steps:natural>",
                      "The condition is tested at each multiple of so many steps.", "100"};
  session.add({"run <steps:nonnegative>",
               "Takes steps. Two runs give the same bits as one of their joint length.",
               {{"upto", "Runs until that step number instead."},
                {"start <step:count>",
                 "Where `ramp`, `vdisplace`, the wiggles and `fix deform` count from, if not from "
                 "this run's first step."},
                {"stop <step:count>", "Where `ramp` and `fix deform` end, if not at its last."},
                {"until <condition:word>", "Ends early, once this formula is true."},
                check,
                {"every <steps:natural> <command:word+>",
                 "Runs quoted commands after so many steps, and at the end. It comes last."},
                {"<stage:pre|post> <on:yes|no>",
                 "Has no effect: forces are evaluated anew only if they have to be."}},
               [&session](const Arguments& a) { run(session, a); }});
  session.add({"run until <condition:word>",
               "Takes steps [until a formula is true](guides/equilibrium.md#running-until-a-condition), "
               "however many that needs.",
               {check},
               [&session](const Arguments& a) {
                 session.require_box(a);
                 session.run(endless, {}, goal_from(session, a));
               }});
  session.add({"run_time <time:nonnegative>",
               "Takes the fewest steps that last this time.",
               {{"upto", "Runs until the simulation has reached that time instead."}},
               [&session](const Arguments& a) {
                 session.require_box(a);
                 run_for_time(session, a["time"], a.has("upto"), steps_to_cover, {});
               }});
  session.add({"partition <on:yes|no> <range:word> <command:word+>",
               "Gives a command only on these [partitions](guides/clusters.md#partitions), or with `no` "
               "on all others. They count from 1, and a range is `n`, `n*m`, `*m` or `n*`.",
               {},
               [&session](const Arguments& a) { run_on_partitions(session, a); }});
  add_info_command(session);
  session.add({"unfix <ID:word>", "Removes a fix.", {}, [&session](const Arguments& a) {
                 at(a["ID"].place, [&] {
                   std::ignore = session.simulation.fixes().find(a["ID"].text);
                   session.forget(a["ID"].text);
                 });
               }});
  session.add(
      {"reset_timestep <step:count>",
       "Sets the step number. Time and insertion shift with it.",
       {},
       [&session](const Arguments& a) { session.simulation.reset_step(a["step"].integer()); }});
  session.add(
      {"write_restart <file:output>",
       "Saves the whole state; see [restart files](guides/restart.md). A `*` stands for the step.",
       {{"<split:nfile|fileper> <count:natural>", "Has no effect: all ranks write one file."},
        refused("region",
                "Remove the other particles first, with `delete_atoms region` and a region with "
                "`side out`.")},
       [&session](const Arguments& a) {
         session.require_box(a);
         session.write_restart(
             path_at_step(restart_path(a["file"]), session.simulation.clock().step));
       }});
  add_restart_schedule_command(session);
  session.add(
      {"read_restart <file:word>",
       "Restores a state in place of `create_box`. A fix gets its state back when it is restated "
       "with its old ID and style. A `*` stands for the highest step for which there is a file.",
       {},
       [&session](const Arguments& a) {
         session.require_no_box(a);
         load_restart(session, a["file"]);
       }});
}

}  // namespace scree
