#include "app/preemption.hpp"

#include <atomic>
#include <csignal>

#include "app/job_state.hpp"
#include "dialects/session.hpp"
#include "parallel/ranks.hpp"

namespace scree {

namespace {

using Clock = Preemption::Clock;

std::atomic<int> last_signal = 0;

Clock::time_point after(Clock::time_point start, std::optional<double> seconds) {
  if (!seconds) return Clock::time_point::max();
  return start +
         std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*seconds));
}

}  // namespace

void Preemption::catch_signals() {
  for (const int signal : {SIGTERM, SIGUSR1, SIGINT}) {
    struct sigaction action{};
    action.sa_handler = [](int number) { last_signal = number; };
    action.sa_flags = static_cast<int>(signal == SIGINT ? SA_RESTART | SA_RESETHAND : SA_RESTART);
    sigaction(signal, &action, nullptr);
  }
}

Preemption::Preemption(const Options& options, Session& session, JobState& job,
                       Clock::time_point program_start)
    : options_(options),
      session_(session),
      job_(job),
      program_start_(program_start),
      deadline_(after(program_start, options.walltime)),
      next_checkpoint_(after(program_start, options.checkpoint_every)) {}

void Preemption::attach() {
  const auto is_wanted = [this] {
    return wants_stop() || (options_.checkpoint_every && Clock::now() >= next_checkpoint_);
  };
  session_.pause = {is_wanted, [this] { take_checkpoint(); }};
}

bool Preemption::wants_stop() const {
  return last_signal != 0 || (options_.walltime && Clock::now() >= deadline_);
}

void Preemption::take_checkpoint() {
  const std::chrono::duration<double> seconds = Clock::now() - program_start_;
  job_.write_checkpoint(seconds.count(), ranks::any(last_signal == SIGINT));
  next_checkpoint_ = after(Clock::now(), options_.checkpoint_every);
  if (!ranks::any(wants_stop())) {
    const FolderVisit visit;
    session_.log.output_files().start_notes();
    return;
  }
  ranks::fail_together(close_open_files);
  note(fmt::format("stopped at step {}; use --resume to continue from the checkpoint '{}'",
                   session_.simulation.clock().step, job_.path()));
  throw Stopped();
}

}  // namespace scree
