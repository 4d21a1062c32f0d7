#include "dialects/liggghts/commands.hpp"

#include <array>

#include "dialects/common/analysis/energy.hpp"
#include "dialects/common/analysis/measures.hpp"
#include "dialects/common/analysis/tracers.hpp"
#include "dialects/common/bonds/bond_commands.hpp"
#include "dialects/common/dynamics/springs.hpp"
#include "dialects/common/dynamics/steering.hpp"
#include "dialects/common/particles/clump_fixes.hpp"
#include "dialects/common/particles/coarse_graining.hpp"
#include "dialects/common/particles/particle_files.hpp"
#include "dialects/common/walls/smooth_walls.hpp"

namespace scree {

void add_liggghts_commands(Session& session) {
  using Chapter = std::pair<const char*, void (*)(Session&)>;
  constexpr auto chapters = std::to_array<Chapter>({
      {"Box and general settings", add_setup_commands},
      {"Changing the box", add_box_change_commands},
      {"Regions", add_region_commands},
      {"Creating and deleting particles", add_creation_commands},
      {"Data files, and reading dumps", add_particle_file_commands},
      {"Changing particles", add_particle_commands},
      {"Groups", add_group_commands},
      {"Materials, contacts and walls", add_contact_commands},
      {"Meshes and servos", add_mesh_commands},
      {"Mesh motion", add_mesh_motion_commands},
      {"Integration", add_integration_commands},
      {"Forces", add_force_commands},
      {"Springs and guides", add_spring_fixes},
      {"Smooth walls", add_smooth_wall_fixes},
      {"Heat and other properties of particles", add_heat_commands},
      {"Templates, shapes and clumps", add_template_commands},
      {"Moving and breaking clumps, and rigid bodies", add_clump_fixes},
      {"Bonds and breakage", add_bond_commands},
      {"Coarse-graining", add_coarse_graining_command},
      {"Insertion", add_insertion_commands},
      {"Thermo output", add_thermo_commands},
      {"Computes", add_compute_commands},
      {"Computes of clumps", add_clump_computes},
      {"Measures of a sample", add_measure_computes},
      {"Averages and flows", add_average_commands},
      {"Stored values and tracers", add_tracer_fixes},
      {"Energy", add_energy_computes},
      {"Dumps", add_dump_commands},
      {"Damping and halting", add_steering_fixes},
      {"Running and restarting", add_run_commands},
      {"Not supported", add_refusals},
  });
  for (const auto& [title, add_commands] : chapters) {
    session.interpreter.commands().chapter(Dialect::liggghts, title);
    add_commands(session);
  }
}

void add_fix(Session& session, FixStyle style) {
  const auto define = [&session, forces = style.forces, make = std::move(style.make),
                       afterwards = std::move(style.afterwards)](const Arguments& a) {
    session.require_box(a);
    const Groups group = session.group(a["group"]);
    session.define_fix(a["ID"].text, a.words, a.words[3].text, make(a, group), group, forces);
    if (afterwards) afterwards(a["ID"].text);
  };
  session.add({"fix <ID:id> <group:word> " + style.pattern, std::move(style.help),
               std::move(style.keywords), define});
}

Keyword units_keyword() {
  return {"units <units:box|lattice>",
          "The unit of the distances in this command: `box` for the script's unit of length, or "
          "`lattice` for the spacings of the current [lattice](commands/liggghts/lattice.md).",
          "box"};
}

Vec3 unit_of(const Session& session, const Arguments& a) {
  if (a["units"].text == "box") return {1, 1, 1};
  session.definitions.note_use(ObjectId::setting("lattice style"));
  return session.lattice.spacing;
}

Vec3 distances(const Session& session, const Arguments& a, std::string_view first) {
  return scaled(a.head.vector(first), unit_of(session, a));
}

std::pair<std::int64_t, std::int64_t> range_in(const Value& word) {
  const std::size_t star = word.text.find('*');
  const auto end = [&](const std::string& text, std::int64_t otherwise) {
    return text.empty() ? otherwise : Value{{text, word.place}, word.name}.integer();
  };
  const std::int64_t first = end(word.text.substr(0, star), 1);
  return {first, star == std::string::npos
                     ? first
                     : end(word.text.substr(star + 1), std::numeric_limits<std::int64_t>::max())};
}

std::optional<OutputFile> file_from(Session& session, const Arguments& a,
                                    const std::string& title) {
  if (!a.has("file") && !a.has("append")) return std::nullopt;
  const Clause& target = a.one_of({"file", "append"});
  return open_with_title(session, target["file"], target.key == "append",
                         title == "none" ? std::nullopt : std::optional(title));
}

}  // namespace scree
