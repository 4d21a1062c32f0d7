#include <algorithm>

#include "base/finally.hpp"
#include "base/limits.hpp"
#include "base/stopwatch.hpp"
#include "domain/changing_region.hpp"
#include "engine/engine.hpp"
#include "engine/pause_point.hpp"
#include "engine/planned.hpp"
#include "engine/stepper.hpp"
#include "engine/stop_rule.hpp"
#include "parallel/ranks.hpp"
#include "particles/soundness.hpp"
#include "particles/totals.hpp"
#include "population/rigid_bodies.hpp"

namespace scree {
namespace {

bool is_due(const Named<Observer>& observer, Step step, const RunProgress& run) {
  return observer.fix->due(step) || (step == run.last_step && observer.fix->wants_last_step());
}

std::vector<const Named<Observer>*> those_due(const std::vector<Named<Observer>>& observers,
                                              Step step, const RunProgress& run) {
  std::vector<const Named<Observer>*> due;
  for (const Named<Observer>& observer : observers) {
    if (is_due(observer, step, run)) due.push_back(&observer);
  }
  return due;
}

bool any_ends_run(const std::vector<Named<StopRule>>& rules, Step step) {
  bool ends = false;
  for (const Named<StopRule>& named : rules) {
    ends = named([&](StopRule& rule) { return rule.is_checked_at(step) && rule.ends_run(step); }) ||
           ends;
  }
  return ends;
}

}  // namespace

void Engine::plan_run(Step steps, std::optional<Span> span) {
  if (setup_.type_count == 0)
    throw Error("a run needs a box; define one first, with create_box or simulation_domain");
  // With the limits on masses and radii, this keeps the gains of a kick finite.
  constexpr double longest_timestep = 1e30;
  if (clock_.dt > longest_timestep) {
    throw Error("the limit on the time step is {:g}", longest_timestep);
  }
  // A run with a goal asks for twice that.
  if (steps > 2 * limits::whole_number || clock_.step > limits::whole_number) {
    throw Error("the limit on steps is {}", limits::whole_number);
  }
  Span whole = span.value_or(Span{clock_.step, clock_.step + steps});
  // The steps since an earlier start may have had any length.
  const bool goes_on = whole.first < clock_.step && whole.first == progress_.span.first;
  whole.first_time = goes_on ? progress_.span.first_time : clock_.time_at(whole.first);
  progress_ = {.first_step = clock_.step,
               .last_step = clock_.step + steps,
               .span = whole,
               .lost_before = lost_};
}

void Engine::run(Step steps, const std::vector<Observer*>& observers, const Pause& pause,
                 const Goal& goal, std::optional<Span> span) {
  plan_run(steps, span);
  run_from(Start::anew, observers, pause, goal);
}

void Engine::advance(Step steps, const std::vector<Observer*>& observers, const Pause& pause,
                     const Goal& goal, std::optional<Span> span) {
  plan_run(steps, span);
  const bool has_changed = ranks::any(!stepper_ || forces_stale_ || definitions_edited_);
  run_from(has_changed ? Start::anew : Start::continued, observers, pause, goal);
}

double Engine::dry_run(RunLength length, const std::vector<Observer*>& observers,
                       const std::function<void()>& when_prepared) {
  const auto plan = [&] {
    const double* time = std::get_if<double>(&length);
    plan_run(
        time != nullptr ? std::max<Step>(1, steps_in(*time, clock_.dt)) : std::get<Step>(length),
        {});
  };
  plan();
  dry_run_done_ = true;
  const Finally move_on([&] { clock_.step = progress_.last_step; });
  drop_unclaimed_state();
  const std::unique_ptr<Stepper> stepper = make_stepper();
  if (clock_.varies) {
    expect_timestep(*stepper);
    plan();
  }
  for (const Named<Observer>& named : with_own(observers)) {
    named([&](Observer& o) { o.prepare(*this); });
  }
  for (Observer* observer : observers) observer->review_plan(*this, stepper->plan());
  {
    // Formulas are tried as in a step.
    running_ = true;
    ++moment_;
    const Finally stop([&] { running_ = false; });
    stepper->prepare_dry_run();
  }
  if (setup_.precision_for(*particles_) == Precision::mixed) {
    // A real run checks them when it builds its lists.
    Interval radii = range_of_radii(*particles_);
    for (const NewParticle& planned : planned_particles(*this)) radii.include(planned.radius);
    check_radii_for_mixed_precision(radii);
  }
  when_prepared();
  const double added = stepper->dry_run(progress_.last_step);
  for (const Named<Observer>& named : with_own(observers)) named([](Observer& o) { o.dry_run(); });
  let_modifiers_end_run(*stepper);
  return added;
}

void Engine::let_modifiers_end_run(const Stepper& stepper) {
  for (const Named<ParticleModifier>& named : stepper.plan().modifiers) {
    if (named.fix->end_run(*particles_) != Edit::none) edit_particles();
  }
}

std::vector<Named<Observer>> Engine::with_own(const std::vector<Observer*>& observers) const {
  std::vector<Named<Observer>> all = fixes_.all<Observer>();
  for (Observer* observer : observers) all.push_back({"", observer});
  return all;
}

void Engine::choose_loop() {
  const bool wants_device =
      loop_shape_ == LoopShape::device || (loop_shape_ == LoopShape::best && has_gpu());
  if (!std::exchange(has_chosen_loop_, true) && wants_device)
    device_ = std::make_shared<Device>(clock_.step);
  particles_->set_executor(Executor(device_.get()));
}

void Engine::finish_run(const std::vector<Observer*>& observers, const Pause& pause,
                        const Goal& goal) {
  run_from(Start::resumed, observers, pause, goal);
}

std::unique_ptr<Stepper> Engine::make_stepper() {
  stepper_.reset();
  clock_.varies = timestep_varies();
  for (const Named<TimestepRule>& rule : fixes_.all<TimestepRule>()) rule.fix->restore(clock_);
  check_soundness(*particles_, setup_.type_count);
  if (free_unclaimed_bodies(*particles_, fixes_, [](Index) { return true; })) edit_particles();
  renew_regions(setup_.changing_regions);
  return std::make_unique<Stepper>(Stepper::State{
      *particles_, clock_, setup_, fixes_, *neighbours_, lost_, [this] { return bounds(); }, log_,
      progress_, contacts_, lists_are_valid_, time_spent_, responses_, [this] { renumber(); }});
}

/// Half a step cannot be saved. So a pause in a long insertion saves the state before its step, and
/// a run that resumes takes that step again.
bool Engine::take_step(Stepper& stepper, bool observed, const Pause& pause) {
  if (!pause.take || !pause.may_split_step || !stepper.may_take_long()) {
    return stepper.step(observed, pause.is_wanted());
  }
  before_step_ = save();
  const Finally discard([&] { before_step_.reset(); });
  const auto take = [&] {
    --clock_.step;
    pause.take();
    ++clock_.step;
  };
  const Pause at_last_step{[&] { return pause.is_wanted(); }, take, pause.grace_seconds};
  return stepper.step(observed, pause.is_wanted(), pause_point(at_last_step));
}

void Engine::start_stepper(Stepper& stepper, Start start) {
  bool has_changed = false;
  if (start == Start::continued) {
    stepper.continue_run();
  } else {
    has_changed = stepper.begin_run(
        start == Start::resumed || !ranks::any(forces_stale_ || definitions_edited_),
        start != Start::anew);
  }
  if (start != Start::resumed) choose_first_timestep(stepper, has_changed);
  forces_stale_ = definitions_edited_ = false;
  ++moment_;
}

void Engine::run_from(Start start, const std::vector<Observer*>& observers, const Pause& pause,
                      const Goal& goal) {
  const Stopwatch whole_run(time_spent_.runs);
  drop_unclaimed_state();
  const std::vector<Named<Observer>> watching = with_own(observers);
  const auto tell = [&](void (Observer::*event)(const Engine&)) {
    const Stopwatch stopwatch(time_spent_.output);
    for (const Named<Observer>& named : watching) named([&](Observer& o) { (o.*event)(*this); });
  };

  choose_loop();
  std::unique_ptr<Stepper> stepper =
      start == Start::continued ? std::move(stepper_) : make_stepper();
  running_ = true;
  const Finally stop([&] { running_ = false; });
  ++moment_;
  try {
    tell(&Observer::prepare);
    keep_breaks_for(watching);
    if (start == Start::anew || (start == Start::continued && !is_reviewed_)) {
      for (Observer* observer : observers) observer->review_plan(*this, stepper->plan());
      is_reviewed_ = progress_.last_step > progress_.first_step;
    }
    start_stepper(*stepper, start);
    progress_.started = std::chrono::steady_clock::now();
    if (start != Start::resumed) tell(&Observer::begin_run);
    while (!take_steps(*stepper, watching, pause, goal)) {
      particles_->executor().wait();
      stepper.reset();
      stepper = make_stepper();
      tell(&Observer::prepare);
      start_stepper(*stepper, Start::edited);
    }
  } catch (...) {
    // A device may still meet an earlier error, and its tasks must not outlive the stepper.
    particles_->executor().wait();
    throw;
  }
  tell(&Observer::end_run);
  let_modifiers_end_run(*stepper);
  stepper_ = std::move(stepper);
}

bool Engine::yield(const Stepper& stepper, bool calls_back, bool pauses, const Pause& pause) {
  try {
    const bool is_edited = calls_back && callback_.act();
    if (pauses) pause.take();
    return is_edited;
  } catch (...) {
    // Only a program that has a callback goes on with this state, and not with a saved one.
    if (callback_.act) let_modifiers_end_run(stepper);
    throw;
  }
}

void Engine::let_observe(const std::vector<const Named<Observer>*>& due,
                         const std::vector<Named<Observer>>& all) {
  if (due.empty()) return;
  const Stopwatch stopwatch(time_spent_.output);
  for (const Named<Observer>* named : due)
    (*named)([&](Observer& observer) { observer.observe(*this); });
  keep_breaks_for(all);
}

bool Engine::take_steps(Stepper& stepper, const std::vector<Named<Observer>>& observers,
                        const Pause& pause, const Goal& goal) {
  const std::int64_t earlier_builds = neighbours_->rebuilds() - progress_.list_builds;
  const DeviceTraffic earlier_traffic = device_ ? device_->traffic() : DeviceTraffic{};
  progress_.waits_in_rebuilds = 0;
  const std::optional<double> end = progress_.span.last_time;
  const std::vector<Named<StopRule>> stop_rules = fixes_.all<StopRule>();
  while (clock_.step < progress_.last_step) {
    const Step next = clock_.step + 1;
    if (end && steps_to_cover(*end - clock_.time(), clock_.dt) <= 1) progress_.last_step = next;
    const bool checks_goal = goal.is_checked_at(next, clock_, progress_.span);
    bool chooses_timestep = chooses_timestep_after(next, stepper);
    const bool may_stop = std::ranges::any_of(
        stop_rules, [&](const auto& rule) { return rule.fix->is_checked_at(next); });
    const bool calls_back = callback_.is_due_at(next);
    const bool is_observed =
        calls_back || checks_goal || may_stop || chooses_timestep || next == progress_.last_step ||
        std::ranges::any_of(
            observers, [&](const auto& observer) { return is_due(observer, next, progress_); });
    ++moment_;
    const bool pauses = take_step(stepper, is_observed, pause);
    ++moment_;
    progress_.list_builds = neighbours_->rebuilds() - earlier_builds;
    if (setup_.auto_timestep && stepper.has_made_bonds()) chooses_timestep = true;
    if (checks_goal && goal.is_reached(progress_.last_measure)) progress_.last_step = next;
    if (any_ends_run(stop_rules, next)) progress_.last_step = next;
    // Who is due depends on the step that was taken, but a restart file needs the next.
    std::vector<const Named<Observer>*> due;
    if (is_observed) due = those_due(observers, next, progress_);
    if (setup_.auto_timestep) schedule_.count_step(clock_);
    if (chooses_timestep) {
      choose_timestep(stepper);
      ++moment_;
    }
    let_observe(due, observers);
    if (device_) {
      ++progress_.steps_on_device;
      progress_.traffic = device_->traffic() - earlier_traffic;
    }
    if (yield(stepper, calls_back, pauses, pause) && next < progress_.last_step) return false;
  }
  return true;
}

}  // namespace scree
