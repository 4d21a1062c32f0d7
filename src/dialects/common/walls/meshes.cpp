#include "dialects/common/walls/meshes.hpp"

#include "analysis/advice.hpp"
#include "analysis/meters.hpp"
#include "base/text.hpp"

namespace scree {
namespace {

Expression target_from(Session& session, const Word& word, const ServoSettings& servo) {
  if (parse_real(word.text) == 0.0 && !servo.follows_stiffness) {
    word.place.fail(
        "the target cannot be zero, because the control error is relative to it; 'mode stiffness' "
        "allows a target of zero");
  }
  return session.global_expression(word);
}

}  // namespace

void meter_at_mesh(const Session& session, const Word& id, FlowMeterSettings& settings) {
  note_use_of_mesh(session.log, id.text);
  const MeshSurface& surface = session.fix<Mesh>(id, "a mesh").surface();
  if (!surface.is_rigid()) id.place.fail("a membrane cannot be the face of a flow meter");
  settings.face = surface.triangles();
  settings.carrier = [&fixes = session.simulation.fixes(), mesh = id.text]() -> const Mesh& {
    return fixes.get<Mesh>(mesh, "a mesh");
  };
}

std::vector<Keyword> servo_control_keywords() {
  return {{"ctrlPV <quantity:force|torque|stress>",
           "The controlled quantity: the force along the axis, the torque about it, or the force "
           "per `area`.",
           "force"},
          {"target_val <target:value>",
           "The target force, torque or stress that the wall exerts on the particles along the "
           "axis, as a number or `v_name`. `mesh_module servo` requires it. A servo fix without it "
           "stands still until `fix_modify` gives it a target."},
          {"area <area:value>",
           "The area on which the target stress acts, as a number or `v_name`. It is required by "
           "`ctrlPV stress`."},
          {"mode <mode:pid|auto|stiffness>",
           "The [control law](guides/servos.md). `pid` uses the gains `kp`, `ki` and `kd`. `auto` "
           "uses `ratio` instead. `stiffness` sets the speed from the stiffness of the wall's "
           "contacts, and needs no tuning.",
           "pid"},
          {"kp <gain:nonnegative>",
           "The proportional gain of `mode pid`. The wall's speed is the speed limit times `kp` "
           "times the error relative to the target.",
           "0.01"},
          {"ki <gain:nonnegative>", "The integral gain of `mode pid`, in inverse time.", "0"},
          {"kd <gain:nonnegative>", "The derivative gain of `mode pid`, which is a time.", "0"},
          {"ratio <ratio:positive>",
           "The largest distance that the wall moves in one step while it is near particles, as a "
           "fraction of the smallest particle radius. It is required by `mode auto`."}};
}

ServoSettings servo_control_from(Session& session, const Arguments& a) {
  ServoSettings servo{.axis = a.clause("axis").direction(),
                      .controls_torque = a["ctrlPV"].text == "torque",
                      .gains = {a["kp"].real(), a["ki"].real(), a["kd"].real()},
                      .follows_stiffness = a["mode"].text == "stiffness"};
  servo.has_target = a.has("target_val");
  if (servo.has_target) {
    servo.target = target_from(session, a["target_val"], servo);
  } else {
    session.log.warn("a servo without 'target_val' stands still until it is given one");
  }
  if (a["mode"].text == "auto") servo.automatic_ratio = a["ratio"].real();
  if (a.has("ratio") && !servo.automatic_ratio) {
    session.log.warn("a servo's ratio has no effect without 'mode auto'");
  }
  if (a["ctrlPV"].text == "stress") servo.area = session.global_expression(a["area"]);
  if (a.has("area") && !servo.area) a.clause("area").place.fail("an area is for 'ctrlPV stress'");
  return servo;
}

std::vector<Keyword> liquid_transfer_keywords() {
  return {{"wall_thickness <length:positive>",
           "The thickness of the wall's liquid-bearing layer. A triangle holds a volume of liquid "
           "equal to its liquid content times its area times this thickness. Required."},
          {"initial_liquid_content <content:nonnegative>",
           "The initial liquid content of each triangle, as a fraction of its area times "
           "`wall_thickness`. Required."}};
}

LiquidTransferSettings liquid_transfer_from(const Arguments& a) {
  return {a["wall_thickness"].real(), a["initial_liquid_content"].real()};
}

std::vector<Keyword> servo_change_keywords() {
  return {
      {"<target:servo/target_val|target_val> <value:value>",
       "Sets a new target for the servo, and resets its integral term."},
      {"<gains:servo/ctrlParam|ctrlParam> <kp:nonnegative> <ki:nonnegative> <kd:nonnegative>",
       "Sets new proportional, integral and derivative gains for the servo, and resets its "
       "integral term."},
      {"<limit:servo/vel_max|vel_max> <speed:positive>", "Sets a new speed limit for the servo."},
      {"<step:servo/ratio|ratio> <ratio:positive>",
       "Sets a new `ratio` for a servo with `mode auto`."},
      {"<control:servo/integrate|integrate> <action:start|stop>",
       "`stop` holds the servo wall still, and `start` lets it move again."}}

  ;
}

void move_servo_target(Session& session, const std::string& mesh, double target) {
  auto* servo = session.simulation.fixes().get<Mesh>(mesh, "the mesh of a servo").module<Servo>();
  if (servo == nullptr) throw Error("mesh {} has no servo", mesh);
  if (!std::isfinite(target)) throw Error("the target of a servo cannot be {}", target);
  // A copy of the simulation gets the target from this command, and the integral from the state.
  const std::vector<Word> words =
      program_words(fmt::format("fix_modify {} target_val {}", mesh, target));
  const ServoSettings& settings = servo->settings();
  const bool was_a_number = settings.has_target && settings.target.is_constant();
  servo->move_target(target_from(session, words.back(), settings));
  session.definitions.begin_command();
  session.definitions.note_change(mesh, "target ", words);
  if (!was_a_number) session.note_edit();
}

void modify_servo(Session& session, const Word& id, const Arguments& a) {
  auto* servo = session.fix<Mesh>(id, "the mesh of a servo, which is all that can be modified")
                    .module<Servo>();
  if (servo == nullptr) id.place.fail("this mesh has no servo");
  std::string changed;
  for (const Clause& clause : a.given) {
    if (clause.key == "id" || clause.key == "old_style") continue;
    const Value& value = clause.values[1];
    changed += clause.key + ' ';
    if (clause.key == "target") servo->set_target(target_from(session, value, servo->settings()));
    if (clause.key == "limit") servo->set_top_speed(value.real());
    if (clause.key == "step") servo->set_ratio(value.real());
    if (clause.key == "control") servo->set_running(value.text == "start");
    if (clause.key == "gains") {
      servo->set_gains({clause["kp"].real(), clause["ki"].real(), clause["kd"].real()});
    }
  }
  session.definitions.note_change(id.text, changed, a.words);
}

}  // namespace scree
