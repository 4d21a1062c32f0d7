#include "engine/stepper.hpp"

// What a stepper does about a time step that varies.

namespace scree {

TimestepSurvey::Scene Stepper::timestep_scene() const {
  return {particles_,
          plan_,
          neighbours_.history(),
          neighbours_.bonds(),
          state_.contacts->pair_model(),
          state_.contacts->liquid(),
          state_.setup.cell.periods(),
          state_.setup.type_count,
          state_.clock.step};
}

double Stepper::safe_timestep(const AutoTimestepSettings& settings, double earlier) {
  // Bridges have passed liquid on since the halo was sent.
  if (state_.contacts->liquid() != nullptr && state_.setup.pair_model)
    neighbours_.update_ghosts(particles_);
  return survey_.safe_timestep(timestep_scene(), settings, earlier);
}

double Stepper::expected_timestep(const AutoTimestepSettings& settings) {
  for (const Named<BodyForce>& named : plan_.body_forces) {
    named([](BodyForce& force) { force.begin_step(); });
  }
  return TimestepSurvey::expected_timestep(timestep_scene(), settings);
}

void Stepper::follow_timestep(double earlier_dt) {
  const ParticleModifier::EditContext context = edit_context(false);
  for (const Named<ParticleModifier>& named : plan_.modifiers) {
    named([&](ParticleModifier& modifier) { modifier.follow_timestep(context, earlier_dt); });
  }
  // The same speeds now make longer leaps.
  if (state_.clock.dt > earlier_dt) guard_.accept_speeds();
}

}  // namespace scree
