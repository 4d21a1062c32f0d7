#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scree/communicator.hpp"
#include "scree/contact.hpp"
#include "scree/error.hpp"
#include "scree/results.hpp"

namespace scree {

/// How far a simulation has come.
struct RunStatus {
  std::int64_t step = 0;
  double time = 0;
  /// Missing between runs.
  std::optional<std::int64_t> first_step;
  /// Of the present run, from 0 to 1. Missing if only a condition ends it.
  std::optional<double> fraction;
};

struct SimulationOptions {
  /// Which loop takes the steps. `best` is the device's if there is a GPU. No result depends on it.
  enum class Loop : std::uint8_t { best, host, device };
  /// `mixed` is faster: the contact laws and their history are then in single precision.
  enum class Precision : std::uint8_t { all_double, mixed };

  Communicator communicator;
  /// Where the relative paths of its scripts start. It is created if need be. By default, the
  /// present working folder.
  std::filesystem::path folder;
  /// Gets each line that the program would print, on rank 0. It must not use a simulation. If it
  /// throws, the call ends with that exception where it next can. By default, lines go to standard
  /// output.
  std::function<void(std::string_view line)> log;
  Loop loop = Loop::best;
  /// For each rank. Only the first simulation of a process starts threads, and the others share
  /// them. By default, as many as the program would use.
  std::optional<int> threads;
  Precision precision = Precision::all_double;
  /// Index variables with their values, as `-var` gives them to the program.
  std::map<std::string, std::vector<std::string>> variables;
  /// Called on all ranks about ten times a second, between steps or commands. If it throws, the
  /// call that is under way ends there with its exception.
  std::function<void(const RunStatus&)> progress;
};

/// What ends an `advance`: a number of steps or a time, a condition, or the first of both.
struct RunEnd {
  std::optional<std::int64_t> steps;
  /// It is rounded to whole steps.
  std::optional<double> time;
  /// It may use the simulation's `const` functions. The run ends if it holds on any rank.
  std::function<bool()> until;
  /// The condition is tested after each step whose number is a multiple of this.
  std::int64_t every = 100;
};

/// A DEM simulation, which is set up by the commands of Scree's scripts. A process may hold
/// several, and must use them all from one thread.
///
/// All ranks make the same calls with the same arguments, and get the same results. Any failure is
/// a `SimulationError`, after which the simulation can go on. The manual is
/// `docs/guides/library.md`.
class Simulation {
 public:
  enum class CallbackId : std::uint32_t {};
  /// What a loaded simulation does with output files that are there: it sets them aside, or it goes
  /// on in them from its own time, as after `read_restart`.
  enum class Output : std::uint8_t { anew, continued };

  explicit Simulation(SimulationOptions options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// From a file of `save`, or from a checkpoint of the program. The file decides the precision and
  /// the variables. The path starts in the folder of the options.
  static Simulation load(const std::filesystem::path& path, SimulationOptions options = {},
                         Output output = Output::anew);
  /// Writes the state with the whole set-up, but without the callbacks.
  void save(const std::filesystem::path& path) const;
  /// As `save` and `load` would give it. If this one writes files, the copy needs another folder.
  [[nodiscard]] Simulation copy(SimulationOptions options = {}) const;

  /// Messages call the script `name`.
  void run_script(std::string_view text, const std::string& name = "script");
  /// The path starts in the simulation's folder.
  void run_file(const std::filesystem::path& path);
  void command(std::string_view line) { run_script(line, "command"); }

  /// Takes steps as `run` does, but prints only the lines of thermo output that are due. If nothing
  /// has changed since the last call, it rebuilds nothing.
  void advance(std::int64_t steps) { advance(RunEnd{.steps = steps}); }
  /// A time would be taken for a number of steps.
  void advance(std::floating_point auto time) = delete;
  /// Returns whether the condition has ended the run.
  bool advance(const RunEnd& end);

  // One rank may call these by itself.
  [[nodiscard]] std::int64_t step() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] double timestep() const;
  [[nodiscard]] int rank() const;
  [[nodiscard]] int rank_count() const;

  /// The step number stays.
  void set_time(double time);
  /// It must exist, and becomes an `equal` variable with this value.
  void set_variable(const std::string& name, double value);
  /// The controller keeps the integral of its error, as it does when the target is a variable.
  void set_servo_target(const std::string& mesh, double target);

  /// A formula as in `variable equal`, such as "ke", "x[7]" or "2*f_plate[3]".
  [[nodiscard]] double evaluate(std::string_view formula) const;
  /// All outputs of a compute or a fix, such as "c_centre" or "f_plate", or a column of a table.
  [[nodiscard]] OutputValues outputs(const std::string& name) const;
  /// All lines of thermo output so far. The first two columns are "Step" and "Time".
  [[nodiscard]] std::vector<ThermoColumn> thermo() const;

  [[nodiscard]] std::int64_t particle_count() const;
  /// Those of all particles, ascending. Fields have the same order.
  [[nodiscard]] std::vector<std::int64_t> ids() const;
  /// A value for each particle, such as "radius", "vx" or "c_stress[1]". A vector, such as
  /// "position", has its components one after the other for each particle.
  [[nodiscard]] std::vector<double> field(const std::string& name) const;
  /// How many values that field has for each particle.
  [[nodiscard]] std::size_t field_width(const std::string& name) const;
  /// If it refuses any value, it changes none.
  void set_field(const std::string& name, std::span<const double> values);

  /// By `first`, `wall` and `second`. After any change to the particles, call `advance(0)` first.
  [[nodiscard]] std::vector<ContactInfo> contacts() const;
  /// The same for the intact bonds.
  [[nodiscard]] std::vector<BondInfo> bonds() const;
  /// The IDs of the walls that have acted in the last run. The first is wall 1 of the contacts.
  [[nodiscard]] std::vector<std::string> walls() const;
  /// The IDs of all meshes, whether they are walls or not.
  [[nodiscard]] std::vector<std::string> meshes() const;
  [[nodiscard]] std::vector<TriangleInfo> triangles(const std::string& mesh) const;

  /// It is called after each step whose number is a multiple of `every`, in `advance` and in the
  /// runs of scripts. It may read this simulation, set its fields, variables and servo targets, and
  /// add or remove callbacks. If it throws, the run ends at that step with its exception.
  CallbackId add_callback(std::int64_t every, std::function<void()> callback);
  void remove_callback(CallbackId id);

  /// Completes and closes the output files, and ends the simulation. The destructor does the same,
  /// but cannot report a failure.
  void close();

 private:
  class Implementation;

  [[nodiscard]] Implementation& open() const;

  std::unique_ptr<Implementation> implementation_;
};

}  // namespace scree
