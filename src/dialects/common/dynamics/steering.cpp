#include "dialects/common/dynamics/steering.hpp"

#include "analysis/halt.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dynamics/local_damping.hpp"

namespace scree {
namespace {

double damping_share(const Value& word, double share) {
  if (share >= 1)
    word.place.fail("a damping coefficient of 1 or more would cancel a force, or reverse it");
  return share;
}

std::unique_ptr<Fix> local_damping(Session& session, const Arguments& a, Groups group) {
  const Value& force = a["force"];
  const Value& torque = a.head.find("torque") != nullptr || a.has("torque") ? a["torque"] : force;
  LocalDampingSettings settings{group, damping_share(force, force.real()),
                                damping_share(torque, torque.real())};
  for (const Clause& clause : a.given) {
    if (clause.key != "scale") continue;
    const double factor = clause["factor"].real();
    damping_share(clause["factor"], factor * std::max(settings.of_force, settings.of_torque));
    const Value* name = clause.find("material");
    settings.scales.emplace_back(
        name != nullptr ? aspherix::material(session, *name) : session.type(clause["type"]),
        factor);
  }
  return make_local_damping(std::move(settings), session.simulation.edit_labels(),
                            session.simulation.setup().cell);
}

HaltSettings::Afterwards after_halt(const Arguments& a) {
  using enum HaltSettings::Afterwards;
  if (a["error"].text == "hard") return fail;
  return a["error"].text == "soft" ? skip_runs : go_on;
}

std::vector<Keyword> halt_keywords() {
  return {{"error <then:hard|soft|continue>",
           "What happens after the run has been stopped. `hard` ends the script with an error. "
           "`soft` continues the script, but skips later runs until this command is removed. "
           "`continue` lets later runs proceed.",
           "soft"},
          {"message <on:switch>", "Whether a message is printed when a run is stopped.", "yes"}};
}

std::unique_ptr<Fix> halt_on_condition(Session& session, const Arguments& a,
                                       const std::string& id) {
  return make_halt({.id = id,
                    .every = aspherix::terminal_cadence(session, a, "check_every_time"),
                    .value = session.global_expression(a["condition"]),
                    .comparison = comparison_named("!="),
                    .limit = 0.0,
                    .condition = a["condition"].text,
                    .afterwards = after_halt(a),
                    .log = a["message"].yes() ? &session.log : nullptr});
}

std::unique_ptr<Fix> halt(Session& session, const Arguments& a) {
  Word value = a["value"];
  const Value& sign = a["comparison"];
  const std::string condition = fmt::format("{} {} {}", value.text, sign.text, a["limit"].text);
  if (value.text == "bondmax" || value.text == "diskfree") {
    value.place.fail(fmt::format("'{}' is not supported", value.text));
  }
  if (value.text == "tlimit") value.text = "cpu";
  return make_halt({.id = a["ID"].text,
                    .every = a["every"].integer(),
                    .value = session.global_expression(value),
                    .comparison = at(sign.place, [&] { return comparison_named(sign.text); }),
                    .limit = session.global_expression(a["limit"]),
                    .condition = condition,
                    .afterwards = after_halt(a),
                    .log = a["message"].yes() ? &session.log : nullptr});
}

constexpr const char* damping_help =
    "Applies Cundall's local (non-viscous) damping to the group, to bring a quasi-static sample to "
    "equilibrium.\n\n"
    "Each component of the resultant force F on a particle becomes F − α abs(F) sign(v), where v "
    "is that component of its velocity. The torque is damped in the same way against the angular "
    "velocity. `force` and `torque` are the dimensionless coefficients α, and must be less than "
    "1.\n\n"
    "[Local damping](guides/equilibrium.md#local-damping) acts after all other forces, wherever "
    "the script defines it. It also slows a free fall, so it does not suit dynamic flows.";

}  // namespace

void add_steering_fixes(Session& session) {
  add_fix(
      session,
      {"damping/cundall <force:nonnegative> <torque:nonnegative>",
       damping_help,
       {{"scale <type:natural> <factor:nonnegative>",
         "Multiplies both damping coefficients by `factor` for the particles of one type."}},
       Forces::depend_on_it,
       [&session](const Arguments& a, Groups group) { return local_damping(session, a, group); }});
  add_fix(session,
          {"halt <every:natural> <value:word> <comparison:word> <limit:value>",
           "Stops a run as soon as a value meets a condition.\n\n"
           "At each step that is a multiple of `every`, `value` is compared with `limit`. `value` "
           "is a variable `v_name`, any other formula, or `tlimit` for the wall-clock seconds that "
           "the run has taken. `comparison` is one of `<`, `<=`, `>`, `>=`, `==` and `!=`.\n\n"
           "The output `f_ID` is 1 if this fix stopped the last run, and 0 otherwise. See [running "
           "until a condition](guides/equilibrium.md#running-until-a-condition).",
           halt_keywords(), Forces::do_not_depend_on_it,
           [&session](const Arguments& a, Groups) { return halt(session, a); }});
}

void add_steering_keyword_commands(Session& session) {
  aspherix::add_keyword_fix(
      session,
      {"enable_local_damping",
       damping_help,
       {{"force <share:nonnegative>",
         "The damping coefficient for forces, which must be less than 1. Required."},
        {"torque <share:nonnegative>",
         "The damping coefficient for torques, which must be less than 1. By default it equals "
         "that for forces."},
        {"scale <material:word> <factor:nonnegative>",
         "Multiplies both damping coefficients by `factor` for the particles of one material."},
        aspherix::group_keyword()},
       Forces::depend_on_it,
       [&session](const Arguments& a, const std::string&, Groups group) {
         return local_damping(session, a, group);
       }});
  aspherix::add_keyword_fix(
      session,
      {"enable_halt",
       "Stops a run at the first check at which a condition is true.\n\n"
       "The result is 1 if this command stopped the last run, and 0 otherwise. See [running until "
       "a condition](guides/equilibrium.md#running-until-a-condition).",
       std::vector<Keyword>{{"condition <formula:word>",
                             "The formula that stops the run when it is true. In it, `cpu` is the "
                             "wall-clock time of the run in seconds. Required."},
                            {"check_every_time <time:positive>",
                             "The simulated time between checks of the condition. By default it is "
                             "the interval of the terminal output."}} +
           halt_keywords(),
       Forces::do_not_depend_on_it, [&session](const Arguments& a, const std::string& id, Groups) {
         return halt_on_condition(session, a, id);
       }});
}

}  // namespace scree
