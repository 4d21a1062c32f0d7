#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "app/options.hpp"
#include "core/state.hpp"

namespace scree {

class Session;

/// Unwinds a script once its checkpoint is on the disk.
struct Stopped {};

/// Writes checkpoints when a signal or the clock asks for one.
class Preemption {
 public:
  using Clock = std::chrono::steady_clock;

  /// From now on, SIGTERM, SIGUSR1 and SIGINT only ask for a stop. A second SIGINT ends the
  /// process.
  static void catch_signals();

  Preemption(const Options& options, Session& session, Clock::time_point program_start);

  /// The checkpoint to go on from, if that was asked for and there is one.
  std::optional<State> find_checkpoint();
  /// All files that checkpoints need start with this.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// The script has ended, so nothing is left to resume.
  void finish();

 private:
  [[nodiscard]] bool wants_stop() const;
  void take_checkpoint();

  [[nodiscard]] std::string variables_text() const;

  const Options& options_;
  Session& session_;
  std::string path_;
  Clock::time_point deadline_;
  Clock::time_point next_checkpoint_;
  /// The file is this run's, not one that another has left.
  bool owns_checkpoint_ = false;
};

}  // namespace scree
