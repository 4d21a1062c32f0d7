#pragma once

#include <functional>
#include <memory>

#include "base/state.hpp"
#include "script/archive.hpp"

namespace scree {

class Session;

/// The state of a restart file, and besides it all that the script would have to restate, with the
/// place where it stands. Call it from `Session::pause`.
State save_checkpoint(Session& session);

/// Gets what was saved of a command, and calls the function that gives it again.
using CommandSurroundings = std::function<void(const State&, const std::function<void()>&)>;

/// Gives a new session the state and the definitions of a checkpoint, but not its output files.
void restore_definitions(Session& session, const State& checkpoint, const Archive& archive,
                         const CommandSurroundings& surround);

/// Carries a new session on from a checkpoint.
class Resumption {
 public:
  /// Throws if a script has changed. Up to here, no file has been touched.
  Resumption(Session& session, State checkpoint, const std::shared_ptr<const Source>& script);

  /// Cuts the output files back to where they were, and goes on with the log.
  void rewind_output();
  /// Runs the rest of the script.
  void run();

 private:
  void restore();

  Session& session_;
  State state_;
  State saved_;
  Archive archive_;
};

}  // namespace scree
