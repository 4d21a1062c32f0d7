#include "analysis/advice.hpp"
#include "dialects/aspherix/commands.hpp"
#include "dialects/aspherix/mesh_module.hpp"
#include "dialects/common/walls/drives.hpp"
#include "dialects/common/walls/mesh_source.hpp"
#include "walls/bounded_surface.hpp"
#include "walls/modules/module_fix.hpp"
#include "walls/primitive.hpp"

namespace scree::aspherix {
namespace {

std::vector<Keyword> mesh_keywords() {
  return {
      {"file <file:word>",
       "The STL, OBJ or VTK file that holds the triangles. Either this or `from_command` is "
       "required."},
      {"from_command <mesh:word>",
       "Builds this mesh from the side walls that another mesh defines with "
       "`planar_extrusion_length`."},
      {"planar_extrusion_length <length:positive>",
       "Defines side walls for a flat mesh, by sweeping its border this far against its normal. "
       "They are not part of this mesh: a second mesh takes them with `from_command`."},
      {"solid <on:switch>",
       "With `yes`, the mesh is a wall. With `no`, particles pass through it, as they must through "
       "an insertion face or a flow meter.",
       "yes"},
      {"material <material:word>", "The material of the wall. Required if the mesh is solid."},
      {"scale <factor:positive>",
       "Scales the mesh about the origin. `scale`, `scale_axes`, `translate` and `rotate` act in "
       "the order in which they are written."},
      {"scale_axes <x:vector>",
       "Scales the mesh about the origin, with a separate factor along each axis."},
      {"translate <x:vector>", "Shifts the mesh by this vector."},
      {"rotate axis <x:vector> angle <degrees>",
       "Rotates the mesh about an axis through the origin, by an angle in degrees."},
      {"region <region:word>",
       "Keeps only the triangles whose centres lie in this region after the mesh has been scaled, "
       "shifted and rotated."},
      {"mesh_modules <modules:list>",
       "The IDs of the `mesh_module` commands that act on this mesh, such as a motion, a servo or "
       "a wear model. They must be defined before the mesh."},
      {"surface_velocity <x:values>",
       "Makes the surface slide like a conveyor belt while the mesh stays in place. The velocity "
       "is turned into the plane of each triangle, and keeps its magnitude."},
      {"surface_angular_velocity origin <origin:vector> axis <x:vector> omega <rate:value>",
       "Makes the surface slide like a turntable while the mesh stays in place. It rotates about "
       "the `axis` through `origin`, at the angular velocity `omega`."},
      {"reference_point <x:vector>",
       "The point about which the torque on the mesh is taken. It moves with the mesh.", "(0,0,0)"},
      {"curvature <degrees:nonnegative>",
       "Triangles whose planes meet at less than this angle, in degrees, count as one flat surface "
       "and give a particle one contact, not two. By default it is 0.256."},
      {"<option:is_planar|curvature_tolerant> <on:switch>",
       "Has no effect. It is accepted for compatibility with Aspherix; flat meshes and thin "
       "triangles need no special treatment in Scree."},
      {"precision <distance:positive>",
       "Vertices that are closer than this distance are merged. By default it is 1e-7 of the size "
       "of the mesh."},
      {"temperature <value>",
       "The fixed temperature of the wall. A wall without a temperature conducts no heat."},
      {"heal <mode:word>",
       "Has no effect. It is accepted for compatibility with Aspherix; duplicate triangles are "
       "always removed."},
      {"element_exclusion_list write <file:output>",
       "Writes the list of triangles that must be excluded. The list is always empty, because "
       "Scree can use every triangle."},
      {"element_exclusion_list read <file:word>",
       "Leaves out the facets that this file lists. For an ASCII STL file it lists the lines on "
       "which the facets start, and for a binary one their numbers."}};
}

void attach(Session& session, const Value& name, const std::string& id, MeshSettings& mesh) {
  Fix& fix = session.fix<Fix>(name, "");
  if (dynamic_cast<ModuleFix*>(&fix) != nullptr) {
    mesh.listed_fixes.push_back(name.text);
    return;
  }
  auto& module = session.fix<ModuleDefinition>(name, "a mesh module");
  module.note_copy_in(id);
  std::unique_ptr<MeshModule> copy = module.make();
  if (!copy) return;
  const auto is_alike = [&added = *copy](const std::unique_ptr<MeshModule>& earlier) {
    const MeshModule& other = *earlier;
    return typeid(other) == typeid(added);
  };
  if (std::ranges::any_of(mesh.modules, is_alike)) {
    name.place.fail(fmt::format("the mesh already has a module of this kind{}",
                                copy->has_drive_form() ? drive_advice : ""));
  }
  mesh.modules.push_back(std::move(copy));
}

std::unique_ptr<Fix> make_mesh(Session& session, const Arguments& a) {
  session.require_box(a);
  MeshSettings mesh{.triangles = read_triangles(session, a, MeshFilter::centres_once_placed),
                    .reference_point = a.clause("reference_point").vector(),
                    .solid = a["solid"].yes(),
                    .temperature = a.optional_real("temperature")};
  if (mesh.solid || a.has("material")) mesh.type = material(session, a["material"]);
  if (a.has("curvature")) mesh.flat_angle = radians(a["curvature"].real());

  if (a.has("surface_velocity") || a.has("surface_angular_velocity")) {
    const Clause& belt = a.one_of({"surface_velocity", "surface_angular_velocity"});
    mesh.modules.push_back(
        make_belt(belt.key == "surface_velocity"
                      ? BeltSettings{.velocity = global_vector(session, belt)}
                      : BeltSettings{.angular_velocity = session.global_expression(belt["rate"]),
                                     .axis = belt.direction(),
                                     .origin = belt.vector("origin")}));
  }
  for (const Named<ModuleDefinition>& module : session.simulation.fixes().all<ModuleDefinition>()) {
    module.fix->forget_copy_in(id_of(a));
  }
  if (a.has("mesh_modules")) {
    for (const Value& name : a.clause("mesh_modules").values) attach(session, name, id_of(a), mesh);
  }
  if (!mesh.solid) note_use_of_mesh(session.log, id_of(a));
  return std::make_unique<Mesh>(std::move(mesh));
}

/// A restart file brings the centre of mass back, wherever the script now puts it.
void check_restored_centre(const Session& session, const std::string& id) {
  const FixList& fixes = session.simulation.fixes();
  const Mesh& mesh = fixes.get<Mesh>(id, "a mesh");
  for (const Named<ModuleDefinition>& module : fixes.all<ModuleDefinition>()) {
    const auto* stated = std::get_if<FreeBodySettings>(&module.fix->settings);
    if (stated == nullptr || !module.fix->has_copy_in(id)) continue;
    const Vec3 first = mesh.module<FreeBody>()->centre().value_or(Vec3{});
    const Vec3 now = mesh.surface().pose().to_lab(first);
    const double distance =
        std::min(norm(stated->properties.centre - first), norm(stated->properties.centre - now));
    if (distance <= 1e-5 * norm(mesh.surface().bounds().size())) return;
    throw Error(
        "in the restart file this mesh has its center_of_mass at ({}, {}, {}), and {} cannot move "
        "it; state it as before, or give the mesh a new id",
        first.x, first.y, first.z, module.id);
  }
}

std::vector<Keyword> primitive_keywords() {
  return {
      {"material <material:word>", "The material of the wall. Required."},
      {"type <type:plane|cylinder|disk>", "The shape of the wall. Required."},
      {"normal_axis <axis:x|y|z>",
       "Makes a `plane` infinite, and perpendicular to this axis. It requires `offset`."},
      {"offset <position>", "The coordinate at which an infinite plane crosses its `normal_axis`."},
      {"origin <x:vector>",
       "Makes a `plane` a rectangle with one corner at this point. It requires `point_1` and "
       "`point_2`."},
      {"point_1 <x:vector>", "One of the two corners of the rectangle that are next to `origin`."},
      {"point_2 <x:vector>",
       "The second corner of the rectangle that is next to `origin`. The two edges must make a "
       "right angle."},
      {"axis <axis:x|y|z>",
       "Makes a `cylinder` infinite, and parallel to this axis. It requires `center`."},
      {"center_bottom <x:vector>",
       "The centre of one end of a finite `cylinder`, whose ends are open. It requires "
       "`center_top`."},
      {"center_top <x:vector>",
       "The centre of the end of a finite cylinder that is opposite to `center_bottom`."},
      {"center <x:vector>",
       "The centre of a `disk`, or a point on the axis of an infinite cylinder."},
      {"normal <x:vector>", "The normal of a `disk`."},
      {"radius <radius:positive>", "The radius of a `cylinder` or a `disk`."},
      {"inner_radius <radius:nonnegative>", "The radius of a central hole in a `disk`.", "0"},
      {"shear <direction:x|y|z> <speed>",
       "Makes the surface slide at this speed along an axis, while the wall stays in place. For a "
       "direction across the axis of a cylinder, the surface rotates instead: the speed is that of "
       "its rim, positive by the right-hand rule about its axis."},
      {"shear <x:vector>",
       "Makes the surface slide with this velocity, while the wall stays in place. On a cylinder, "
       "the part across the axis is the speed of the rim."},
      {"mesh_modules <modules:list>",
       "The IDs of the [mesh_module motion](commands/keyword/mesh_module_motion.md) or "
       "[mesh_module drive](commands/keyword/mesh_module_drive.md) commands that move the wall."},
      {"reference_point <x:vector>",
       "The point about which the torque on the wall is taken. It moves with the wall. By default "
       "it is the middle of a finite wall, the `center` of an infinite cylinder, or the point "
       "where an infinite plane crosses its axis."},
      {"temperature <value>",
       "The fixed temperature of the wall. A wall without a temperature conducts no heat."}};
}

/// `axis` is a cylinder's, and zero for anything flat.
SurfaceMotion shear_from(const Arguments& a, const Vec3& axis) {
  if (!a.has("shear")) return {};
  const Clause& clause = a.clause("shear");
  const Value* direction = clause.find("direction");
  const Vec3 shear = direction != nullptr ? clause["speed"].real() * unit_along(direction->axis())
                                          : clause.vector();
  if (axis == Vec3{}) return {shear, {}};
  const Vec3 sideways = across(shear, axis);
  const double rim_speed = std::copysign(norm(sideways), sideways.x + sideways.y + sideways.z);
  return {dot(shear, axis) * axis, (rim_speed / a["radius"].real()) * axis};
}

std::unique_ptr<Surface> plane_from(const Arguments& a) {
  refuse(a, "type", "axis center_bottom center_top center normal radius inner_radius");
  const SurfaceMotion motion = shear_from(a, {});
  if (a.one_of({"normal_axis", "origin"}).key == "normal_axis") {
    const int axis = a["normal_axis"].axis();
    return std::make_unique<PrimitiveSurface>(
        PrimitiveShape{.axis = axis,
                       .origin = a["offset"].real() * unit_along(axis),
                       .velocity = motion.velocity});
  }
  const Vec3 corner = a.clause("origin").vector();
  const Vec3 one = a.clause("point_1").vector() - corner;
  const Vec3 other = a.clause("point_2").vector() - corner;
  if (std::abs(dot(one, other)) >= 1e-5 * norm(one) * norm(other)) {
    throw Error("the two points must make a right angle at the origin");
  }
  return std::make_unique<BoundedSurface>(
      Rectangle{corner, {one, across(other, unit_or_zero(one))}}, motion);
}

std::unique_ptr<Surface> cylinder_from(const Arguments& a) {
  refuse(a, "type", "normal_axis offset origin point_1 point_2 normal inner_radius");
  if (a.one_of({"axis", "center_bottom"}).key == "axis") {
    const int axis = a["axis"].axis();
    const SurfaceMotion motion = shear_from(a, unit_along(axis));
    return std::make_unique<PrimitiveSurface>(PrimitiveShape{.axis = axis,
                                                             .origin = a.clause("center").vector(),
                                                             .cylinder_radius = a["radius"].real(),
                                                             .velocity = motion.velocity,
                                                             .angular_velocity = motion.spin[axis],
                                                             .turns_at_centre = false});
  }
  const Tube tube{a.clause("center_bottom").vector(), a.clause("center_top").vector(),
                  a["radius"].real()};
  if (tube.bottom == tube.top) throw Error("the two ends of the cylinder must differ");
  return std::make_unique<BoundedSurface>(tube,
                                          shear_from(a, unit_or_zero(tube.top - tube.bottom)));
}

std::unique_ptr<Surface> surface_from(const Arguments& a) {
  if (a["type"].text == "plane") return plane_from(a);
  if (a["type"].text == "cylinder") return cylinder_from(a);
  refuse(a, "type", "normal_axis offset origin point_1 point_2 axis center_bottom center_top");
  const Disk disk{a.clause("center").vector(), a.clause("normal").direction(), a["radius"].real(),
                  a["inner_radius"].real()};
  if (disk.inner_radius >= disk.radius) {
    a["inner_radius"].place.fail("the hole must be smaller than the disk");
  }
  return std::make_unique<BoundedSurface>(disk, shear_from(a, {}));
}

std::unique_ptr<Fix> make_primitive(Session& session, const Arguments& a) {
  std::unique_ptr<Surface> surface = surface_from(a);
  PrimitiveSettings settings{.type = material(session, a["material"]),
                             .temperature = a.optional_real("temperature")};
  if (a.has("reference_point")) settings.reference_point = a.clause("reference_point").vector();
  if (a.has("mesh_modules")) {
    for (const Value& name : a.clause("mesh_modules").values) {
      if (find_module(session, name.text) != nullptr) {
        name.place.fail(
            "this module needs a mesh; to control a primitive wall, use 'mesh_module drive'");
      }
      std::ignore = session.fix<ModuleFix>(name, "a mesh module");
      settings.listed_fixes.push_back(name.text);
    }
  }
  return std::make_unique<PrimitiveWall>(std::move(surface), std::move(settings));
}

std::unique_ptr<Fix> make_membrane_wall(Session& session, const Arguments& a) {
  session.require_box(a);
  MeshSettings mesh = membrane_from(session, a);
  mesh.type = material(session, a["material"]);
  mesh.solid = true;
  return std::make_unique<Mesh>(std::move(mesh));
}

}  // namespace

void add_wall_commands(Session& session) {
  add_keyword_fix(
      session,
      {"mesh",
       "Reads a rigid surface of triangles from a file, to serve as a wall, an insertion face or a "
       "flow meter.\n\n"
       "A solid mesh is a [wall](theory/walls.md) on both sides, with the contact laws of "
       "[wall_contact_model](commands/keyword/wall_contact_model.md). It is at rest unless a "
       "module moves it, such as [mesh_module motion](commands/keyword/mesh_module_motion.md), "
       "[mesh_module servo](commands/keyword/mesh_module_servo.md), [mesh_module "
       "drive](commands/keyword/mesh_module_drive.md) or [mesh_module "
       "6dof](commands/keyword/mesh_module_6dof.md).\n\n"
       "The results, read as `id_ID.NAME`, are the total force of the particles on the mesh (`fx`, "
       "`fy`, `fz`), their torque about the reference point (`tx`, `ty`, `tz`), and the present "
       "position of that point (`x`, `y`, `z`).",
       mesh_keywords(), Forces::depend_on_it,
       [&session](const Arguments& a, const std::string&, Groups) { return make_mesh(session, a); },
       [&session](const std::string& id) { check_restored_centre(session, id); }});
  add_keyword_fix(
      session,
      {"primitive_wall",
       "Defines a wall of a simple shape that needs no mesh file: a plane, a rectangle, a cylinder "
       "or a disk.\n\n"
       "Both sides are [walls](theory/walls.md), with the contact laws of "
       "[wall_contact_model](commands/keyword/wall_contact_model.md). An infinite plane takes "
       "`normal_axis` and `offset`, and a rectangle takes `origin`, `point_1` and `point_2`. A "
       "cylinder takes `radius`, with either `axis` and `center` or `center_bottom` and "
       "`center_top`. A disk takes `center`, `normal` and `radius`.\n\n"
       "The results, read as `id_ID.NAME`, are the total force of the particles on the wall (`fx`, "
       "`fy`, `fz`), their torque about the reference point (`tx`, `ty`, `tz`), and the present "
       "position of that point (`x`, `y`, `z`). A cylinder also reports its `radius`, and the sum "
       "`fr` of the outward forces on it.",
       primitive_keywords(), Forces::depend_on_it,
       [&session](const Arguments& a, const std::string&, Groups) {
         return make_primitive(session, a);
       }});
  add_keyword_fix(
      session,
      {"membrane", membrane_help,
       std::vector<Keyword>{{"material <material:word>",
                             "The material whose contact properties the membrane has. Required."}} +
           membrane_keywords("<x:vector>"),
       Forces::depend_on_it, [&session](const Arguments& a, const std::string&, Groups) {
         return make_membrane_wall(session, a);
       }});
}

}  // namespace scree::aspherix
