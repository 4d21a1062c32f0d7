#pragma once

#include <string>
#include <vector>

namespace scree {

struct State;

/// Anything that a script defines under an ID with `fix`. This is only how it is saved and read;
/// it joins the time step through one of the narrow interfaces that the simulation looks for.
class Part {
 public:
  Part() = default;
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;
  virtual ~Part() = default;

  /// Saves what changes as the simulation runs. Settings are restated by the script.
  virtual void save(State& /*state*/) const {}
  virtual void load(const State& /*state*/) {}

  /// The numbers that a script reads as `f_ID[1]`, `f_ID[2]` and so on.
  [[nodiscard]] virtual std::vector<double> outputs() const { return {}; }

  /// What a script may call them, as in `id_ID.fx`.
  [[nodiscard]] virtual std::vector<std::string> output_names() const { return {}; }
  /// The fields that a script reads as `f_ID`, or `f_ID[1]` and so on, for each particle.
  [[nodiscard]] virtual std::vector<std::string> particle_fields() const { return {}; }
  /// Says that the outputs may be read at any step, to a part that tallies them only on demand.
  virtual void expect_reads() {}
};

}  // namespace scree
