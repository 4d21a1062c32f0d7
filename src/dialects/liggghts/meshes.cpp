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
      {"file <file:word>",
       "The [mesh file](reference/scripts.md#input-files), in STL, OBJ or VTK format. Either "
       "`file` or `fix` is required."},
      {"fix <mesh:word>",
       "Makes this mesh from the side walls of another mesh, which must have the keyword "
       "`extrude_planar`."},
      {"extrude_planar <length:positive>",
       "Extrudes the border of a flat mesh by this length, opposite to its normal, to form side "
       "walls. The side walls are not part of this mesh: a second mesh takes them with the keyword "
       "`fix`."},
      {"type <type:natural>",
       "The material type of the mesh, which selects the material properties of its contacts.",
       "1"},
      {"scale <factor:positive>",
       "Scales the mesh about the origin, for example by 0.001 from millimetres to metres. "
       "`scale`, `move` and `rotate` are applied in the order in which they are written."},
      {"move <x> <y> <z>", "Translates the mesh by this vector when it is read."},
      {"rotate axis <x> <y> <z> angle <degrees>",
       "Rotates the mesh when it is read, by an angle in degrees, right-handed about an axis "
       "through the origin."},
      {"region <region:word>",
       "Keeps only the triangles that lie entirely in this region. The test uses the coordinates "
       "in the file, before `scale`, `move` and `rotate`."},
      {"surface_vel <x:value> <y:value> <z:value>",
       "Gives the surface this velocity while the mesh stays in place, as on a conveyor belt. On "
       "each triangle, the velocity is turned into the triangle's plane and keeps its magnitude."},
      {"surface_ang_vel origin <ox> <oy> <oz> axis <x> <y> <z> omega <rate:value>",
       "Makes the surface rotate about an axis through `origin` while the mesh stays in place, as "
       "on a turntable. `rate` is the angular velocity in radians per unit time."},
      {"curvature <degrees:nonnegative>",
       "Adjacent triangles whose planes differ by less than this angle count as one flat surface, "
       "and give one contact instead of two. The default is 0.256 degrees."},
      {"precision <distance:positive>",
       "Vertices that are closer than this distance are merged. The default is 1e-7 times the size "
       "of the mesh."},
      {"temperature <value>",
       "The temperature of the mesh, for [heat conduction](theory/heat.md). A mesh without a "
       "temperature conducts no heat."},
      {"element_exclusion_list <action:read|write> <file:word>",
       "`read` omits the facets that this file lists: by the line on which they start in an ASCII "
       "STL file, or by their number in a binary one. `write` creates an empty list, because Scree "
       "does not need to exclude any facet."},

      {"<option:curvature_tolerant|verbose> <on:yes|no>",
       "Has no effect: accepted for compatibility with LIGGGHTS. Very thin triangles are harmless "
       "in Scree, and cause no messages."},
      {"<option:mass_temperature|min_feature_length> <value:positive>",
       "Has no effect, as in LIGGGHTS-PUBLIC: the temperature of a mesh stays constant, and small "
       "features are not removed."},
      {"cell_data <on:yes|no>",
       "Has no effect: accepted for compatibility with LIGGGHTS. No command uses the cell data of "
       "a mesh file."},
      {"heal <mode:auto_remove_duplicates|no>",
       "Has no effect: accepted for compatibility with LIGGGHTS. Duplicate triangles are always "
       "removed."},
  };
}

std::vector<Keyword> stress_keywords() {
  return {{"reference_point <x> <y> <z>",
           "The point about which the torque on the mesh is measured. It moves with the mesh.",
           "0 0 0"},
          {"stress <on:on|off>", "Whether the force and torque on the mesh are measured.", "on"},
          {"wear <law:finnie|archard|off>",
           "The [wear model](theory/walls.md#walls) with which the depth of wear is accumulated on "
           "each triangle. `finnie` needs the material property `k_finnie`, and `archard` needs "
           "`k_archard` and `hardness`.",
           "off"}};
}

