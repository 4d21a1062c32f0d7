#include "dialects/check.hpp"

#include "analysis/advice.hpp"
#include "base/finally.hpp"
#include "base/memory_limit.hpp"
#include "base/text.hpp"
#include "dialects/session.hpp"
#include "engine/planned.hpp"
#include "parallel/ranks.hpp"
#include "particles/capacity.hpp"
#include "particles/totals.hpp"
#include "script/checker.hpp"
#include "script/unused_variables.hpp"
#include "walls/mesh.hpp"

namespace scree {
namespace {

/// What the runs of a script would come to.
class Forecast {
 public:
  Forecast(Session& session, Checker& checker) : session_(session), checker_(checker) {}

  void dry_run(RunLength length, const std::vector<Observer*>& observers) {
    Engine& simulation = session_.simulation;
    const bool takes_steps = length != RunLength(Step{0});
    if (takes_steps) session_.interpreter.variables().guesses.are_needed = true;
    if (takes_steps && !planned_particles(simulation).empty()) {
      session_.names.lacks_inserted_particles = true;
    }
    count_particles();
    ++runs_;
    steps_vary_ = steps_vary_ || simulation.timestep_varies();
    const Step first = simulation.clock().step;
    const Finally count_steps(
        [&] { steps_ += static_cast<double>(simulation.clock().step - first); });
    inserted_ += simulation.dry_run(length, observers, [&] {
      if (takes_steps) review();
    });
    count_particles();
    double triangles = 0;
    for (const Named<Mesh>& mesh : simulation.fixes().all<Mesh>()) {
      triangles += static_cast<double>(mesh.fix->surface().triangles().size());
    }
    triangles_ = std::max(triangles_, triangles);
  }

  void count_particles() {
    inserted_ *= checker_.take_copies();
    const Engine& simulation = session_.simulation;
    if (simulation.setup().type_count == 0) return;
    particles_ =
        std::max(particles_, static_cast<double>(count(simulation.particles())) + inserted_);
  }

  void report(Log& log, bool is_complete) const {
    if (runs_ == 0) return;
    const auto row = [&](std::string_view label, const std::string& text) {
      log.line(fmt::format("  {:<11}{}", label, text));
    };
    log.line("Forecast");
    row("Steps", fmt::format("{}{:.0f} in {}", is_complete ? "" : "at least ", steps_,
                             counted(runs_, "run")));
    row("Time step", (steps_vary_ && worst_ ? "varies; estimated as " : "") + timestep_text());
    row("Particles", fmt::format("about {:.0f}, if none leave", particles_));
    const double bytes = expected_memory_bytes(particles_, triangles_);
    row("Memory",
        fmt::format("about {}{}; the limit here is {}", readable_size(bytes),
                    ranks::count() > 1 ? " for each rank" : "", readable_size(memory_limit())));
  }

 private:
  void review() {
    const std::optional<TimestepReview> review = review_timestep(session_.simulation);
    const double dt = session_.simulation.clock().dt;
    if (!review || (worst_ && dt / review->rayleigh_time < dt_ / worst_->rayleigh_time)) return;
    worst_ = review;
    dt_ = dt;
  }

  [[nodiscard]] std::string timestep_text() const {
    if (!worst_) return "not checked: the check needs particles, youngsModulus and poissonsRatio";
    std::string text = fmt::format("{:g}: {:.3g}% of the Rayleigh time ({:.3g})", dt_,
                                   100 * dt_ / worst_->rayleigh_time, worst_->rayleigh_time);
    if (worst_->impact_speed == 0) return text;
    return text + fmt::format(", and {:.3g}% of the Hertz time ({:.3g}) of an impact at {:.3g}",
                              100 * dt_ / worst_->hertz_time, worst_->hertz_time,
                              worst_->impact_speed);
  }

  Session& session_;
  Checker& checker_;
  std::int64_t runs_ = 0;
  double steps_ = 0;
  bool steps_vary_ = false;
  double inserted_ = 0;
  double particles_ = 0;
  double triangles_ = 0;
  /// Of the run whose time step is the largest share of its Rayleigh time.
  std::optional<TimestepReview> worst_;
  double dt_ = 0;
};

}  // namespace

bool has_skipped_steps(Session& session) {
  return session.interpreter.variables().guesses.are_needed;
}

int check_script(Session& session, const std::shared_ptr<const Source>& script) {
  Interpreter& interpreter = session.interpreter;
  Checker checker(interpreter.commands(), interpreter.variables(), session.log);
  Forecast forecast(session, checker);
  interpreter.checker = &checker;
  session.dry_run = [&](RunLength length, const std::vector<Observer*>& observers) {
    forecast.dry_run(length, observers);
  };
  const Finally done([&] {
    interpreter.checker = nullptr;
    session.dry_run = {};
    session.log.keep_to_warnings(false);
  });

  session.log.keep_to_warnings(true);
  try {
    for (const std::string& warning : check_unused_variables(interpreter.variables(), script)) {
      session.log.warn(warning);
    }
  } catch (const LocatedError& error) {
    checker.report(error, {Word{}});
  }
  interpreter.run(script);
  checker.skim_the_rest();
  session.log.keep_to_warnings(false);
  forecast.count_particles();
  forecast.report(session.log, !checker.left_a_loop());
  if (checker.unchecked() > 0) {
    session.log.line(fmt::format("Checked only for syntax, because of an earlier error: {}",
                                 counted(checker.unchecked(), "command")));
  }
  session.log.line(fmt::format("{}: {}, {}", script->name, counted(checker.errors(), "error"),
                               counted(session.log.warning_count(), "warning")));
  return checker.errors();
}

}  // namespace scree
