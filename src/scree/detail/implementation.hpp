#pragma once

#include <map>

#include "base/context.hpp"
#include "base/output_claims.hpp"
#include "dialects/session.hpp"
#include "parallel/process.hpp"
#include "scree/simulation.hpp"

namespace scree {

/// A session in a context of its own, and the way in and out of that context.
class Simulation::Implementation {
 public:
  using Action = std::function<void(Session&)>;

  explicit Implementation(SimulationOptions options);
  Implementation(const Implementation&) = delete;
  Implementation& operator=(const Implementation&) = delete;
  ~Implementation();

  /// Runs `action` in the context, and turns its errors into a `SimulationError` on all ranks.
  void read(const Action& action);
  /// The same, but it is refused within a callback.
  void change(const Action& action);

  CallbackId add_callback(Step every, std::function<void()> callback);
  void remove_callback(CallbackId id);

  [[nodiscard]] const Clock& clock() const { return job_->session.simulation.clock(); }
  [[nodiscard]] int rank() const { return rank_; }

 private:
  /// All that must be made and destroyed within the context.
  struct Job {
    OutputClaims claims;
    Log log;
    Session session{log};
  };

  void start(const SimulationOptions& options);
  void call_back(const std::function<void()>& callback) const;

  std::shared_ptr<Process> process_ = Process::shared();
  Context context_;
  std::unique_ptr<Job> job_;
  int rank_ = 0;
  /// During a call, the context that it came from.
  Context* caller_ = nullptr;
  std::map<CallbackId, const Observer*> callbacks_;
  std::uint32_t callbacks_added_ = 0;
};

}  // namespace scree
