#include "commands/liggghts/commands.hpp"
#include "measure/totals.hpp"

namespace scree {
namespace {

void run(Session& session, const Arguments& a) {
  session.require_box(a);
  const Step now = session.simulation.clock().step;
  const Step steps = a["steps"].integer() - (a.has("upto") ? now : 0);
  if (steps < 0) a["steps"].place.fail(fmt::format("the simulation is already at step {}", now));
  session.run(steps);
}

}  // namespace

void add_run_commands(Session& session) {
  session.add({"run <steps:count>",
               "Takes steps. Two runs give the same bits as one of their joint length.",
               {{"upto", "Runs until that step number instead."},
                {"<stage:pre|post> <on:yes|no>",
                 "Has no effect: forces are evaluated anew only if they have to be."}},
               [&session](const Arguments& a) { run(session, a); }});
  session.add({"unfix <ID:word>", "Removes a fix.", {}, [&session](const Arguments& a) {
                 at(a["ID"].place, [&] { session.remove_part(a["ID"].text); });
               }});
  session.add(
      {"reset_timestep <step:count>",
       "Sets the step number. Time and insertion shift with it.",
       {},
       [&session](const Arguments& a) { session.simulation.reset_step(a["step"].integer()); }});
  session.add({"write_restart <file:word>",
               "Saves the whole state; see [restart files](restart.md). A `*` stands for the step.",
               {},
               [&session](const Arguments& a) {
                 session.require_box(a);
                 session.write_restart(
                     path_at_step(a["file"].text, session.simulation.clock().step));
               }});
  session.add(
      {"read_restart <file:word>",
       "Restores a state in place of `create_box`. A fix gets its state back when it is restated "
       "with its old ID and style.",
       {},
       [&session](const Arguments& a) {
         session.require_no_box(a);
         at(a["file"].place, [&] { session.read_restart(a["file"].text); });
         session.log.line(fmt::format("  {} atoms", count(session.simulation.particles())));
       }});
}

}  // namespace scree
