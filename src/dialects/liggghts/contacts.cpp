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
                            "a ycylinder wall takes its axis as z, then x, as in the "
                            "LIGGGHTS program; a cylinder region takes x, then z");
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
  add_property(session, "scalar <value>", "A material property with one value.",
               Property::Shape::scalar);
  add_property(session, "<style:peratomtype|atomtype|vector> <value:real+>",
               "A material property with a value for each type.", Property::Shape::per_type);
  add_property(session, "<style:peratomtypepair|atomtypepair|matrix> <types:natural> <value:real+>",
               "A material property with a value for each pair of types, row by row. Formulas read "
               "it as `f_ID[row][column]`.",
               Property::Shape::per_type_pair);
  session.add(
      {"fix <ID:id> <group:word> "
       "<style:property/atomtype|property/atomtypepair|custom_property/global> "
       "<argument:word+>",
       "Other names for `fix property/global`, with the same arguments.",
       {},
       alias_of(session, 3, "property/global")});

  add_pair_style_commands(session);
  add_fix(
      session,
      {"multicontact/halfspace",
       "Sets how far spheres [bulge](theory/contact-laws.md#multicontact-surfaces) under `surface "
       "multicontact`. The group must be `all`.",
       {{"geometric_prefactor <factor:nonnegative>", "A factor on the bulges.",
         fmt::format("{}", default_bulge_factor)}},
       Forces::depend_on_it,
       [](const Arguments& a, Groups group) {
         if (group != all_particles) a["group"].place.fail("this acts on all particles");
         return std::make_unique<PropertyDefinition>(Property{
             bulge_factor_property, Property::Shape::scalar, {a[bulge_factor_property].real()}});
       }});

  const std::vector<Keyword> wall_keywords{
      {"mesh", "The wall consists of meshes."},
      {"n_meshes <count:natural> meshes <mesh:word*>", "Their IDs."},
      {"primitive",
       "The wall is an endless plane or cylinder. Outputs: the force on it (1-3), the "
       "torque (4-6), the reference point (7-9); a cylinder's radius (10) and outward force (11)."},
      {"type <type:natural>", "Its material type."},
      {"<plane:xplane|yplane|zplane> <position>", "A plane across an axis."},
      {"<cylinder:xcylinder|ycylinder|zcylinder> <radius:positive> <c1> <c2>",
       "A cylinder whose axis is at (y, z), (z, x) or (x, y)."},
      {"shear <direction:x|y|z> <speed>",
       "The surface slides. Across a cylinder's axis, this is an angular velocity."},
      {"reference_point <x> <y> <z>",
       "Torques on a primitive wall are about this point, which moves with it. By default it is "
       "the point of the plane, or of the axis, that is nearest to the origin."},
      {"temperature <value>", "Without one, a primitive wall conducts no heat."},
      {"store_force <on:yes|no>",
       "Has no effect: `f_force_ID[1]` to `[3]` is always its force on each particle."},
      {"<storage:store_force_contact|store_force_contact_stress> <on:yes|no>",
       "Has no effect: the force and the point of each contact are always kept, and `compute "
       "wall/gran/local` gives them."},
      {"store_force_contact_every <steps:natural>", "Has no effect: they are kept at every step."},
      {"track_energy", "Has no effect: `compute energy` has the work of each wall."},
      {"allow_special_domain_periodic <on:yes|no>",
       "Has no effect: any wall may lie in a periodic box."}};
  add_fix(session,
          {"wall/gran", "A wall with two sides. It has its own laws, and inherits none.",
           model_keywords("model", {}) + wall_keywords + heat_area_keywords(), Forces::depend_on_it,
           [&session](const Arguments& a, Groups group) { return make_wall(session, a, group); }});
}

}  // namespace scree
