#pragma once

#include <optional>
#include <string>

#include "engine/observer.hpp"

namespace scree {

class Log;

/// Of the Rayleigh or the Hertz time: a longer time step gets a warning.
inline constexpr double safe_time_share = 0.2;

/// Warns, at the start of a run, of what is allowed but seldom meant.
class Advice final : public Observer {
 public:
  explicit Advice(Log& log) : log_(log) {}

  void review_plan(const Engine& simulation, const StepPlan& plan) override;
  [[nodiscard]] bool due(Step /*step*/) const override { return false; }
  void observe(const Engine& /*simulation*/) override {}

 private:
  Log& log_;
};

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
std::optional<TimestepReview> review_timestep(const Engine& simulation);

/// A sentence for the user about a `BlowUp`.
std::string likely_cause_of_blow_up(const Engine& simulation);

}  // namespace scree
