#include "simulation/timestep_check.hpp"

#include "measure/time_scales.hpp"
#include "measure/totals.hpp"
#include "simulation/simulation.hpp"
#include "walls/mesh.hpp"

namespace scree {

void TimestepCheck::observe(const Simulation& simulation) {
  const double speed = std::max(settings_.least_speed, greatest_speed(simulation.particles()));
  double impact_speed = 2 * speed;
  for (const Named<Mesh>& mesh : simulation.parts().all<Mesh>()) {
    impact_speed = std::max(impact_speed, speed + mesh.part->top_speed());
  }
  const Setup& setup = simulation.setup();
  const TimeScales times =
      time_scales(simulation.particles(), settings_.group,
                  simulation.parts().materials(setup.type_count), impact_speed);
  const double dt = simulation.clock().dt;
  fractions_ = {dt / times.rayleigh, dt / times.hertz, impact_speed * dt / setup.skin};

  const auto check = [&](double fraction, double limit, const char* name) {
    if (fraction <= limit) return;
    const std::string text =
        fmt::format("at step {} the time step is {:.3g} of the {} time, above the limit of {:g}",
                    simulation.clock().step, fraction, name, limit);
    if (settings_.fails) throw Error("{}", text);
    if (settings_.warns) log_.warn(text);
  };
  check(fractions_[0], settings_.rayleigh_fraction, "Rayleigh");
  check(fractions_[1], settings_.hertz_fraction, "Hertz");
}

void TimestepCheck::save(State& state) const { state.put("fractions", fractions_); }

void TimestepCheck::load(const State& state) {
  fractions_ = state.get<decltype(fractions_)>("fractions");
}

}  // namespace scree
