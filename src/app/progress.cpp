#include "app/progress.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/log.hpp"
#include "engine/engine.hpp"

namespace scree {
namespace {

std::string as_clock_time(double seconds) {
  const std::int64_t whole = std::llround(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// A line that wraps could not be drawn over.
std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Progress::Progress(const Engine& simulation, std::optional<double> seconds_between_reports)
    : simulation_(simulation),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      interval_(seconds_between_reports.value_or(on_terminal_ ? 0.5 : 60)) {}

Progress::~Progress() { show_status(""); }

std::string Progress::describe(double steps_per_second) const {
  const RunProgress& run = simulation_.progress();
  const Step step = simulation_.clock().step;
  const std::string rate = fmt::format("{:.0f} steps/s", steps_per_second);
  const double steps_left = run.steps_left(simulation_.clock());
  if (steps_left == infinity) return fmt::format("step {}, {}", step, rate);

  constexpr std::size_t bar_width = 20;
  const double share = run.share_done(simulation_.clock());
  const std::string filled(std::llround(share * bar_width), '#');
  return fmt::format("{}{:.0f}% of the run, step {}, {}, {} left",
                     on_terminal_ ? fmt::format("[{:<{}}] ", filled, bar_width) : "", 100 * share,
                     step, rate, as_clock_time(steps_left / steps_per_second));
}

void Progress::tick() {
  const Step step = simulation_.clock().step;
  const Step earlier = std::exchange(last_step_, step);
  if (interval_.count() == 0 || !simulation_.moment() || step <= earlier) return;
  steps_ += step - earlier;
  if (steps_ < next_look_) return;
  const Time now = std::chrono::steady_clock::now();
  // A look at the clock costs a tenth of a step of one particle.
  constexpr Step most_between_looks = 16;
  const bool is_fast = now - last_report_ < steps_ * std::chrono::microseconds(10);
  next_look_ = is_fast ? steps_ + most_between_looks : 0;
  if (now - last_report_ < interval_) return;
  next_look_ = 0;
  const std::chrono::duration<double> passed = now - std::exchange(last_report_, now);
  const std::string text = describe(static_cast<double>(std::exchange(steps_, 0)) / passed.count());
  if (on_terminal_) {
    show_status(text.substr(0, terminal_width() - 1));
  } else {
    note(text);
  }
}

}  // namespace scree
