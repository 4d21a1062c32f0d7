#include "dialects/common/particles/edits.hpp"
#include "dialects/liggghts/commands.hpp"
#include "dialects/liggghts/selection.hpp"
#include "dialects/liggghts/shapes.hpp"
#include "parallel/ranks.hpp"
#include "population/particle_modifier.hpp"
#include "population/rigid_bodies.hpp"

namespace scree {
namespace {

std::vector<Index> in_range(const Session& session, const Value& word, Attribute attribute) {
  return particles_where(session, [&, range = range_in(word)](Index i) {
    const std::int64_t value = std::llround(read(session.simulation.particles(), i, attribute));
    return value >= range.first && value <= range.second;
  });
}

std::vector<Index> selected_by(const Session& session, const Arguments& a) {
  const std::string& style = a["style"].text;
  const Value& which = a["which"];
  if (style == "region") return particles_in(session, session.region(which));
  if (style == "group") return members(session.simulation.particles(), session.group(which));
  return in_range(session, which, find_attribute(style).value_or(Attribute::id));
}

void set_share_of_types(Session& session, const Clause& clause, std::vector<Index> indices) {
  std::erase_if(indices, [&](Index i) {
    return Random(clause["seed"].integer(), Random::Use::sizes, 0,
                  id_of(session.simulation.particles(), i))
               .uniform() >= clause["share"].real();
  });
  assign_values(session, clause["type"], Attribute::type, indices,
                std::vector<double>(indices.size(), session.type(clause["type"])));
}

/// LIGGGHTS's manual says that `add yes` adds to a property. The program sets it, up to a step.
bool sets_properties(Session& session, const Arguments& a) {
  if (!a["add"].yes()) return true;
  const std::string text =
      "as in LIGGGHTS, 'set ... add yes' adds nothing: it sets a property once, if the step is "
      "below 'until'. To add, give a variable that reads the property";
  session.log.warn_once(text, text);
  return session.simulation.clock().step < a["until"].integer();
}

void set_images(Session& session, const Clause& clause, const std::vector<Index>& indices) {
  for (const Value& word : clause.values) {
    if (word.text != "NULL") std::ignore = word.integer();
  }
  set_attributes(session, Attribute::ix, clause.values, indices);
}

void set(Session& session, const Arguments& a) {
  session.require_box(a);
  if (a.given.empty()) throw Error("set needs something to set, such as 'diameter 0.01'");
  const std::vector<Index> indices = selected_by(session, a);
  for (const Clause& clause : a.given) {
    if (clause.key == "attribute") {
      set_attributes(session, find_attribute(clause["attribute"].text).value_or(Attribute::id),
                     clause.list("value"), indices);
    }
    if (clause.key == "property/atom" && sets_properties(session, a)) {
      set_property(session, clause["name"], clause.list("value"), indices);
    }
    if (clause.key == "type/fraction") set_share_of_types(session, clause, indices);
    if (clause.key == "image") set_images(session, clause, indices);
    set_shape_setting(session, clause, indices);
  }
  session.log.line(fmt::format("  {} particles set", ranks::sum(std::ssize(indices))));
}

void set_velocity(Session& session, const Arguments& a) {
  session.require_box(a);
  const Particles& particles = session.simulation.particles();
  const std::vector<Index> indices = members(particles, session.group(a["group"]));
  // All are worked out first, since one component's formula may read another component.
  std::array<std::vector<double>, 3> values;
  const auto word = [&](int axis) -> const Value& { return a.head.values[axis + 1]; };
  for (int axis = 0; axis < 3; ++axis) {
    if (word(axis).text == "NULL") continue;
    if (!word(axis).text.starts_with("v_")) std::ignore = word(axis).real();
    values[axis] = values_for(session, word(axis), indices);
    const double unit = unit_of(session, a)[axis];
    for (double& value : values[axis]) value *= unit;
    if (!a["sum"].yes()) continue;
    for (std::size_t k = 0; k < indices.size(); ++k) {
      values[axis][k] += read(particles, indices[k], component(Attribute::vx, axis));
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (word(axis).text == "NULL") continue;
    assign_values(session, word(axis), component(Attribute::vx, axis), indices, values[axis]);
  }
}

/// A vector that goes from a first value to a second as a coordinate crosses a range.
std::function<Vec3(const Vec3&)> ramp_from(const Session& session, const Arguments& a) {
  const int along = a["along"].text.back() - 'x';
  const int axis = a["axis"].axis();
  const Vec3 unit = unit_of(session, a);
  if (a["low"].real() == a["high"].real())
    a["high"].place.fail("the range has no length: <low> and <high> must differ");
  return [=, first = a["first"].real(), last = a["last"].real(), low = a["low"].real(),
          high = a["high"].real()](const Vec3& p) {
    return (unit[along] *
            std::lerp(first, last,
                      std::clamp((p[axis] / unit[axis] - low) / (high - low), 0.0, 1.0))) *
           unit_along(along);
  };
}

void ramp_velocity(Session& session, const Arguments& a) {
  session.require_box(a);
  const auto ramp = ramp_from(session, a);
  const int axis = a["along"].text.back() - 'x';
  const Attribute v = component(Attribute::vx, axis);
  Particles& particles = session.simulation.edit_particles();
  for (const Index i : members(particles, session.group(a["group"]))) {
    write(particles, i, v,
          (a["sum"].yes() ? read(particles, i, v) : 0) + ramp(centre_of(particles, i))[axis]);
  }
}

/// Stops each body of a fix: all clumps for `fix multisphere`.
void zero_bodies(Session& session, const Arguments& a) {
  auto& fix = session.fix<BodyIntegrator>(a["rigid"], "a fix rigid or a fix multisphere");
  Particles& particles = session.simulation.edit_particles();
  auto* bodies = dynamic_cast<RigidBodies*>(&fix);
  if (bodies != nullptr) bodies->form(particles, session.simulation.setup().cell);
  std::vector<Index> spheres = members(particles, in_a_body);
  std::erase_if(spheres, [&](Index i) { return bodies != nullptr && bodies->body_of(i) == 0; });
  (a["which"].text == "linear" ? clear_velocities : clear_spins)(particles, spheres);
}

void zero_velocity(Session& session, const Arguments& a) {
  session.require_box(a);
  const Groups group = session.group(a["group"]);
  if (a.has("rigid")) {
    zero_bodies(session, a);
    return;
  }
  Particles& particles = session.simulation.edit_particles();
  const std::string& which = a["which"].text;
  if (which == "linear") clear_momentum(particles, group, {1, 1, 1});
  if (which == "angular") {
    clear_angular_momentum(particles, session.simulation.setup().cell, members(particles, group));
  }
  if (which == "angularIndividual") clear_spins(particles, members(particles, group));
}

constexpr const char* displacement_help =
    "\n\nThe command acts at once and does not check for overlaps. A clump moves as a whole if any "
    "of its spheres is in the group.";

void add_displacement(Session& session, const std::string& pattern, const char* help,
                      std::function<Displacement(const Arguments&)> displacement_from) {
  session.add({"displace_atoms <group:word> " + pattern,
               std::string(help) + displacement_help,
               {units_keyword()},
               [&session, make = std::move(displacement_from)](const Arguments& a) {
                 session.require_box(a);
                 const Displacement displacement = make(a);
                 const Groups group = session.group(a["group"]);
                 Particles& particles = session.simulation.edit_particles();
                 displace_bodies(particles, members(particles, group), displacement);
                 wrap_displaced(particles, session.simulation.setup().cell);
               }});
}

void add_displacements(Session& session) {
  add_displacement(session, "move <x> <y> <z>",
                   "Translates the particles of a group by the vector (`x`, `y`, `z`).",
                   [&session](const Arguments& a) {
                     return
                         [shift = distances(session, a)](ParticleId, const Vec3&) { return shift; };
                   });
  add_displacement(
      session, "ramp <along:x|y|z> <first> <last> <axis:x|y|z> <low> <high>",
      "Displaces the particles of a group along one axis, by a distance that varies linearly with "
      "their position.\n\n"
      "The first `x`, `y` or `z` is the direction of the displacement, and the second is the "
      "coordinate on which it depends. The distance goes from `first` to `last` as that coordinate "
      "goes from `low` to `high`, and is constant outside this range.",
      [&session](const Arguments& a) {
        return [ramp = ramp_from(session, a)](ParticleId, const Vec3& p) { return ramp(p); };
      });
  add_displacement(session, "random <x> <y> <z> <seed:integer>",
                   "Displaces each particle of a group by a random vector.\n\n"
                   "`x`, `y` and `z` are the largest displacements in either direction along each "
                   "axis, and `seed` is the seed of the random numbers.",
                   [&session](const Arguments& a) {
                     return random_displacement(session.simulation, distances(session, a),
                                                a["seed"].integer());
                   });
  session.add({"displace_atoms <group:word> rotate <ox> <oy> <oz> <x> <y> <z> <degrees>",
               "Rotates the particles of a group about an axis.\n\n"
               "The axis passes through the point (`ox`, `oy`, `oz`) in the direction (`x`, `y`, "
               "`z`). The angle is in degrees, right-handed about that direction. Velocities and "
               "angular velocities are not rotated." +
                   std::string(displacement_help),
               {units_keyword()},
               [&session](const Arguments& a) {
                 session.require_box(a);
                 turn_particles(session,
                                members(session.simulation.particles(), session.group(a["group"])),
                                distances(session, a, "ox"),
                                Rotation::about(a.head.direction(), radians(a["degrees"].real())));
               }});
  session.add(
      {"rotate <word:word...>",
       "Prints a warning and changes nothing; the command is accepted for compatibility with "
       "LIGGGHTS, where it does nothing either.\n\n"
       "To rotate particles, use [displace_atoms "
       "rotate](commands/liggghts/displace_atoms_rotate.md).",
       {},
       [&session](const Arguments&) {
         const std::string text =
             "as in LIGGGHTS, the command 'rotate' does nothing; 'displace_atoms ... rotate' turns "
             "particles";
         session.log.warn_once(text, text);
       }});
}

std::vector<Keyword> refused_settings() {
  return {
      refused("angmom", "Set the angular velocity instead, with `omegax`, `omegay` and `omegaz`."),
      refused("<shape:length|theta|tri>",
              "For lines and triangles, use capsules or polyhedra, from `fix "
              "particletemplate/convex`."),
      refused("volume", "Set the `diameter`."),
      refused("<link:bond|angle|dihedral|improper>",
              "A bond keeps its type; change that type with `bond_coeff`, or use `delete_bonds` "
              "and make new bonds."),
      refused("<other:charge|dipole|dipole/random|meso_e|meso_cv|meso_rho|sphkernel>",
              "This is for molecular dynamics or SPH; `fix property/atom` keeps any value for "
              "each particle.")};
}

void add_velocity_commands(Session& session) {
  const std::string unused =
      "Has no effect: accepted for compatibility with LIGGGHTS, where it applies to the random "
      "velocities of `velocity create`.";
  const std::vector<Keyword> common{units_keyword(),
                                    {"<random:mom|rot> <on:yes|no>", unused},
                                    {"dist <shape:uniform|gaussian>", unused},
                                    {"loop <order:all|local|geom>", unused}};
  const std::vector<Keyword> sum{
      {"sum <on:yes|no>",
       "With `yes`, the new values are added to the current velocities instead of replacing them.",
       "no"}};
  session.add({"velocity <group:word> set <vx:word> <vy:word> <vz:word>",
               "Sets the velocity of the particles of a group.\n\n"
               "Each component is a number, `v_name`, or `NULL` to leave it unchanged. An "
               "atom-style variable gives each particle its own value. To set angular velocities, "
               "use [set](commands/liggghts/set.md).",
               sum + common, [&session](const Arguments& a) { set_velocity(session, a); }});
  session.add(
      {"velocity <group:word> ramp <along:vx|vy|vz> <first> <last> <axis:x|y|z> <low> <high>",
       "Gives the particles of a group a linear velocity profile, such as that of a shear flow.\n\n"
       "The component `vx`, `vy` or `vz` goes from `first` to `last` as the coordinate `x`, `y` or "
       "`z` goes from `low` to `high`, and is constant outside this range. The other two "
       "components are unchanged.",
       sum + common, [&session](const Arguments& a) { ramp_velocity(session, a); }});
  session.add({"velocity <group:word> zero <which:linear|angular|angularIndividual>",
               "Removes the linear momentum or the rotation of a group of particles.\n\n"
               "`linear` subtracts the velocity of the group's centre of mass. `angular` removes "
               "the angular momentum of the particle centres about that centre of mass, and leaves "
               "each particle's own angular velocity unchanged. `angularIndividual` sets the "
               "angular velocity of each particle to zero.",
               std::vector<Keyword>{{"rigid <fix:word>",
                                     "Acts on the bodies of this `fix rigid` or `fix multisphere` "
                                     "instead of the group. `linear` then sets the velocity of "
                                     "each body to zero, and `angular` its angular velocity."}} +
                   common,
               [&session](const Arguments& a) { zero_velocity(session, a); }});
  for (const Keyword& refusal :
       {refused(
            "velocity <group:word> setAngular",
            "Set the angular velocity with the keywords `omegax`, `omegay` and `omegaz` of `set`."),
        refused("velocity <group:word> <style:create|scale>",
                "Temperatures are for molecular dynamics; give `velocity ... set` atom-style "
                "variables, with `normal()` for random velocities.")}) {
    session.add({refusal.pattern, refusal.help});
  }
}

}  // namespace

void add_particle_commands(Session& session) {
  session.add(
      {"set <style:atom|type|mol|group|region> <which:word>",
       "Sets attributes of existing particles, such as their diameter, shape, density, material "
       "type, position or velocity.\n\n"
       "The first two values select the particles: `atom` by particle ID, `type` by material type, "
       "`mol` by molecule ID, `group` by the name of a group, and `region` by the ID of a region "
       "that contains their centres. IDs and types may be ranges: `2*5` (2 to 5), `*5` (up to 5), "
       "`2*` (from 2 on) or `*` (all).\n\n"
       "At least one keyword is required, and keywords are applied in the order in which they are "
       "written. The size and mass of a sphere in a clump or a rigid body cannot be changed.",
       std::vector<Keyword>{
           {"<attribute:type|mol|x|y|z|vx|vy|vz|omegax|omegay|omegaz|diameter|"
            "density|mass> <value:value>",
            "Sets the material type, the molecule ID, a component of the position, velocity or "
            "angular velocity, the diameter, the density or the mass. An atom-style variable gives "
            "each particle its own value. A new diameter or density also updates the mass, but a "
            "new mass changes neither of them."},
           {"property/atom <name:word> <value:value~>",
            "Sets a per-particle property by name: one from `fix property/atom`, or a built-in one "
            "such as `Temp`, `heatSource` or `surfaceLiquidContent`. Give one value for each of "
            "its components."},
           {"type/fraction <type:natural> <share:nonnegative> <seed:integer>",
            "Gives this material type to a random fraction of the selected particles. `share` is "
            "the probability for each particle, from 0 to 1."},
           {"image <x:word> <y:word> <z:word>",
            "Sets the image flags, which count how often a particle has crossed the periodic "
            "boundaries along each axis. `NULL` leaves a flag unchanged."},
           {"add <on:yes|no>",
            "With `yes`, `property/atom` takes effect only if the current step number is below "
            "`until`. As in LIGGGHTS, the value replaces the old one and is not added to it; Scree "
            "warns of that.",
            "no"},
           {"until <step:natural>",
            "The step number from which `property/atom` is ignored, if `add yes` is given.", "1"}} +
           shape_settings() + refused_settings(),
       [&session](const Arguments& a) { set(session, a); }});
  add_velocity_commands(session);
  add_displacements(session);
}

}  // namespace scree
