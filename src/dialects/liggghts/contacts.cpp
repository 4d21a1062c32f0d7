#include "analysis/output_table.hpp"
#include "base/text.hpp"
#include "dialects/common/particles/coarse_graining.hpp"
#include "dialects/liggghts/alias.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dialects/liggghts/pair_styles.hpp"
#include "interactions/bulge.hpp"
#include "walls/mesh.hpp"
#include "walls/primitive.hpp"

namespace scree {
namespace {

PrimitiveShape shape_from(Session& session, const Arguments& a) {
  const Clause& form = a.one_of({"plane", "cylinder"});
  PrimitiveShape shape{.axis = form[form.key].axis()};
  if (form.key == "plane") {
    shape.origin[shape.axis] = form["position"].real();
  } else {
    shape.origin[(shape.axis + 1) % 3] = form["c1"].real();
    shape.origin[(shape.axis + 2) % 3] = form["c2"].real();
    if (shape.axis == 1 && shape.origin.x != shape.origin.z) {
      session.log.warn_once("ycylinder",
                            "a ycylinder wall takes its axis as z, then x, as in the LIGGGHTS "
                            "program; a cylinder region takes x, then z");
    }
    shape.cylinder_radius = form["radius"].real();
  }
  const Clause* shear = a.find("shear");
  if (shear == nullptr) return shape;
  const int direction = (*shear)["direction"].axis();
  const double speed = (*shear)["speed"].real();
  if (form.key == "plane" || direction == shape.axis) {
    shape.velocity[direction] = speed;
  } else {
    shape.angular_velocity = speed;
    session.log.warn_once(
        "cylinder shear",
        "'shear' across a cylinder's axis is an angular velocity, right-handed about "
        "that axis, as in the LIGGGHTS program; its manual says a rim speed");
  }
  return shape;
}

std::unique_ptr<Fix> make_wall(Session& session, const Arguments& a, Groups group) {
  WallSettings settings{group, model_from(a, "model"), heat_area_from(a)};
  check_coarse_grained(session, settings.model);
  if (a.one_of({"primitive", "mesh"}).key == "primitive") {
    if (a.has("n_meshes")) a.clause("n_meshes").place.fail("a primitive wall has no meshes");
    PrimitiveSettings primitive{.type = session.type(a["type"]),
                                .laws = std::move(settings),
                                .temperature = a.optional_real("temperature")};
    if (a.has("reference_point")) primitive.reference_point = a.clause("reference_point").vector();
    return std::make_unique<PrimitiveWall>(
        std::make_unique<PrimitiveSurface>(shape_from(session, a)), std::move(primitive));
  }
  for (const char* keyword : {"type", "plane", "cylinder", "shear", "reference_point"}) {
    if (a.has(keyword)) a.clause(keyword).place.fail("this is for primitive walls, not for meshes");
  }
  if (a.has("temperature")) {
    session.log.warn(
        "the temperature of a mesh wall has no effect, as in LIGGGHTS; each mesh has its own");
  }
  const std::vector<Value> meshes = a.clause("n_meshes").list("mesh");
  for (const Value& id : meshes) std::ignore = session.fix<Mesh>(id, "a mesh");
  return std::make_unique<MeshWall>(texts_of(meshes), std::move(settings));
}

/// One that is not square describes no materials. Formulas can read it.
class Matrix final : public Fix, public Tabulated {
 public:
  explicit Matrix(OutputTable table) : table_(std::move(table)) {}

  [[nodiscard]] std::vector<double> outputs() const override { return table_.values; }
  [[nodiscard]] const OutputTable* table() const override { return &table_; }

