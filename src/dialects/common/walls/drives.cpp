#include "dialects/common/walls/drives.hpp"

#include "walls/mesh.hpp"
#include "walls/modules/drive.hpp"
#include "walls/modules/membrane.hpp"

namespace scree {
namespace {

FreedomMode mode_of(const std::string& word) {
  if (word == "locked") return FreedomMode::locked;
  if (word == "velocity") return FreedomMode::velocity;
  if (word == "free" || word == "load") return FreedomMode::free;
  return word == "spring" ? FreedomMode::spring : FreedomMode::servo;
}

/// A keyword that some freedom may need, and that is refused if none does.
double needed(const Arguments& a, const char* keyword, const Clause* user, const char* what) {
  if (user != nullptr && !a.has(keyword)) {
    user->place.fail(fmt::format("'{} {}' needs the keyword '{}'", user->words[0].text,
                                 user->words[1].text, keyword));
  }
  if (user == nullptr && a.has(keyword)) {
    a.clause(keyword).place.fail(fmt::format("this is only for {}", what));
  }
  return a.optional_real(keyword).value_or(0);
}

}  // namespace

std::vector<Keyword> drive_keywords() {
  const std::string any = "<freedom:x|y|z|rx|ry|rz|radius> ";
  return {{any + "locked",
           "Locks this degree of freedom, as is the default for any that is not named. `x`, `y` "
           "and `z` are translations. `rx`, `ry` and `rz` are rotations about axes through the "
           "wall's reference point. `radius` is the radius of a primitive cylinder."},
          {any + "velocity <velocity:value>",
           "Moves this degree of freedom at the given velocity, or for a rotation at the given "
           "angular velocity in radians per unit time."},
          {"<freedom:x|y|z|radius> force <load:value>",
           "Moves the wall by servo control until it exerts this force on the particles along the "
           "axis, or for `radius`, outwards."},
          {"<freedom:x|y|z> stress <load:value> area <area:value>",
           "Moves the wall by servo control until it exerts this stress times this area on the "
           "particles along the axis. A lid that presses down has a negative `z stress`."},
          {"<freedom:rx|ry|rz> torque <load:value>",
           "Rotates the wall by servo control until it exerts this torque on the particles."},
          {"radius pressure <load:value> height <height:value>",
           "Changes the radius of a cylinder by servo control until it presses inwards with this "
           "pressure on a sample of this height."},
          {any + "free",
           "Lets this degree of freedom move freely under the contact forces and gravity."},
          {any + "load <load:value>",
           "Lets this degree of freedom move freely under the contact forces, gravity, and this "
           "external force or torque."},
          {any + "spring <stiffness:value> damping <damping:value> velocity <velocity:value>",
           "Lets this degree of freedom move freely, pulled through a spring and a dashpot in "
           "parallel whose far end moves at the given velocity."},
          {"maximum_velocity <speed:positive>",
           "The speed limit of the servos that control a force, a stress or a pressure. It is "
           "required if there is such a servo."},
          {"maximum_angular_velocity <speed:positive>",
           "The limit on the angular velocity of the servos that control a torque. It is required "
           "if there is such a servo."},
          {"mass <mass:positive>",
           "The mass of the wall. It is required if a translation or the radius has the mode "
           "`free`, `load` or `spring`."},
          {"moment_of_inertia <inertia:positive>",
           "The wall's moment of inertia, which is the same about every axis through the reference "
           "point. It is required if a rotation has the mode `free`, `load` or `spring`."}};
}

std::unique_ptr<Fix> drive_from(Session& session, const Arguments& a,
                                std::vector<std::string> walls) {
  constexpr std::array<const char*, FreedomInput::kinds> input_names{"velocity", "load", "area",
                                                                     "stiffness", "damping"};
  DriveSettings drive;
  DriveMechanics& mechanics = drive.mechanics;
  std::array<bool, freedom_count> is_given{};
  // The first for a translation, the second for a rotation.
  std::array<const Clause*, 2> servo{};
  std::array<const Clause*, 2> free{};
  for (const Clause& clause : a.given) {
    if (clause.key != "freedom" && clause.key != "radius") continue;
    const auto k = static_cast<int>(std::ranges::find(freedom_names, clause.words[0].text) -
                                    freedom_names.begin());
    if (std::exchange(is_given.at(k), true))
      clause.place.fail("this degree of freedom is given twice");
    mechanics.modes[k] = mode_of(clause.words[1].text);
    mechanics.holds_pressure = mechanics.holds_pressure || clause.words[1].text == "pressure";
    drive.inputs[k][FreedomInput::area] = 1;
    for (int n = 0; n < FreedomInput::kinds; ++n) {
      if (const Value* word = clause.find(input_names[n])) {
        drive.inputs[k][n] = session.global_expression(*word);
      }
    }
    if (const Value* height = clause.find("height")) {
      drive.inputs[k][FreedomInput::area] = session.global_expression(*height);
    }
    if (mechanics.modes[k] == FreedomMode::servo) servo[is_rotation(k) ? 1 : 0] = &clause;
    if (mechanics.has_inertia(k)) free[is_rotation(k) ? 1 : 0] = &clause;
  }
  mechanics.top_speed =
      needed(a, "maximum_velocity", servo[0], "a servo of a force, stress or pressure");
  mechanics.top_angular_speed =
      needed(a, "maximum_angular_velocity", servo[1], "a servo of a torque");
  mechanics.mass = needed(a, "mass", free[0], "a translation or radius that is free");
  mechanics.moment_of_inertia = needed(a, "moment_of_inertia", free[1], "a rotation that is free");
  return make_drive(std::move(drive), std::move(walls));
}

std::vector<Keyword> membrane_keywords(const std::string& vector) {
  return {
      {"center_bottom " + vector,
       "The centre of the bottom end of the cylindrical membrane. Required."},
      {"center_top " + vector, "The centre of the top end of the cylindrical membrane. Required."},
      {"radius <radius:positive>",
       "The radius of the cylinder that the unloaded membrane just encloses. Required."},
      {"element_size <length:positive>",
       "The edge length of the membrane's triangles. Choose 1.5 to 2 particle diameters. "
       "Required."},
      {"thickness <thickness:positive>", "The thickness of the membrane. Required."},
      {"youngs_modulus <modulus:positive>", "The Young's modulus of the membrane. Required."},
      {"density <density:positive>", "The density of the membrane's material. Required."},
      {"pressure <pressure:value>",
       "The confining pressure on the outside of the membrane, as a number or `v_name`. Required."},
      {"bottom <wall:word>",
       "The mesh or primitive wall to which the bottom end is attached. By default that end is "
       "fixed in space."},
      {"top <wall:word>",
       "The mesh or primitive wall to which the top end is attached. By default that end is fixed "
       "in space."},
      {"temperature <value>",
       "The temperature of the membrane, for heat conduction. By default the membrane conducts no "
       "heat."}};
}

MeshSettings membrane_from(Session& session, const Arguments& a) {
  const Vec3 bottom = a.clause("center_bottom").vector();
  const Vec3 top = a.clause("center_top").vector();
  if (bottom == top) a.clause("center_top").place.fail("the two ends of the membrane must differ");
  const double radius = a["radius"].real();
  const Value& edge = a["element_size"];
  const double thickness = a["thickness"].real();
  MembraneSettings membrane{
      .lattice = at(edge.place,
                    [&] { return TubeLattice::fitting(radius, norm(top - bottom), edge.real()); }),
      .stiffness = a["youngs_modulus"].real() * thickness,
      .mass_per_area = a["density"].real() * thickness,
      .pressure = session.global_expression(a["pressure"])};
  for (const auto& [end, keyword] : {std::pair{0, "bottom"}, {1, "top"}}) {
    if (!a.has(keyword)) continue;
    std::ignore = session.fix<WallBody>(a[keyword], movable_wall);
    membrane.carriers.at(end) = [&fixes = session.simulation.fixes(),
                                 id = a[keyword].text]() -> const Surface& {
      return fixes.get<WallBody>(id, movable_wall).wall().surface();
    };
  }
  MeshSettings mesh{.triangles = membrane.lattice.triangles(bottom, top, radius),
                    .reference_point = Vec3{},
                    .temperature = a.optional_real("temperature")};
  check_corners(mesh.triangles);
  mesh.modules.push_back(make_membrane(std::move(membrane)));
  return mesh;
}

}  // namespace scree
