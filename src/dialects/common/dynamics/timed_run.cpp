#include "dialects/common/dynamics/timed_run.hpp"

namespace scree {

void refuse_past_target(const Clock& clock, const Value& target) {
  target.place.fail(
      fmt::format("the simulation is already at step {} and time {:g}", clock.step, clock.time()));
}

Span span_of_time(const Clock& clock, double length) {
  return {clock.step, clock.step + endless, clock.time(), clock.time() + length};
}

void run_for_time(Session& session, const Value& time, bool is_target,
                  Step (*steps_for)(double time, double dt),
                  const std::vector<std::unique_ptr<Observer>>& observers, const Goal& goal) {
  const Clock& clock = session.simulation.clock();
  const double length = time.real() - (is_target ? clock.time() : 0);
  const bool varies = session.simulation.timestep_varies();
  const Step steps = varies ? steps_to_cover(length, clock.dt) : steps_for(length, clock.dt);
  // A run whose steps vary may have ended a step beyond its target, and that step may have been
  // longer.
  if (steps < (varies ? -3 : 0)) refuse_past_target(clock, time);
  if (varies && steps > 0) {
    session.run(endless, observers, goal, span_of_time(clock, length));
  } else {
    session.run(std::max<Step>(steps, 0), observers, goal);
  }
}

}  // namespace scree