 private:
  OutputTable table_;
};

void add_property(Session& session, const std::string& pattern, std::string help,
                  Property::Shape shape) {
  add_fix(session,
          {"property/global <name:word> " + pattern,
           std::move(help),
           {},
           Forces::depend_on_it,
           [shape](const Arguments& a, Groups) -> std::unique_ptr<Fix> {
             Property property{a["name"].text, shape};
             for (const Value& value : a.head.list("value")) {
               property.values.push_back(value.real());
             }
             const Value* columns = a.head.find("types");
             if (columns != nullptr && std::ssize(property.values) % columns->integer() != 0) {
               columns->place.fail(fmt::format("{} values do not fill rows of this length",
                                               property.values.size()));
             }
             if (columns != nullptr && a["style"].text == "matrix" &&
                 std::ssize(property.values) / columns->integer() != columns->integer()) {
               return std::make_unique<Matrix>(OutputTable{
                   static_cast<std::size_t>(columns->integer()), std::move(property.values)});
             }
             return std::make_unique<PropertyDefinition>(std::move(property));
           }});
}

}  // namespace

void add_contact_commands(Session& session) {
  add_property(session, "scalar <value>",
               "Defines a material property that has a single value for all materials, such as "
               "`characteristicVelocity`.\n\n"
               "`name` is the name by which the [contact laws](theory/contact-laws.md) look the "
               "property up; the ID of the fix is arbitrary, and its group is not used. To change "
               "a property between runs, define the fix again with the same ID.",
               Property::Shape::scalar);
  add_property(session, "<style:peratomtype|atomtype|vector> <value:real+>",
               "Defines a material property that has one value for each material type, such as "
               "`youngsModulus` or `poissonsRatio`.\n\n"
               "Give the values in the order of the types. `peratomtype`, `atomtype` and `vector` "
               "are synonyms. Formulas read the values as `f_ID[type]`.",
               Property::Shape::per_type);
  add_property(session, "<style:peratomtypepair|atomtypepair|matrix> <types:natural> <value:real+>",
               "Defines a material property that has one value for each pair of material types, "
               "such as `coefficientRestitution` or `coefficientFriction`.\n\n"
               "`types` is the number of material types. The values are a symmetric matrix of that "
               "size, row by row: for two types, the pairs 1-1, 1-2, 2-1 and 2-2. "
               "`peratomtypepair`, `atomtypepair` and `matrix` are synonyms, except that a "
               "`matrix` need not be square; it is then only a table of numbers with `types` "
               "columns. Formulas read the values as `f_ID[row][column]`.",
               Property::Shape::per_type_pair);
  session.add(
      {"fix <ID:id> <group:word> "
       "<style:property/atomtype|property/atomtypepair|custom_property/global> "
       "<argument:word+>",
       "Defines a material property; this style is a synonym of [fix "
       "property/global](commands/liggghts/fix_property_global.md) and takes the same arguments.",
       {},
       alias_of(session, 3, "property/global")});

  add_pair_style_commands(session);
  add_fix(
      session,
      {"multicontact/halfspace",
       "Sets the strength of the [multicontact "
       "model](theory/contact-laws.md#multicontact-surfaces), in which the force at one contact "
       "makes a sphere bulge at its other contacts.\n\n"
       "The model itself is selected with `surface multicontact`, in the pair style and in every "
       "wall. The group must be `all`.",
       {{"geometric_prefactor <factor:nonnegative>",
         "The dimensionless factor that multiplies the bulge at each contact.",
         fmt::format("{}", default_bulge_factor)}},
       Forces::depend_on_it,
       [](const Arguments& a, Groups group) {
         if (group != all_particles)
           a["group"].place.fail("this fix acts on all particles, so its group must be 'all'");
         return std::make_unique<PropertyDefinition>(Property{
             bulge_factor_property, Property::Shape::scalar, {a[bulge_factor_property].real()}});
       }});

  const std::vector<Keyword> wall_keywords{
      {"mesh",
       "Makes the wall from the triangle meshes that `n_meshes` lists. Either `mesh` or "
       "`primitive` is required."},
      {"n_meshes <count:natural> meshes <mesh:word*>",
       "The number of meshes, followed by the IDs of the `fix mesh/surface` commands that define "
       "them. Required with `mesh`."},
      {"primitive",
       "Makes the wall an infinite plane or cylinder. It needs `type`, and one of the plane or "
       "cylinder keywords."},
      {"type <type:natural>",
       "The material type of a primitive wall. A mesh has its own `type` keyword."},
      {"<plane:xplane|yplane|zplane> <position>",
       "A plane normal to the x, y or z axis, at this coordinate along that axis."},
      {"<cylinder:xcylinder|ycylinder|zcylinder> <radius:positive> <c1> <c2>",
       "A cylinder of this radius, parallel to the x, y or z axis. `c1` and `c2` locate its axis: "
       "they are y and z for `xcylinder`, z and x (in that order) for `ycylinder`, and x and y for "
       "`zcylinder`."},
      {"shear <direction:x|y|z> <speed>",
       "Gives the surface of a primitive wall a velocity along the x, y or z axis, while the wall "
       "stays in place. If the direction is not along the axis of a cylinder, `speed` is instead "
       "the cylinder's angular velocity in radians per unit time, right-handed about its axis."},
      {"reference_point <x> <y> <z>",
       "The point about which the torque on a primitive wall is measured; it moves with the wall. "
       "The default is the point of the plane, or of the cylinder's axis, that is nearest to the "
       "origin."},
      {"temperature <value>",
       "The temperature of a primitive wall, for [heat conduction](theory/heat.md). A wall without "
       "a temperature conducts no heat. A mesh has its own `temperature` keyword."},
      {"store_force <on:yes|no>",
       "Has no effect: accepted for compatibility with LIGGGHTS. The wall's force on each particle "
       "is always available as `f_force_ID[1]` to `f_force_ID[3]`, where ID is the ID of this "
       "fix."},
      {"<storage:store_force_contact|store_force_contact_stress> <on:yes|no>",
       "Has no effect: accepted for compatibility with LIGGGHTS. The force and the position of "
       "each contact are always stored, and `compute wall/gran/local` reports them for meshes."},
      {"store_force_contact_every <steps:natural>",
       "Has no effect: accepted for compatibility with LIGGGHTS. Contact forces are stored at "
       "every step."},
      {"track_energy",
       "Has no effect: accepted for compatibility with LIGGGHTS. `compute energy` reports the "
       "total work done by all walls."},
      {"allow_special_domain_periodic <on:yes|no>",
       "Has no effect: accepted for compatibility with LIGGGHTS. Any wall may be used in a "
       "periodic box."}};
  add_fix(session,
          {"wall/gran",
           "Defines a granular wall, which is an infinite plane, an infinite cylinder or a set of "
           "triangle meshes, together with its contact laws.\n\n"
           "The wall acts on the particles of the group, from both of its sides. It does not "
           "inherit the laws of the pair style: select its [contact laws](theory/contact-laws.md) "
           "with `model`, `tangential`, `cohesion` and `rolling_friction`. Their coefficients come "
           "from [fix property/global](commands/liggghts/fix_property_global.md), for the material "
           "types of the wall and the particle. See the [guide to walls](guides/walls.md).\n\n"
           "Outputs of a primitive wall: the force that the particles exert on it (`f_ID[1]` to "
           "`f_ID[3]`), the torque (4 to 6) and the reference point (7 to 9). A cylinder also "
           "reports its radius (10) and the sum of the outward forces on it (11). For the load on "
           "a mesh, define the mesh with `fix mesh/surface/stress`.",
           model_keywords("model", {}) + wall_keywords + heat_area_keywords(), Forces::depend_on_it,
           [&session](const Arguments& a, Groups group) { return make_wall(session, a, group); }});
}

}  // namespace scree
