#include "app/preemption.hpp"

#include <atomic>
#include <csignal>
#include <filesystem>

#include "commands/checkpoint.hpp"
#include "commands/session.hpp"
#include "core/text.hpp"
#include "io/restart_file.hpp"
#include "parallel/ranks.hpp"

namespace scree {

namespace {

namespace fs = std::filesystem;
using Clock = Preemption::Clock;

std::atomic<bool> signalled = false;

void check_checkpoint_path(const std::string& path) {
  if (fs::is_directory(path)) throw Error("the checkpoint cannot be '{}', which is a folder", path);
  check_writable(path + ".tmp");
}

Clock::time_point after(Clock::time_point start, std::optional<double> seconds) {
  if (!seconds) return Clock::time_point::max();
  return start +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*seconds));
}

}  // namespace

void Preemption::catch_signals() {
  for (const int signal : {SIGTERM, SIGUSR1, SIGINT}) {
    struct sigaction action{};
    action.sa_handler = [](int) { signalled = true; };
    action.sa_flags = static_cast<int>(signal == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART);
    sigaction(signal, &action, nullptr);
  }
}

Preemption::Preemption(const Options& options, Session& session, Clock::time_point program_start)
    : options_(options),
      session_(session),
      path_(options.checkpoint.value_or(
          fs::path(options.script.value_or("scree")).filename().string() + ".checkpoint")),
      deadline_(after(program_start, options.walltime)),
      next_checkpoint_(after(program_start, options.checkpoint_every)) {
  session.log.ledger().keep_notes_in(path_ + ".files");
  // Better now than when the job is about to be killed.
  if (options.checkpoint || options.walltime || options.checkpoint_every) {
    ranks::on_root([&] { check_checkpoint_path(path_); });
  }
  const auto is_wanted = [this] {
    return wants_stop() || (options_.checkpoint_every && Clock::now() >= next_checkpoint_);
  };
  session.pause = {is_wanted, [this] { take_checkpoint(); }};
}

bool Preemption::wants_stop() const {
  return signalled || (options_.walltime && Clock::now() >= deadline_);
}

std::string Preemption::variables_text() const {
  std::vector<std::string> flags;
  flags.reserve(options_.variables.size());
  for (const auto& [name, values] : options_.variables) {
    flags.push_back(fmt::format("-var {} {}", name, join(values)));
  }
  std::ranges::sort(flags);
  return flags.empty() ? "no -var" : join(flags);
}

std::optional<State> Preemption::find_checkpoint() {
  if (!ranks::any(ranks::is_root() && fs::exists(path_))) return std::nullopt;
  if (!options_.resume) {
    note(fmt::format("starting from the top; --resume would go on from '{}'", path_));
    return std::nullopt;
  }
  State state = read_restart_file(path_);
  if (!state.children.contains("checkpoint")) {
    throw Error("'{}' is a restart file, not a checkpoint; a script reads it with read_restart",
                path_);
  }
  const std::string& variables = state.child("checkpoint").text("command_line_variables");
  if (variables != variables_text()) {
    throw Error("'{}' is from a run with {}, but this one has {}; give each its own --checkpoint",
                path_, variables, variables_text());
  }
  owns_checkpoint_ = true;
  note(fmt::format("resuming from '{}' at step {}", path_, state.child("clock").integer("step")));
  return state;
}

void Preemption::take_checkpoint() {
  State state = save_checkpoint(session_);
  state.children["checkpoint"].texts["command_line_variables"] = variables_text();
  const FolderVisit visit;
  write_restart_file(path_, std::move(state));
  owns_checkpoint_ = true;
  session_.log.ledger().discard_notes();
  next_checkpoint_ = after(Clock::now(), options_.checkpoint_every);
  if (!ranks::any(wants_stop())) {
    session_.log.ledger().start_notes();
    return;
  }
  note(fmt::format("stopped at step {}; --resume goes on from '{}'",
                   session_.simulation.clock().step, path_));
  throw Stopped();
}

void Preemption::finish() {
  if (!owns_checkpoint_) return;
  const FolderVisit visit;
  std::error_code ignored;
  if (ranks::is_root()) fs::remove(path_, ignored);
  session_.log.ledger().discard_notes();
}

}  // namespace scree
