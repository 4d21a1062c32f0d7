#include "dialects/common/walls/meshes.hpp"

#include "analysis/advice.hpp"
#include "dialects/common/dynamics/declared_styles.hpp"
#include "dialects/common/walls/drives.hpp"
#include "dialects/common/walls/mesh_source.hpp"
#include "dialects/liggghts/commands.hpp"
#include "walls/modules/module_fix.hpp"
#include "walls/modules/module_styles.hpp"

namespace scree {
namespace {

std::vector<Keyword> surface_keywords() {
  return {
      {"file <file:word>", "An STL, OBJ or VTK file. This or `fix` is required."},
      {"fix <mesh:word>", "Takes the side walls of a mesh that has `extrude_planar`."},
      {"extrude_planar <length:positive>",
       "Sweeps the border of a flat mesh this far against its normal. Another mesh takes the side "
       "walls with `fix`."},
      {"type <type:natural>", "The material type.", "1"},
      {"scale <factor:positive>", "Scales about the origin. These three act in the order written."},
      {"move <x> <y> <z>", "Shifts the mesh."},
      {"rotate axis <x> <y> <z> angle <degrees>", "Turns it about the origin."},
      {"region <region:word>",
       "Keeps the triangles that lie wholly in this region, in the coordinates of the file."},
      {"surface_vel <x:value> <y:value> <z:value>", "The surface runs like a conveyor belt."},
      {"surface_ang_vel origin <ox> <oy> <oz> axis <x> <y> <z> omega <rate:value>",
       "The surface runs like a turntable."},
      {"curvature <degrees:nonnegative>",
       "Faces that meet at a smaller angle give one contact, not two. By default 0.256."},
      {"precision <distance:positive>",
       "Corners this near are welded. By default 1e-7 of the mesh's size."},
      {"temperature <value>", "Without one, it conducts no heat."},
      {"element_exclusion_list <action:read|write> <file:word>",
       "Leaves out the facets that start on the listed lines, or in a binary file have those "
       "numbers. `write` lists none."},

      {"<option:curvature_tolerant|verbose> <on:yes|no>",
       "Has no effect: slivers do no harm, so they draw no message."},
      {"<option:mass_temperature|min_feature_length> <value:positive>",
       "Has no effect, as in LIGGGHTS-PUBLIC: a wall keeps its temperature, and small parts stay."},
      {"cell_data <on:yes|no>", "Has no effect: no command reads a mesh file's cell data."},
      {"heal <mode:auto_remove_duplicates|no>",
       "Has no effect: doubled triangles are always left out."},
  };
}

std::vector<Keyword> stress_keywords() {
  return {{"reference_point <x> <y> <z>",
           "Torques are about this point, which moves with the mesh.", "0 0 0"},
          {"stress <on:on|off>", "Measures loads.", "on"},
          {"wear <law:finnie|archard|off>", "Adds up [wear](theory/walls.md#walls).", "off"}};
}

std::vector<Keyword> servo_keywords() {
  return std::vector<Keyword>{
             {"com <x> <y> <z>",
              "The point that moves with the wall, and about which it turns. Required."},

             {"axis <x> <y> <z>", "The direction of motion, or the axis of rotation. Required."},

             {"vel_max <speed:positive>", "The speed limit of the wall's fastest point. Required."},
             refused("dim", "Give the direction as `axis X Y Z`."),
         } +
         servo_control_keywords();
}

BeltSettings belt_from(Session& session, const Arguments& a) {
  const Clause& clause = a.one_of({"surface_vel", "surface_ang_vel"});
  if (clause.key == "surface_vel") return {.velocity = global_vector(session, clause)};
  return {.angular_velocity = session.global_expression(clause["rate"]),
          .axis = clause.direction(),
          .origin = clause.vector("ox")};
}

std::unique_ptr<Fix> make_mesh(Session& session, const Arguments& a, Groups group) {
  MeshSettings mesh{.triangles = read_triangles(session, a, MeshFilter::all_corners_in_the_file),
                    .type = session.type(a["type"]),
                    .group = group};
  if (a.has("surface_vel") || a.has("surface_ang_vel"))
    mesh.modules.push_back(make_belt(belt_from(session, a)));
  if (a.words[3].text.ends_with("planar")) note_use_of_mesh(session.log, a["ID"].text);
  mesh.temperature = a.optional_real("temperature");
  if (a.has("curvature")) mesh.flat_angle = radians(a["curvature"].real());
  if (a.find("stress") != nullptr) {
    if (a["stress"].yes()) mesh.reference_point = a.clause("reference_point").vector();
    if (a["wear"].text != "off") {
      mesh.modules.push_back(make_wear(
          {a["wear"].text == "finnie" ? WearSettings::Law::finnie : WearSettings::Law::archard}));
    }
  }
  if (a.find("ctrlPV") != nullptr) {
    ServoSettings servo = servo_control_from(session, a);
    servo.centre = a.clause("com").vector();
    servo.top_speed = a["vel_max"].real();
    mesh.modules.push_back(std::make_unique<Servo>(std::move(servo)));
  }
  if (a.words[3].text.find("liquidtransfer") != std::string::npos)
    mesh.modules.push_back(make_liquid_transfer(liquid_transfer_from(a)));
  return std::make_unique<Mesh>(std::move(mesh));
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
           "walls](guides/servos.md). "
           "Outputs 10-12 are the position of `com`.",
           surface_keywords() + stress_keywords() + servo_keywords());
  add_mesh("mesh/surface/liquidtransfer",
           "A [wet mesh](theory/contact-laws.md#wet-walls), which trades liquid with the particles through "
           "`washino` bridges.",
           surface_keywords() + liquid_transfer_keywords());
  add_mesh("<style:mesh/surface/stress/liquidtransfer|mesh/surface/liquidtransfer/stress>",
           "A wet mesh that measures its load. Its last output is the volume of its liquid.",
           surface_keywords() + stress_keywords() + liquid_transfer_keywords());
  add_mesh(
      "<style:mesh/surface/stress/servo/liquidtransfer|mesh/surface/stress/liquidtransfer/"
      "servo|mesh/surface/liquidtransfer/stress/servo>",
      "A wet servo wall. Its last output is the volume of its liquid.",
      surface_keywords() + stress_keywords() + servo_keywords() + liquid_transfer_keywords());
  add_fix(session, {"mesh/membrane", membrane_help,
                    std::vector<Keyword>{{"type <type:natural>", "The material type.", "1"}} +
                        membrane_keywords("<x> <y> <z>"),
                    Forces::depend_on_it, [&session](const Arguments& a, Groups group) {
                      MeshSettings mesh = membrane_from(session, a);
                      mesh.type = session.type(a["type"]);
                      mesh.group = group;
                      return std::make_unique<Mesh>(std::move(mesh));
                    }});

  for (const ModuleStyle& style : module_styles()) {
    add_fix(session, {pattern_of(style.declaration, " mesh <mesh:word>"),
                      style.declaration.help,
                      {},
                      Forces::depend_on_it,
                      [&session, style](const Arguments& a, Groups) {
                        std::ignore = session.fix<WallBody>(a["mesh"], movable_wall);
                        return std::make_unique<ModuleFix>(
                            std::bind_front(style.make, numbers_for(style.declaration, a)),
                            std::vector{a["mesh"].text});
                      }});
  }
  session.add({"fix_modify <ID:word>", "Changes a servo between runs.", servo_change_keywords(),
               [&session](const Arguments& a) { modify_servo(session, a["ID"], a); }});
}

}  // namespace scree
