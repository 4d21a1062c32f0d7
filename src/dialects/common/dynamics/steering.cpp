#include "dialects/common/dynamics/steering.hpp"

#include "analysis/halt.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dynamics/local_damping.hpp"

namespace scree {
namespace {

double damping_share(const Value& word, double share) {
  if (share >= 1)
    word.place.fail("a share of 1 or more would leave nothing of a force, or reverse it");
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
           "`hard` ends the script with an error. `soft` skips later runs until this command is "
           "removed. `continue` lets them run.",
           "soft"},
          {"message <on:switch>", "Says when it ends a run.", "yes"}};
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
    "Cundall's [local damping](guides/equilibrium.md#local-damping), which acts after all other forces.";

}  // namespace

void add_steering_fixes(Session& session) {
  add_fix(
      session,
      {"damping/cundall <force:nonnegative> <torque:nonnegative>",
       damping_help,
       {{"scale <type:natural> <factor:nonnegative>", "Scales both shares for one type."}},
       Forces::depend_on_it,
       [&session](const Arguments& a, Groups group) { return local_damping(session, a, group); }});
  add_fix(session,
          {"halt <every:natural> <value:word> <comparison:word> <limit:value>",
           "[Ends a run](guides/equilibrium.md#running-until-a-condition) at the first multiple of so many "
           "steps at which the comparison holds. The value is `v_name`, any other formula, or "
           "`tlimit` for the seconds that the run has taken. Output: 1 if it ended the last run.",
           halt_keywords(), Forces::do_not_depend_on_it,
           [&session](const Arguments& a, Groups) { return halt(session, a); }});
}

void add_steering_keyword_commands(Session& session) {
  aspherix::add_keyword_fix(
      session,
      {"enable_local_damping",
       damping_help,
       {{"force <share:nonnegative>", "The share of each force. Required."},
        {"torque <share:nonnegative>", "That of each torque. By default the same."},
        {"scale <material:word> <factor:nonnegative>", "Scales both shares for one material."},
        aspherix::group_keyword()},
       Forces::depend_on_it,
       [&session](const Arguments& a, const std::string&, Groups group) {
         return local_damping(session, a, group);
       }});
  aspherix::add_keyword_fix(
      session,
      {"enable_halt",
       "[Ends a run](guides/equilibrium.md#running-until-a-condition) at the first check at which a "
       "condition holds. Its result is 1 if it ended the last run.",
       std::vector<Keyword>{
           {"condition <formula:word>",
            "Required. In it, `cpu` is the seconds that the run has taken."},
           {"check_every_time <time:positive>", "By default the terminal's interval."}} +
           halt_keywords(),
       Forces::do_not_depend_on_it, [&session](const Arguments& a, const std::string& id, Groups) {
         return halt_on_condition(session, a, id);
       }});
}

}  // namespace scree
