#include <cmath>

#include "base/error.hpp"
#include "base/state.hpp"
#include "dynamics/timestep_rule.hpp"
#include "particles/totals.hpp"
#include "particles/totals.kokkos.hpp"

namespace scree {
namespace {

KOKKOS_INLINE_FUNCTION double time_to_travel(double distance, const Vec3& velocity,
                                             const Vec3& acceleration) {
  const double time =
      std::min(distance / norm(velocity), std::sqrt(2 * distance / norm(acceleration)));
  if (time == infinity) return time;
  const double travel = norm(time * velocity + time * time / 2 * acceleration);
  return travel > distance ? time * distance / travel : time;
}

double shortest_travel_time(const Particles& particles, Groups group, double distance) {
  const auto add = KOKKOS_LAMBDA(Interval & times, const ParticleView& p, Index i) {
    times.include(
        time_to_travel(distance, p.motion[i].velocity, p.load[i].force.vector / p.mass[i]));
  };
  return reduce_particles<Interval>(particles, {group}, add).least;
}

class TravelLimit final : public TimestepRule {
 public:
  explicit TravelLimit(const TravelLimitSettings& settings) : settings_(settings) {}

  [[nodiscard]] bool is_due(Step step) const override { return step % settings_.every == 0; }

  double choose(const Particles& particles, const Clock& clock) override {
    chosen_ = std::clamp(shortest_travel_time(particles, settings_.group, settings_.distance),
                         settings_.shortest, settings_.longest);
    // Nothing moves, and there is no greatest step.
    if (chosen_ == infinity) chosen_ = clock.dt;
    if (chosen_ != clock.dt) last_change_ = clock.step;
    Clock after = clock;
    after.set_dt(chosen_);
    epoch_ = {static_cast<double>(after.epoch_step), after.epoch_time};
    return chosen_;
  }
  [[nodiscard]] bool has_chosen() const override { return chosen_ > 0; }
  [[nodiscard]] double longest() const override { return settings_.longest; }

  void restore(Clock& clock) const override {
    if (!has_chosen()) return;
    const Clock own{clock.step, chosen_, steps_in(epoch_[0], 1), epoch_[1], clock.varies};
    clock.set_dt(chosen_);
    // Unless the clock has been reset, the time then goes on with the same rounding.
    if (own.epoch_step >= 0 && own.time() == clock.time()) clock = own;
  }

  [[nodiscard]] std::vector<double> outputs() const override {
    return {static_cast<double>(last_change_)};
  }

  void save(State& state) const override {
    save_definition(state);
    state.put("chosen_dt", chosen_);
    state.put("epoch_step_time", epoch_);
    state.put_integer("last_change", last_change_);
  }
  void load(const State& state) override {
    chosen_ = state.get("chosen_dt");
    epoch_ = state.get<std::array<double, 2>>("epoch_step_time");
    last_change_ = state.integer("last_change");
    if (!std::isfinite(chosen_) || chosen_ < 0) throw Error("the saved time step is not valid");
  }
  std::string inherit(const Restart& restart) override {
    return is_redefined(restart.state) ? "its time step" : Fix::inherit(restart);
  }

 private:
  TravelLimitSettings settings_;
  double chosen_ = 0;
  /// The step and the time that the clock has counted from since.
  std::array<double, 2> epoch_{};
  Step last_change_ = 0;
};

}  // namespace

std::unique_ptr<TimestepRule> make_travel_limit(const TravelLimitSettings& settings) {
  return std::make_unique<TravelLimit>(settings);
}

}  // namespace scree
