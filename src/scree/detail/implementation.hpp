#pragma once

#include <exception>
#include <map>

#include "base/context.hpp"
#include "base/output_claims.hpp"
#include "dialects/session.hpp"
#include "parallel/process.hpp"
#include "scree/detail/thermo_history.hpp"
#include "scree/simulation.hpp"

namespace scree {

/// A session in a context of its own, and the way in and out of that context.
class Simulation::Implementation {
 public:
  using Action = std::function<void(Session&)>;
  /// A public function with its arguments, which must be the same on all ranks.
  struct Call {
    std::string_view function;
    std::string_view text;
    std::span<const double> numbers;
  };

  explicit Implementation(SimulationOptions options);
  Implementation(const Implementation&) = delete;
  Implementation& operator=(const Implementation&) = delete;
  ~Implementation();

  /// Runs `action` in the context, and turns its errors into a `SimulationError` on all ranks.
  void read(const Call& call, const Action& action);
  /// The same for one that returns a value.
  template <class Read>
  auto get(const Call& call, const Read& value_of) {
    std::invoke_result_t<Read, Session&> value{};
    read(call, [&](Session& session) { value = value_of(session); });
    return value;
  }
  /// For a change that a run can follow. Within a run, only a callback may make it.
  void edit(const Call& call, const Action& action);
  /// For any other. It is refused within a run.
  void change(const Call& call, const Action& action);

  /// Tests the condition of a run.
  bool holds(const std::function<bool()>& condition);

  CallbackId add_callback(Step every, std::function<void()> callback);
  void remove_callback(CallbackId id);

  [[nodiscard]] const Clock& clock() const { return job_->session.simulation.clock(); }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int rank_count() const { return rank_count_; }
  [[nodiscard]] const ThermoHistory& thermo_history() const { return thermo_history_; }

 private:
  /// All that must be made and destroyed within the context.
  struct Job {
    OutputClaims claims;
    Log log;
    Session session{log};
  };

  struct Callback {
    Step every;
    std::function<void()> call;
  };

  void start(const SimulationOptions& options);
  void throw_failure_of_log();
  void pause_for(std::function<void(const RunStatus&)> report);
  /// Runs a function of the program's, in the program's context.
  void call_out(const std::function<void()>& function) const;
  bool call_those_due();

  std::shared_ptr<Process> process_ = Process::shared();
  Context context_;
  std::unique_ptr<Job> job_;
  int rank_ = 0;
  int rank_count_ = 1;
  /// Lines are written where nothing may throw, so this waits for the end of the step or command.
  std::exception_ptr failure_of_log_;
  /// During a call, the context that it came from.
  Context* caller_ = nullptr;
  bool is_in_callback_ = false;
  ThermoHistory thermo_history_;
  /// A callback may remove itself.
  std::map<CallbackId, std::shared_ptr<const Callback>> callbacks_;
  std::uint32_t callbacks_added_ = 0;
};

}  // namespace scree
