#pragma once

#include "commands/common.hpp"

namespace scree {

/// Adds the whole LIGGGHTS dialect.
void add_liggghts_commands(Session& session);

void add_setup_commands(Session& session);
void add_region_commands(Session& session);
void add_particle_commands(Session& session);
void add_group_commands(Session& session);
void add_contact_commands(Session& session);
void add_mesh_commands(Session& session);
void add_mesh_motion_commands(Session& session);
void add_force_commands(Session& session);
void add_insertion_commands(Session& session);
void add_thermo_commands(Session& session);
void add_dump_commands(Session& session);
void add_run_commands(Session& session);

/// A style of `fix ID group style ...`.
struct FixStyle {
  /// From the style's name on.
  std::string pattern;
  std::string help;
  std::vector<Keyword> keywords;
  Forces forces;
  std::function<std::unique_ptr<Part>(const Arguments&, Groups)> make;
};
void add_fix(Session& session, FixStyle style);

/// `units box`, which is all there is without lattices.
Keyword box_units_keyword();

}  // namespace scree
