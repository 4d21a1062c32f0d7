#pragma once

#include <optional>
#include <string>

namespace scree {

struct Cast;
class Log;
class Simulation;

/// Of the Rayleigh or the Hertz time: a longer time step gets a warning.
inline constexpr double safe_time_share = 0.2;

/// Warns, at the start of a run, of what is allowed but seldom meant.
void warn_of_mistakes(const Simulation& simulation, const Cast& cast, Log& log);

/// Keeps a mesh that is no wall from being taken for a forgotten one.
void note_use_of_mesh(Log& log, const std::string& id);

/// The time step against the particles that exist or are to be inserted.
struct TimestepReview {
  double rayleigh_time;
  double hertz_time;
  /// Of the fastest particle against its like, or after a fall through the box.
  double impact_speed;
};
/// Nothing without particles, or without the moduli of their materials.
std::optional<TimestepReview> review_timestep(const Simulation& simulation);

/// A sentence for the user about a `BlowUp`.
std::string likely_cause_of_blow_up(const Simulation& simulation);

}  // namespace scree
