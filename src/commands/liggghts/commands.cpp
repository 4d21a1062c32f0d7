#include "commands/liggghts/commands.hpp"

#include <array>

namespace scree {

void add_liggghts_commands(Session& session) {
  using Chapter = std::pair<const char*, void (*)(Session&)>;
  constexpr std::array<Chapter, 12> chapters{{
      {"Box and general settings", add_setup_commands},
      {"Regions", add_region_commands},
      {"Particles", add_particle_commands},
      {"Groups", add_group_commands},
      {"Materials, contacts and walls", add_contact_commands},
      {"Meshes and servos", add_mesh_commands},
      {"Mesh motion", add_mesh_motion_commands},
      {"Integration and forces", add_force_commands},
      {"Insertion", add_insertion_commands},
      {"Thermo output and computes", add_thermo_commands},
      {"Dumps", add_dump_commands},
      {"Running and restarting", add_run_commands},
  }};
  for (const auto& [title, add_commands] : chapters) {
    session.interpreter.commands().chapter(title);
    add_commands(session);
  }
}

void add_fix(Session& session, FixStyle style) {
  const auto define = [&session, forces = style.forces,
                       make = std::move(style.make)](const Arguments& a) {
    session.require_box(a);
    const Groups group = session.group(a["group"]);
    session.define_part(a["ID"].text, a.words, a.words[3].text, make(a, group), group, forces);
  };
  session.add({"fix <ID:id> <group:word> " + style.pattern, std::move(style.help),
               std::move(style.keywords), define});
}

Keyword box_units_keyword() {
  return {"units <units:box|lattice>", "Has no effect: there are no lattices."};
}

}  // namespace scree
