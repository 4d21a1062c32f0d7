#pragma once

#include "dialects/session.hpp"
#include "interactions/model_settings.hpp"

namespace scree {

// What both dialects use to turn words into settings.

/// The help of a keyword that means nothing to Scree.
inline constexpr const char* no_effect = "Has no effect: it is accepted for compatibility.";

/// A keyword that Scree lacks, and what to use instead.
inline Keyword refused(Pattern pattern, const std::string& advice) {
  return {std::move(pattern), not_supported + (" " + advice)};
}

/// The same for a whole command.
void add_refused(Session& session, Pattern pattern, const std::string& advice);

/// A command that is checked, and then means nothing to Scree.
void add_accepted(Session& session, Pattern pattern, const std::string& why,
                  std::vector<Keyword> keywords = {});

/// Three expressions from a placeholder on.
std::array<Expression, 3> global_vector(Session& session, const Clause& clause,
                                        std::string_view first = "x");

/// The default time step and skin of a system of units.
void set_units(Engine& simulation, std::string_view name);
/// `timestep auto`, under a dialect's name for the time step.
Command auto_timestep_command(Session& session, const std::string& name);

/// What turns a default of these dimensions from SI into the script's units.
double from_si(const Engine& simulation, int length_power, int time_power);

/// For the laws and their switches. The dialects differ in their word for the normal law.
std::vector<Keyword> model_keywords(const std::string& normal,
                                    const std::map<std::string, std::string>& defaults);
ModelSettings model_from(const Arguments& a, const std::string& normal);

void set_thermo_interval(Session& session, const Arguments& a, const Value& every);

/// As `Session::expression`, for a value that is only reported, and so may be NaN.
Expression reported(Session& session, const Word& word);
Expression global_reported(Session& session, const Word& word);
Column particle_column(Session& session, const Word& word);
Column thermo_column(Session& session, const Word& word);

/// A file for a fix's lines, with its title. On a replay it goes on where it was.
OutputFile open_with_title(Session& session, const Word& path, bool append,
                           const std::optional<std::string>& title);

/// LIGGGHTS writes a file for each process where a name has `%`. One file serves them all here.
std::string restart_path(const Value& word);
void load_restart(Session& session, const Value& file);
/// Speaks up if an insertion has come back from a restart with its work done.
void note_if_spent(Session& session, const std::string& id);

/// `words` are a command that gives the same region, for a resumed run.
void define_region(Session& session, const Word& id, const Region& region, std::vector<Word> words);

/// Groups on which the forces depend.
Groups groups_in_use(const Session& session);
void delete_group(Session& session, const Word& name);

}  // namespace scree
