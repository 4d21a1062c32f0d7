#include "dialects/aspherix/commands.hpp"
#include "dialects/aspherix/regions.hpp"
#include "dialects/common/domain/stress_control.hpp"
#include "dialects/common/dynamics/declared_styles.hpp"
#include "dynamics/body_force.hpp"
#include "dynamics/force_styles.hpp"
#include "dynamics/velocity_verlet.hpp"

namespace scree::aspherix {
namespace {

Bounds domain_from(const Arguments& a) {
  if (a.has("low") || a.has("high")) {
    return {a.clause("low").vector("corner"), a.clause("high").vector("corner")};
  }
  return {{a["xlo"].real(), a["ylo"].real(), a["zlo"].real()},
          {a["xhi"].real(), a["yhi"].real(), a["zhi"].real()}};
}

void set_domain(Session& session, const Arguments& a) {
  Engine& simulation = session.simulation;
  Bounds bounds = domain_from(a);
  if (bounds.volume() <= 0) {
    throw Error("the low corner must lie below the high one along each axis");
  }
  if (a.has("dimension") && a["dimension"].integer() != simulation.setup().cell.dimension) {
    if (simulation.setup().type_count > 0) {
      a["dimension"].place.fail("the dimension cannot change once the box is defined");
    }
    simulation.edit_setup().cell.dimension = static_cast<int>(a["dimension"].integer());
  }
  const Word region{"simulation_domain_region_", a.head.place};
  session.forget(ObjectId::region(region.text));
  Tilt tilt;
  if (a.has("tilt")) {
    const auto [xy, xz, yz] = a.clause("tilt").vector("shifts");
    tilt = {xy, xz, yz};
    std::vector<Word> words = saved_block(region, bounds, true);
    words[2].text = "prism";
    const std::vector<Word> shifts = words_at(region.place, fmt::format("{} {} {}", xy, xz, yz));
    words.insert(words.end() - 2, shifts.begin(), shifts.end());
    define_region(session, region, Region::prism({bounds, tilt}), words);
  } else {
    define_block(session, region, bounds, true);
  }
  for (int k = 0; k < 3; ++k) {
    if (simulation.setup().cell.periodic(k)) continue;
    bounds.low[k] -= 1e-10;
    bounds.high[k] += 1e-10;
  }
  if (simulation.setup().type_count == 0) simulation.create_box(bounds, 1);
  Setup& setup = simulation.edit_setup();
  setup.implies_integrator = true;
  const std::optional<StatedBox> earlier = std::exchange(setup.stated_box, StatedBox{bounds, tilt});
  if (earlier && earlier->is_from_file && earlier->fits({bounds, tilt})) return;
  if (!StatedBox{bounds, tilt}.fits(setup.cell)) {
    setup.cell.bounds = bounds;
    simulation.edit_particles();
  }
  if (a.has("tilt") || setup.cell.is_triclinic) simulation.tilt_box(tilt);
}

void set_boundaries(Session& session, const Arguments& a) {
  Engine& simulation = session.simulation;
  const std::map<std::string, char> letters{
      {"fixed", 'f'}, {"periodic", 'p'}, {"shrink_wrapped", 's'}, {"growing", 'm'}};
  Cell cell = simulation.setup().cell;
  for (const Clause& clause : a.given) {
    const std::string& where = clause.words[0].text;
    const int axis = clause.values[0].axis();
    std::string faces(2, letters.at(clause["kind"].text));
    if (where.ends_with("lo")) faces[1] = static_cast<char>(cell.faces[axis][1]);
    if (where.ends_with("hi")) faces[0] = static_cast<char>(cell.faces[axis][0]);
    at(clause.place, [&] { cell.set_faces(axis, faces); });
  }
  simulation.edit_setup().stated.boundary = true;
  if (cell.faces == simulation.setup().cell.faces) return;
  for (int k = 0; k < 3 && simulation.setup().type_count > 0; ++k) {
    // A face that has followed the particles stays where it has got to.
    if (cell.faces[k] == simulation.setup().cell.faces[k]) continue;
    cell.bounds.low[k] = simulation.bounds().low[k];
    cell.bounds.high[k] = simulation.bounds().high[k];
  }
  simulation.edit_setup().cell = cell;
  simulation.invalidate_forces();
}

void set_neighbour_list(Session& session, const Arguments& a) {
  Setup& setup = session.simulation.edit_setup();
  if (a.has("skin_size")) {
    setup.skin = a["skin_size"].real();
    setup.stated.skin = true;
  }
  for (const Clause& clause : a.given) {
    if (clause.key != "exclude") continue;
    if (const Value* group = clause.find("group")) {
      setup.exclusions.groups.emplace_back(session.group(*group), own_molecule);
      continue;
    }
    if (clause.find("kind") == nullptr) {
      setup.exclusions = {};
      continue;
    }
    const std::vector<Value> pair = clause.list("two");
    if (pair.size() != 2) clause.place.fail("an exclusion takes a list of two names");
    if (clause["kind"].text == "group") {
      setup.exclusions.groups.emplace_back(session.group(pair[0]), session.group(pair[1]));
    } else {
      setup.exclusions.types.emplace_back(material(session, pair[0]), material(session, pair[1]));
    }
  }
}

void set_integrator(Session& session, const Arguments& a) {
  if (a.has("particle_group")) {
    std::ignore = a.clause("particle_type");
    const Groups group = group_of(session, a);
    const std::vector<Word> words{a.words[0], a.clause("particle_group").words[0],
                                  a["particle_group"], a.clause("particle_type").words[0],
                                  a.clause("particle_type").words[1]};
    session.define_fix("integrator:", words, a.name,
                       std::make_unique<VelocityVerlet>(group, VelocityVerlet::Freedom::turns),
                       group, Forces::do_not_depend_on_it);
  }
  if (!a.has("disable")) return;
  const std::string pause = "integrator:disabled";
  if (a["disable"].yes()) {
    session.define_fix(pause, {a.words[0], a.clause("disable").words[0], a["disable"]}, a.name,
                       std::make_unique<IntegrationPause>(), 0, Forces::do_not_depend_on_it);
  } else if (session.simulation.fixes().has(pause)) {
    session.forget(pause);
  }
}

Expression gravity_from(Session& session, const Arguments& a) {
  if (a.has("magnitude")) return session.global_expression(a["magnitude"]);
  // The units may be chosen later.
  return Expression([&session] { return Formula(9.807 * from_si(session.simulation, 1, -2)); });
}

}  // namespace

void add_setup_commands(Session& session) {
  std::vector<Keyword> domain{
      {"low <corner:vector>", "The corner of the box with the lowest x, y and z."},
      {"high <corner:vector>", "The corner of the box with the highest x, y and z."},
      {"tilt <shifts:vector>",
       "Makes the box [triclinic](guides/periodic-cell.md#tilted-boxes), with the tilt lengths xy, "
       "xz and yz. For example, xy shifts the upper y face along x."},
      {"dimension <count:2|3>",
       "The number of dimensions, which is 3 by default. With 2, particles are discs of unit "
       "thickness in the x-y plane. It cannot change once the box is defined."},
      {"volume_limit <volume>",
       "Has no effect. It is accepted for compatibility with Aspherix; Scree does not limit the "
       "size of the box."}};
  for (const char* bound : {"xlo", "xhi", "ylo", "yhi", "zlo", "zhi"}) {
    domain.push_back({std::string(bound) + " <bound>",
                      "One bound of the box. Give all six as an alternative to `low` and `high`."});
  }
  add(session,
      {"simulation_domain",
       "Defines the simulation box, or changes its size.\n\n"
       "Give the two corners `low` and `high`, or all six bounds. The command also defines the "
       "region `simulation_domain_region_`, which covers the box. Faces that are not periodic are "
       "moved outwards by 1e-10. Use "
       "[boundary_conditions](commands/keyword/boundary_conditions.md) to make faces periodic.",
       domain, [&session](const Arguments& a) { set_domain(session, a); }});
  add(session,
      {"boundary_conditions",
       "Chooses whether the faces of the simulation box are fixed, periodic or follow the "
       "particles.\n\n"
       "All faces are fixed by default. A fixed face is not a wall: a particle that crosses it is "
       "lost. A particle that leaves through a periodic face comes back through the opposite one. "
       "Faces that the command does not name keep their setting.",
       {{"<axis:x|y|z> <kind:fixed|periodic|shrink_wrapped|growing>",
         "Sets both faces along an axis. A `shrink_wrapped` face follows the outermost particle. A "
         "`growing` face does so too, but never moves inside its initial position."},
        {"<face:xlo|xhi|ylo|yhi|zlo|zhi> <kind:fixed|shrink_wrapped|growing>",
         "Sets the lower or the upper face of an axis that is not periodic."}},
       [&session](const Arguments& a) { set_boundaries(session, a); }});
  add_keyword_fix(session,
                  {"deform_domain", stress_control_help,
                   stress_control_keywords() + std::vector{group_keyword()}, Forces::depend_on_it,
                   [&session](const Arguments& a, const std::string&, Groups group) {
                     return stress_control_from(session, a, group);
                   }});
  add(session,
      {"simulation_timestep <dt:positive>",
       "Sets a fixed time step `dt`.\n\n"
       "A script must set a time step before its first [simulate](commands/keyword/simulate.md). "
       "See [choosing a time step](guides/time-step.md), and "
       "[check_timestep](commands/keyword/check_timestep.md) for a check during the run.",
       {},
       [&session](const Arguments& a) {
         session.simulation.set_timestep(a["dt"].real());
         session.simulation.edit_setup().stated.timestep = true;
       }});
  add(session, auto_timestep_command(session, "simulation_timestep"));
  const char* self_tuning =
      "Has no effect. It is accepted for compatibility with Aspherix; Scree tunes its neighbour "
      "search itself, and misses no contact.";
  add(session,
      {"neighbor_list",
       "Sets the skin distance of the neighbour list, and excludes pairs of particles from "
       "contact.\n\n"
       "The neighbour list holds the pairs whose surfaces are less than the skin apart. The skin "
       "given here is the initial one: Scree tunes it during a run, which affects the speed but "
       "not the results. The given value affects the motion in one case: a [servo "
       "wall](guides/servos.md#control-laws) in `mode auto` slows down within this distance of the "
       "particles.\n\n"
       "Excluded pairs pass through each other. The keyword `exclude` may be given several times.",
       {{"skin_size <skin:positive>",
         "The initial skin distance. By default it is half the smallest particle radius."},
        {"exclude <kind:material|group> <two:list>",
         "Switches off the contacts between the two materials, or the two groups, in the list."},
        {"exclude molecule <group:word>",
         "Switches off the contacts between spheres of this group that have the same molecule ID."},
        {"exclude none", "Removes all earlier exclusions."},
        {"type <type:monodisperse_binning|polydisperse_binning>", self_tuning},
        {"<tuning:bin_size|skin_limit_factor> <value>", self_tuning},
        {"<option:stencil_check|neighbor_optimization|log_skin_and_binsize> <on:switch>",
         self_tuning}},
       [&session](const Arguments& a) { set_neighbour_list(session, a); }});
  add_keyword_fix(
      session, {"enable_gravity",
                "Applies the acceleration of gravity to the particles.\n\n"
                "Gravity that applies to all particles also acts on the walls that [mesh_module "
                "6dof](commands/keyword/mesh_module_6dof.md) or [mesh_module "
                "drive](commands/keyword/mesh_module_drive.md) leaves free to move. A second "
                "`enable_gravity` without an `id` replaces the first one for the same group.",
                {{"magnitude <magnitude:value>",
                  "The magnitude of the acceleration. By default it is 9.807 m/s², converted to "
                  "the script's `units`."},
                 {"direction <direction:values>",
                  "The direction of the acceleration. The length of the vector does not matter.",
                  "(0,0,-1)"},
                 group_keyword()},
                Forces::depend_on_it,
                [&session](const Arguments& a, const std::string&, Groups group) {
                  return make_gravity({group, gravity_from(session, a),
                                       global_vector(session, a.clause("direction"), "direction")});
                }});
  for (const ForceStyle& style : force_styles()) {
    add_keyword_fix(session, {style.declaration.name, style.declaration.help,
                              keywords_of(style.declaration, group_keyword()), Forces::depend_on_it,
                              [style](const Arguments& a, const std::string&, Groups group) {
                                return style.make(group, numbers_for(style.declaration, a));
                              }});
  }
  add(session,
      {"integrator",
       "Restricts time integration to a group, or suspends it.\n\n"
       "By default, the translation and rotation of all particles are integrated with the "
       "[velocity Verlet scheme](theory/integration.md), so most scripts do not need this command. "
       "Once a script defines an integrator for a group, with this command or with a LIGGGHTS fix "
       "such as `fix nve`, particles that no integrator covers stay where they are.",
       {{"disable <on:switch>",
         "With `yes`, no particle moves until a later `integrator disable no`."},
        group_keyword(),
        {"particle_type sphere",
         "Integrates both the translation and the rotation of the group. Required with "
         "`particle_group`."}},
       [&session](const Arguments& a) { set_integrator(session, a); }});
  add_accepted(session, "enable_loadbalancing <setting:word...>",
               "Scree always balances the load between MPI ranks. The command is accepted, with "
               "any settings, for compatibility with Aspherix.");
  add_keyword_regions(session);
}

}  // namespace scree::aspherix
