#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace scree {

class Executor;
class Log;
class Particles;
struct State;

/// Anything that a script defines under an ID with `fix`. This is only how it is saved and read;
/// it joins the time step through one of the narrow interfaces that the simulation looks for.
class Fix {
 public:
  Fix() = default;
  Fix(const Fix&) = delete;
  Fix& operator=(const Fix&) = delete;
  virtual ~Fix() = default;

  /// Saves what changes as the simulation runs. Settings are restated by the script.
  virtual void save(State& /*state*/) const {}
  /// The settings are those that it was saved with, as after a checkpoint.
  virtual void load(const State& /*state*/) {}

  /// What a restart file has for the ID of a fix that the script has restated.
  /// With this in its saved state, a script may leave the fix out after a restart, and is not
  /// warned.
  static constexpr const char* dispensable_flag = "is_dispensable";

  struct Restart {
    const State& state;
    Particles& particles;
    /// By how much the step number has been changed since the file was read.
    std::int64_t shift;
    Log& log;
    const std::string& id;
  };
  /// A restart file may meet other settings than it was written with. This loads what still fits
  /// them, and names what starts anew, if anything.
  virtual std::string inherit(const Restart& restart) {
    load(restart.state);
    return {};
  }

  /// The commands that define it, if a script did.
  std::string definition;

  /// The numbers that a script reads as `f_ID[1]`, `f_ID[2]` and so on.
  [[nodiscard]] virtual std::vector<double> outputs() const { return {}; }

  /// One of those, from 0, which may cost less than all.
  [[nodiscard]] virtual double output(std::size_t number) const { return outputs()[number]; }
  using Address = std::function<const double*(const Executor&)>;
  /// Submits the tasks, if any, that let kernels read that output. See `Formula::Publisher`.
  [[nodiscard]] virtual Address publish(std::size_t /*number*/) const { return {}; }
  /// What a script may call them, as in `id_ID.fx`.
  [[nodiscard]] virtual std::vector<std::string> output_names() const { return {}; }
  /// The fields that a script reads as `f_ID`, or `f_ID[1]` and so on, for each particle.
  [[nodiscard]] virtual std::vector<std::string> particle_fields() const { return {}; }
  /// Says that the outputs may be read at any step, to a fix that tallies them only on demand.
  virtual void expect_reads() {}

 protected:
  void save_definition(State& state) const;
  /// State that has no definition, as in files of format 1, is taken to fit.
  [[nodiscard]] bool is_redefined(const State& state) const;
};

}  // namespace scree
