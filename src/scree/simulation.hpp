#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scree/communicator.hpp"
#include "scree/contact.hpp"
#include "scree/error.hpp"

namespace scree {

struct SimulationOptions {
  /// Which loop takes the steps. `best` is the device's if there is a GPU. No result depends on it.
  enum class Loop : std::uint8_t { best, host, device };
  /// `mixed` is faster: the contact laws and their history are then in single precision.
  enum class Precision : std::uint8_t { all_double, mixed };

  Communicator communicator;
  /// Where the relative paths of its scripts start. It is created if need be. By default, the
  /// present working folder.
  std::filesystem::path folder;
  /// Gets each line that the program would print, on rank 0. It must not throw, or use a
  /// simulation. By default, lines go to standard output.
  std::function<void(std::string_view line)> log;
  Loop loop = Loop::best;
  /// For each rank. Only the first simulation of a process starts threads, and the others share
  /// them. By default, as many as the program would use.
  std::optional<int> threads;
  Precision precision = Precision::all_double;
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

  explicit Simulation(SimulationOptions options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  /// Messages call the script `name`.
  void run_script(std::string_view text, const std::string& name = "script");
  /// The path starts in the simulation's folder.
  void run_file(const std::filesystem::path& path);
  void command(std::string_view line) { run_script(line, "command"); }

  /// Takes steps as `run` does, but prints no thermo output and no advice. If nothing has changed
  /// since the last call, it rebuilds nothing.
  void advance(std::int64_t steps);

  // One rank may call these by itself.
  [[nodiscard]] std::int64_t step() const;
  [[nodiscard]] double time() const;
  [[nodiscard]] int rank() const;

  /// A formula as in `variable equal`, such as "ke", "x[7]" or "2*f_plate[3]".
  [[nodiscard]] double evaluate(std::string_view formula) const;
  /// All outputs of a compute or a fix, such as "c_centre" or "f_plate", or a column of a table.
  [[nodiscard]] std::vector<double> outputs(const std::string& name) const;

  /// Those of all particles, ascending. Fields have the same order.
  [[nodiscard]] std::vector<std::int64_t> ids() const;
  /// A value for each particle, such as "radius", "vx" or "c_stress[1]". A vector, such as
  /// "position", has its components one after the other for each particle.
  [[nodiscard]] std::vector<double> field(const std::string& name) const;
  /// If it refuses any value, it changes none.
  void set_field(const std::string& name, std::span<const double> values);

  /// By `first`, `wall` and `second`. After any change to the particles, call `advance(0)` first.
  [[nodiscard]] std::vector<ContactInfo> contacts() const;

  /// It is called after each step whose number is a multiple of `every`, in `advance` and in the
  /// runs of scripts. It may use this simulation's `const` functions. If it throws, the run ends at
  /// that step with its exception.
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
