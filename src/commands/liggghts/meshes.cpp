#include "commands/liggghts/commands.hpp"
#include "core/text.hpp"
#include "geometry/stl.hpp"
#include "parallel/ranks.hpp"
#include "walls/mesh.hpp"

namespace scree {
namespace {

std::vector<Keyword> surface_keywords() {
  return {
      {"file <file:word>", "An ASCII or binary STL file. Required."},
      {"type <type:natural>", "The material type.", "1"},
      {"scale <factor:positive>", "Scales about the origin. These three act in the order written."},
      {"move <x> <y> <z>", "Shifts the mesh."},
      {"rotate axis <x> <y> <z> angle <degrees>", "Turns it about the origin."},
      {"surface_vel <x:value> <y:value> <z:value>", "The surface runs like a conveyor belt."},
      {"surface_ang_vel origin <ox> <oy> <oz> axis <x> <y> <z> omega <rate:value>",
       "The surface runs like a turntable."},
      {"curvature <degrees:nonnegative>",
       "Faces that meet at a smaller angle give one contact, not two. By default 0.256."},
      {"<tolerance:precision|temperature> <value>", no_effect},
      {"<option:curvature_tolerant|verbose> <on:yes|no>", no_effect},
      {"heal <mode:auto_remove_duplicates|no>",
       "Has no effect: doubled triangles give one contact."},
  };
}

std::vector<Keyword> stress_keywords() {
  return {{"reference_point <x> <y> <z>",
           "Torques are about this point, which moves with the mesh.", "0 0 0"},
          {"stress <on:on|off>", "Measures loads.", "on"},
          {"wear <law:finnie|off>", "Adds up wear, with the property `k_finnie`.", "off"}};
}

std::vector<Keyword> servo_keywords() {
  return {
      {"com <x> <y> <z>",
       "The point that moves with the wall, and about which it turns. Required."},
      {"ctrlPV <quantity:force|torque>", "What is controlled.", "force"},
      {"axis <x> <y> <z>", "The direction of motion, or the axis of rotation. Required."},
      {"target_val <target:value>",
       "The force or torque that the wall exerts along the axis. Required."},
      {"vel_max <speed:positive>", "The speed limit of the wall's fastest point. Required."},
      {"kp <gain:nonnegative>", "Proportional gain.", "0.01"},
      {"ki <gain:nonnegative>", "Integral gain.", "0"},
      {"kd <gain:nonnegative>", "Derivative gain.", "0"},
      {"mode <mode:pid|auto>", "`auto` takes `ratio` in place of the gains.", "pid"},
      {"ratio <ratio:positive>", "Near particles, the longest move of a step, in smallest radii."},
  };
}

std::vector<Triangle> read_triangles(Session& session, const Arguments& a) {
  const Value& file = a["file"];
  if (lowercase(file.text).ends_with(".vtk"))
    file.place.fail("VTK meshes are not supported; use STL");
  // The root may still be writing it.
  ranks::barrier();
  std::vector<Triangle> triangles = at(file.place, [&] { return read_stl(file.text); });
  const auto transform = [&](const auto& map) {
    for (Triangle& triangle : triangles)
      std::ranges::transform(triangle.corners, triangle.corners.begin(), map);
  };
  for (const Clause& clause : a.given) {
    if (clause.key == "scale") {
      transform([factor = clause["factor"].real()](const Vec3& p) { return factor * p; });
    } else if (clause.key == "move") {
      transform([shift = clause.vector()](const Vec3& p) { return p + shift; });
    } else if (clause.key == "rotate") {
      transform(Rotation::about(clause.direction(), radians(clause["degrees"].real())));
    }
  }
  if (const std::size_t dropped = drop_degenerate(triangles); dropped > 0) {
    session.log.warn(
        fmt::format("{}: left out {} triangles that have no area", file.text, dropped));
  }
  if (triangles.empty()) file.place.fail("no triangle in this file has an area");
  return triangles;
}

std::optional<Belt> belt_from(Session& session, const Arguments& a) {
  if (!a.has("surface_vel") && !a.has("surface_ang_vel")) return std::nullopt;
  const Clause& clause = a.one_of({"surface_vel", "surface_ang_vel"});
  if (clause.key == "surface_vel") return Belt{.velocity = global_vector(session, clause)};
  return Belt{.angular_velocity = session.global_expression(clause["rate"]),
              .axis = clause.direction(),
              .origin = clause.vector("ox")};
}

Expression target_from(Session& session, const Value& word) {
  if (parse_real(word.text) == 0.0)
    word.place.fail("the target cannot be zero: the error is relative to it");
  return session.global_expression(word);
}

ServoSettings servo_from(Session& session, const Arguments& a) {
  ServoSettings servo{.centre = a.clause("com").vector(),
                      .axis = a.clause("axis").direction(),
                      .controls_torque = a["ctrlPV"].text == "torque",
                      .target = target_from(session, a["target_val"]),
                      .top_speed = a["vel_max"].real(),
                      .gains = {a["kp"].real(), a["ki"].real(), a["kd"].real()}};
  if (a["mode"].text == "auto") servo.automatic_ratio = a["ratio"].real();
  return servo;
}

std::unique_ptr<Part> make_mesh(Session& session, const Arguments& a, Groups group) {
  MeshSettings mesh{.triangles = read_triangles(session, a),
                    .type = session.type(a["type"]),
                    .group = group,
                    .belt = belt_from(session, a)};
  if (a.has("curvature")) mesh.flat_angle = radians(a["curvature"].real());
  if (a.find("stress") != nullptr) {
    if (a["stress"].yes()) mesh.reference_point = a.clause("reference_point").vector();
    mesh.wears = a["wear"].text == "finnie";
  }
  if (a.find("ctrlPV") != nullptr) mesh.servo = servo_from(session, a);
  return std::make_unique<Mesh>(std::move(mesh));
}

void modify_servo(Session& session, const Arguments& a) {
  Servo* servo =
      session.part<Mesh>(a["ID"], "a servo wall, the only fix that can be modified").servo();
  if (servo == nullptr) a["ID"].place.fail("this mesh has no servo");
  std::string changed;
  for (const Clause& clause : a.given) {
    const Value& value = clause.values[1];
    changed += clause.key + ' ';
    if (clause.key == "target") servo->set_target(target_from(session, value));
    if (clause.key == "limit") servo->set_top_speed(value.real());
    if (clause.key == "step") servo->set_ratio(value.real());
    if (clause.key == "control") servo->set_running(value.text == "start");
    if (clause.key == "gains") {
      servo->set_gains({clause["kp"].real(), clause["ki"].real(), clause["kd"].real()});
    }
  }
  session.journal.note_change(a["ID"].text, changed, a.words);
}

}  // namespace

void add_mesh_commands(Session& session) {
  const auto add_mesh = [&session](const char* style, const char* help,
                                   std::vector<Keyword> keywords) {
    add_fix(session, {style, help, std::move(keywords), Forces::depend_on_it,
                      [&session](const Arguments& a, Groups group) {
                        return make_mesh(session, a, group);
                      }});
  };
  add_mesh("mesh/surface", "A rigid mesh. It acts on its group once a `wall/gran` lists it.",
           surface_keywords());
  add_mesh("mesh/surface/planar", "The same, for a face to insert from.", surface_keywords());
  add_mesh("mesh/surface/stress",
           "A mesh that measures its load. Outputs: the force on it (1-3), the torque (4-6), the "
           "reference point (7-9).",
           surface_keywords() + stress_keywords());
  add_mesh("mesh/surface/stress/servo",
           "A mesh that moves until it carries a target load; see [servo "
           "walls](physics.md#servo-walls). "
           "Outputs 10-12 are the position of `com`.",
           surface_keywords() + stress_keywords() + servo_keywords());

  session.add(
      {"fix_modify <ID:word>",
       "Changes a servo between runs.",
       {{"<target:servo/target_val|target_val> <value:value>",
         "A new target. Clears the integral."},
        {"<gains:servo/ctrlParam|ctrlParam> <kp:nonnegative> <ki:nonnegative> <kd:nonnegative>",
         "New gains. Clears the integral."},
        {"<limit:servo/vel_max|vel_max> <speed:positive>", "A new speed limit."},
        {"<step:servo/ratio|ratio> <ratio:positive>", "A new ratio for `mode auto`."},
        {"<control:servo/integrate|integrate> <action:start|stop>", "Halts or resumes the wall."}},
       [&session](const Arguments& a) { modify_servo(session, a); }});
}

}  // namespace scree
