#include "dialects/aspherix/commands.hpp"

#include "base/text.hpp"
#include "dialects/aspherix/forces.hpp"
#include "dialects/aspherix/particles.hpp"
#include "dialects/common/analysis/calculation.hpp"
#include "dialects/common/analysis/energy.hpp"
#include "dialects/common/analysis/measures.hpp"
#include "dialects/common/analysis/tracers.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/common/domain/box_changes.hpp"
#include "dialects/common/dynamics/heat.hpp"
#include "dialects/common/dynamics/springs.hpp"
#include "dialects/common/dynamics/steering.hpp"
#include "dialects/common/particles/clump_fixes.hpp"
#include "dialects/common/walls/smooth_walls.hpp"

namespace scree {

void add_aspherix_commands(Session& session) {
  using Chapter = std::pair<const char*, void (*)(Session&)>;
  constexpr auto chapters = std::to_array<Chapter>({
      {"Set-up", aspherix::add_setup_commands},
      {"Changing the box", add_box_change_keyword_commands},
      {"Groups", aspherix::add_group_commands},
      {"Materials and contacts", aspherix::add_material_commands},
      {"Heat", add_heat_keyword_commands},
      {"Templates", aspherix::add_template_commands},
      {"Creating particles", aspherix::add_particle_commands},
      {"Changing and deleting particles", aspherix::add_particle_edits},
      {"Clumps and rigid bodies", add_clump_keyword_commands},
      {"Bonds and breakage", add_bond_keyword_commands},
      {"Insertion", aspherix::add_insertion_commands},
      {"Walls", aspherix::add_wall_commands},
      {"Mesh modules", aspherix::add_module_commands},
      {"Smooth walls", add_smooth_wall_keyword_commands},
      {"Forces", aspherix::add_force_commands},
      {"Springs and guides", add_spring_keyword_commands},
      {"Moving and resizing particles", aspherix::add_motion_commands},
      {"Damping and halting", add_steering_keyword_commands},
      {"Running", aspherix::add_run_commands},
      {"Output", aspherix::add_output_commands},
      {"Energy", add_energy_calculations},
      {"Calculations", aspherix::add_calculation_commands},
      {"Calculations on clumps", add_clump_calculations},
      {"Averages", add_average_calculations},
      {"Stored values and tracers", add_tracer_keyword_commands},
      {"Measures of a sample", add_measure_calculations},
      {"Not supported", aspherix::add_refused_commands},
  });
  for (const auto& [title, add_commands] : chapters) {
    session.interpreter.commands().chapter(Dialect::keyword, title);
    add_commands(session);
  }
}

namespace aspherix {
namespace {

/// Where no interval is set.
constexpr Step default_interval = 1000;

void adopt_defaults(Engine& simulation) {
  if (simulation.setup().type_count > 0) return;
  Setup& setup = simulation.edit_setup();
  if (!setup.stated.boundary) {
    for (int axis = 0; axis < 3; ++axis) setup.cell.set_faces(axis, "f");
  }
  if (setup.stated.units) return;
  const Setup before = setup;
  const double dt = simulation.clock().dt;
  set_units(simulation, "si");
  keep_stated_skin_and_timestep(simulation, before, dt);
}

Cadence given_or(const Session& session, const Arguments& a, const char* keyword,
                 const Cadence& usual) {
  if (a.has(keyword)) return cadence_of(session, a[keyword].real());
  return {&usual, default_interval};
}

}  // namespace

void keep_stated_skin_and_timestep(Engine& simulation, const Setup& before, double dt) {
  if (before.stated.skin) simulation.edit_setup().skin = before.skin;
  if (before.auto_timestep) {
    simulation.set_timestep(*before.auto_timestep);
  } else if (before.stated.timestep) {
    simulation.set_timestep(dt);
  }
}

void add(Session& session, Command command) {
  command.action = [&session, action = std::move(command.action)](const Arguments& a) {
    adopt_defaults(session.simulation);
    action(a);
  };
  session.add(std::move(command));
}

void add_keyword_fix(Session& session, FixCommand command) {
  const auto define = [&session, forces = command.forces, make = std::move(command.make),
                       afterwards = std::move(command.afterwards)](const Arguments& a) {
    const std::string id = id_of(a);
    const Groups group = group_of(session, a);
    session.define_fix(id, a.words, a.name, make(a, id, group), group, forces);
    if (afterwards) afterwards(id);
  };
  const std::vector<Keyword> id{{"id <ID:id>",
                                 "The name by which other commands refer to this one. Formulas "
                                 "read its results, if it has any, as `id_ID`."}};
  add(session,
      {std::move(command.pattern), std::move(command.help), id + command.keywords, define});
}

std::string id_of(const Arguments& a) {
  if (a.has("id")) return a["id"].text;
  // A second one of these takes the place of the first.
  if (a.name == "enable_gravity" || a.name == "check_timestep") {
    return a.name + (a.has("particle_group") ? ':' + a["particle_group"].text : "");
  }
  return fmt::format("{}_{:04x}", a.words[0].text, hash_of(a.text()) & 0xFFFFFFFF);
}

Groups group_of(const Session& session, const Arguments& a) {
  return a.has("particle_group") ? session.group(a["particle_group"]) : all_particles;
}

Keyword group_keyword() {
  return {"particle_group <group:word>",
          "Applies the command only to the particles of this group. By default it applies to all "
          "particles."};
}

int material(const Session& session, const Word& name) {
  const std::vector<std::string>& names = session.simulation.setup().materials;
  const auto found = std::ranges::find(names, name.text);
  if (found != names.end()) return static_cast<int>(found - names.begin()) + 1;
  name.place.fail(
      fmt::format("'materials' has declared no '{}'{}", name.text, suggestion(name.text, names)));
}

Cadence cadence_of(const Session& session, double time) {
  return {time, session.simulation.clock()};
}

Cadence output_cadence(const Session& session, const Arguments& a, const char* keyword) {
  return given_or(session, a, keyword, session.output_interval);
}

Cadence terminal_cadence(const Session& session, const Arguments& a, const char* keyword) {
  return given_or(session, a, keyword, session.thermo.interval());
}

void refuse(const Arguments& a, const char* choice, std::string_view keywords) {
  for (const std::string_view keyword : split_words(keywords)) {
    if (a.has(keyword)) {
      a.clause(keyword).place.fail(
          fmt::format("this keyword cannot be used with '{}'", text_of(a.clause(choice).words)));
    }
  }
}

}  // namespace aspherix

}  // namespace scree
