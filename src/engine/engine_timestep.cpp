#include "engine/engine.hpp"
#include "engine/stepper.hpp"

// How an engine's time step is set, and changed within a run.

namespace scree {

void Engine::set_timestep(double dt) {
  if (dt != clock_.dt || setup_.auto_timestep) stepper_.reset();
  setup_.auto_timestep.reset();
  schedule_ = {};
  clock_.set_dt(dt);
}

void Engine::set_timestep(const AutoTimestepSettings& settings) {
  if (setup_.auto_timestep == settings) return;
  stepper_.reset();
  setup_.auto_timestep = settings;
  schedule_ = {};
}

bool Engine::timestep_varies() const {
  return setup_.auto_timestep || !fixes_.all<TimestepRule>().empty();
}

bool Engine::chooses_timestep_after(Step step, const Stepper& stepper) const {
  // New particles may overlap.
  if (setup_.auto_timestep)
    return schedule_.needs_limit_after_next_step() || stepper.inserts_at(step);
  return clock_.varies && stepper.plan().timestep_rules.front().fix->is_due(step);
}

void Engine::choose_first_timestep(Stepper& stepper, bool has_changed) {
  if (!clock_.varies) return;
  const bool has_none = setup_.auto_timestep
                            ? schedule_.needs_limit()
                            : !stepper.plan().timestep_rules.front().fix->has_chosen();
  if (has_changed || has_none) choose_timestep(stepper);
}

bool Engine::is_a_limit(double limit) const {
  if (limit < infinity || progress_.last_step == progress_.first_step) return limit < infinity;
  throw Error(
      "nothing limits the automatic time step, because no particle moves or can make contact; give "
      "an upper limit with 'max'");
}

void Engine::expect_timestep(Stepper& stepper) {
  if (setup_.auto_timestep) {
    const double limit = stepper.expected_timestep(*setup_.auto_timestep);
    if (is_a_limit(limit)) clock_.set_dt(limit);
  } else if (const double longest = stepper.plan().timestep_rules.front().fix->longest();
             longest < infinity) {
    clock_.set_dt(longest);
  }
}

void Engine::choose_timestep(Stepper& stepper) {
  const double earlier = clock_.dt;
  if (setup_.auto_timestep) {
    const double limit = stepper.safe_timestep(*setup_.auto_timestep, schedule_.limit());
    if (is_a_limit(limit)) schedule_.set_limit(limit, clock_);
  } else {
    clock_.set_dt(stepper.plan().timestep_rules.front()(
        [&](TimestepRule& rule) { return rule.choose(*particles_, clock_); }));
  }
  if (clock_.dt != earlier) stepper.follow_timestep(earlier);
}

}  // namespace scree