std::vector<Keyword> servo_keywords() {
  return std::vector<Keyword>{
             {"com <x> <y> <z>",
              "The centre of the servo wall: a point that moves with it, and about which it "
              "rotates under torque control. Required."},

             {"axis <x> <y> <z>",
              "The direction in which the wall moves, or the axis about which it rotates under "
              "torque control. Required."},

             {"vel_max <speed:positive>",
              "The maximum speed of the wall. Under torque control, it applies to the vertex that "
              "is furthest from the axis. Required."},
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
  add_mesh("mesh/surface",
           "Reads a rigid triangle mesh from a file, for use as a wall, an insertion face or a "
           "flow meter.\n\n"
           "The mesh acts on the particles of its group only after a [fix "
           "wall/gran](commands/liggghts/fix_wall_gran.md) lists it. [fix "
           "move/mesh](commands/liggghts/fix_move_mesh.md) moves it. To measure the load on it, "
           "use `fix mesh/surface/stress` instead. See the [guide to walls](guides/walls.md).",
           surface_keywords());
  add_mesh("mesh/surface/planar",
           "Reads a flat triangle mesh from a file, for use as the insertion face of [fix "
           "insert/stream](commands/liggghts/fix_insert_stream.md).\n\n"
           "This style is the same as [fix mesh/surface](commands/liggghts/fix_mesh_surface.md), "
           "except that Scree does not warn if nothing uses the mesh.",
           surface_keywords());
  add_mesh(
      "mesh/surface/stress",
      "Reads a rigid triangle mesh from a file, and measures the force and torque that the "
      "particles exert on it.\n\n"
      "The mesh acts on the particles of its group only after a [fix "
      "wall/gran](commands/liggghts/fix_wall_gran.md) lists it. It can also accumulate wear.\n\n"
      "Outputs: the force on the mesh (`f_ID[1]` to `f_ID[3]`), the torque about the reference "
      "point (4 to 6), and the current position of that point (7 to 9).",
      surface_keywords() + stress_keywords());
  add_mesh("mesh/surface/stress/servo",
           "Defines a [servo wall](guides/servos.md#servos): a triangle mesh that a controller "
           "moves until it exerts a target force, stress or torque on the particles.\n\n"
           "The wall translates along `axis`, or rotates about it under torque control, and can "
           "have no other motion. It acts on particles only after a [fix "
           "wall/gran](commands/liggghts/fix_wall_gran.md) lists it. "
           "[fix_modify](commands/liggghts/fix_modify.md) changes the target and the gains between "
           "runs.\n\n"
           "Outputs: the force on the mesh (`f_ID[1]` to `f_ID[3]`), the torque (4 to 6), the "
           "reference point (7 to 9), and the current position of `com` (10 to 12).",
           surface_keywords() + stress_keywords() + servo_keywords());
  add_mesh("mesh/surface/liquidtransfer",
           "Defines a [wet wall](theory/contact-laws.md#wet-walls): a triangle mesh with a liquid "
           "film, which exchanges liquid with the particles through liquid bridges.\n\n"
           "List the mesh in a [fix wall/gran](commands/liggghts/fix_wall_gran.md) that has "
           "`cohesion washino/capillary/viscous`. The `easo` bridge model treats the mesh as dry.",
           surface_keywords() + liquid_transfer_keywords());
  add_mesh("<style:mesh/surface/stress/liquidtransfer|mesh/surface/liquidtransfer/stress>",
           "Defines a [wet wall](theory/contact-laws.md#wet-walls) that also measures the force "
           "and torque on it.\n\n"
           "The mesh exchanges liquid with the particles if it is listed in a [fix "
           "wall/gran](commands/liggghts/fix_wall_gran.md) that has `cohesion "
           "washino/capillary/viscous`.\n\n"
           "Outputs: the force on the mesh (`f_ID[1]` to `f_ID[3]`), the torque (4 to 6), the "
           "reference point (7 to 9), and the volume of liquid on the mesh (10).",
           surface_keywords() + stress_keywords() + liquid_transfer_keywords());
  add_mesh(
      "<style:mesh/surface/stress/servo/liquidtransfer|mesh/surface/stress/liquidtransfer/"
      "servo|mesh/surface/liquidtransfer/stress/servo>",
      "Defines a [servo wall](guides/servos.md#servos) that is also a [wet "
      "wall](theory/contact-laws.md#wet-walls).\n\n"
      "A controller moves the mesh until it exerts a target force, stress or torque. The mesh "
      "exchanges liquid with the particles if it is listed in a [fix "
      "wall/gran](commands/liggghts/fix_wall_gran.md) that has `cohesion "
      "washino/capillary/viscous`.\n\n"
      "Outputs: the force on the mesh (`f_ID[1]` to `f_ID[3]`), the torque (4 to 6), the reference "
      "point (7 to 9), the position of `com` (10 to 12), and the volume of liquid on the mesh "
      "(13).",
      surface_keywords() + stress_keywords() + servo_keywords() + liquid_transfer_keywords());
  add_fix(session, {"mesh/membrane", membrane_help,
                    std::vector<Keyword>{{"type <type:natural>",
                                          "The material type of the membrane, which selects the "
                                          "material properties of its contacts.",
                                          "1"}} +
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
  session.add(
      {"fix_modify <ID:word>",
       "Changes the settings of an existing fix between runs.\n\n"
       "This form changes the target, the gains or the speed limit of a [servo "
       "wall](guides/servos.md#servos), or stops and restarts it. `ID` is the ID of the fix that "
       "defines the servo wall. Each keyword may be written with or without the prefix `servo/`.",
       servo_change_keywords(),
       [&session](const Arguments& a) { modify_servo(session, a["ID"], a); }});
}

}  // namespace scree
