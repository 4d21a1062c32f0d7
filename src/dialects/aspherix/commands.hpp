#pragma once

#include "dialects/common.hpp"
#include "shapes/triangle.hpp"

namespace scree {

/// Adds the whole keyword dialect.
void add_aspherix_commands(Session& session);

namespace aspherix {

void add_setup_commands(Session& session);
void add_group_commands(Session& session);
void add_material_commands(Session& session);
void add_particle_commands(Session& session);
void add_insertion_commands(Session& session);
void add_wall_commands(Session& session);
void add_module_commands(Session& session);
void add_run_commands(Session& session);
void add_output_commands(Session& session);
void add_read_command(Session& session);
void add_snapshot_command(Session& session);
void add_calculation_commands(Session& session);
void add_refused_commands(Session& session);

/// Any command of this dialect makes SI units and fixed faces the defaults.
void add(Session& session, Command command);

/// A command that defines a fix under its keyword `id`.
struct FixCommand {
  Pattern pattern;
  std::string help;
  std::vector<Keyword> keywords;
  Forces forces;
  /// It gets the ID and the `particle_group`.
  std::function<std::unique_ptr<Fix>(const Arguments&, const std::string&, Groups)> make;
  /// Once the fix has any state that a restart file holds for it.
  std::function<void(const std::string& id)> afterwards;
};

void add_keyword_fix(Session& session, FixCommand command);

/// The keyword `id`, or else a name that is made from the command's text.
std::string id_of(const Arguments& a);
Groups group_of(const Session& session, const Arguments& a);
Keyword group_keyword();
/// The type with this name.
int material(const Session& session, const Word& name);

/// A time as whole steps, at least one.
Cadence cadence_of(const Session& session, double time);
/// That of a keyword if it is given, and otherwise the output interval, or the terminal's.
Cadence output_cadence(const Session& session, const Arguments& a, const char* keyword);
Cadence terminal_cadence(const Session& session, const Arguments& a, const char* keyword);

/// After a command that has replaced them. `dt` is the time step before it.
void keep_stated_skin_and_timestep(Engine& simulation, const Setup& before, double dt);

/// Fails at any of these keywords, which do not go with what was chosen by the keyword `choice`.
void refuse(const Arguments& a, const char* choice, std::string_view keywords);

/// The keywords of a flat shape, which follow the keyword `key`.
std::vector<Keyword> shape_keywords(const std::string& key);
std::vector<Triangle> shape_from(const Arguments& a, const std::string& key, const Vec3& normal);

/// Gives the defaults that depend on the whole set-up: the integrator and the skin.
void complete_setup(Session& session);

/// Gives thermo output the columns of this dialect for the next run, unless it has a style.
void choose_status_columns(Session& session, const Place& place);
/// The observers that `simulate` adds.
std::vector<std::unique_ptr<Observer>> status_observers(Session& session, const Place& place);

}  // namespace aspherix

}  // namespace scree
