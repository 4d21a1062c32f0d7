#include <algorithm>

#include "base/stopwatch.hpp"
#include "engine/stepper.hpp"
#include "particles/soundness.hpp"
#include "particles/totals.hpp"

// The phase of a step that adds, removes, changes and counts particles.

namespace scree {

bool Stepper::any_due(Step step, bool (*has)(const ParticleModifier&)) const {
  return std::ranges::any_of(plan_.modifiers, [&](const Named<ParticleModifier>& named) {
    return has(*named.fix) && named.fix->is_due(step);
  });
}

bool Stepper::inserts_at(Step step) const {
  return any_due(step, [](const ParticleModifier& modifier) { return modifier.will_add(); });
}

bool Stepper::may_take_long() const {
  const Step next = state_.clock.step + 1;
  if (!inserts_at(next)) return false;
  const ParticleModifier::EditContext context = edit_context(false);
  return std::ranges::any_of(plan_.modifiers, [&](const Named<ParticleModifier>& named) {
    return named.fix->is_due(next) && named.fix->may_take_long(context);
  });
}

ParticleModifier::EditContext Stepper::edit_context(bool resumed) const {
  return {particles_,
          neighbours_.bonds(),
          state_.clock,
          state_.setup.cell,
          state_.bounds,
          state_.log,
          resumed,
          plan_.walls.walls(),
          particles_.last_id(),
          [] {},
          [this] { return guard_.limit(); }};
}

Edit Stepper::begin_editing(bool resumed) {
  const Stopwatch stopwatch(state_.time_spent.editing);
  const ParticleModifier::EditContext context = edit_context(resumed);
  Edit most = Edit::none;
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    most = std::max(most,
                    named([&](ParticleModifier& modifier) { return modifier.begin_run(context); }));
  }
  follow_up(most);
  return most;
}

void Stepper::modify_particles(const std::function<void()>& allow_pause) {
  const Step step = state_.clock.step;
  if (!any_due(step, [](const ParticleModifier& /*modifier*/) { return true; })) return;
  if (any_due(step, [](const ParticleModifier& modifier) { return !modifier.is_a_kernel(); })) {
    review(OnExpiry::note);
    exec_.wait();
    // The threads that place particles cannot fetch these themselves.
    for (const Wall* wall : plan_.walls.walls()) {
      std::ignore = wall->surface().pose();
      std::ignore = wall->surface().shape(Executor());
    }
  } else if (any_due(step,
                     [](const ParticleModifier& modifier) { return modifier.changes_motion(); })) {
    review(OnExpiry::note);
  }
  const Stopwatch stopwatch(state_.time_spent.editing);
  ParticleModifier::EditContext context = edit_context(false);
  if (allow_pause) context.allow_pause = allow_pause;
  Edit most = Edit::none;
  bool compresses = false;
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    if (!named.fix->is_due(step)) continue;
    if (!named.fix->is_a_kernel()) exec_.wait();
    const Edit edit = named([&](ParticleModifier& modifier) { return modifier.edit(context); });
    most = std::max(most, edit);
    compresses = compresses || (edit == Edit::change && named.fix->compresses_ids());
  }
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    named([&](ParticleModifier& modifier) { modifier.write_output(state_.log); });
  }
  now_.has_new_particles = particles_.last_id() != context.last_old_id;
  if (compresses && count(particles_) < particles_.last_id()) state_.compress_ids();
  follow_up(most);
  if (most != Edit::change) return;
  guard_.accept_speeds();
  needs_rebuild_ = true;
}

void Stepper::follow_up(Edit edit) {
  if (edit != Edit::change) return;
  check_soundness(particles_, state_.setup.type_count);
  particles_.mark_frozen(plan_.frozen);
  ++edits_;
}

}  // namespace scree
