#include "walls/modules/servo.hpp"

#include <algorithm>

#include "base/state.hpp"

namespace scree {

void Servo::prepare(const std::vector<Triangle>& triangles, double skin, double dt) {
  if (settings_.is_restricted && settings_.top_speed >= skin / (2 * dt)) {
    throw Error("the servo's maximum_velocity of {:g} must be below skin / (2 dt) = {:g}",
                settings_.top_speed, skin / (2 * dt));
  }
  if (settings_.area) settings_.area->compile();
  settings_.target.compile();
  if (!settings_.controls_torque) return;
  arm_ = 0;
  for (const Triangle& triangle : triangles) {
    for (const Vec3& corner : triangle.corners) {
      arm_ = std::max(arm_, norm(across(corner - settings_.centre, settings_.axis)));
    }
  }
}

Controller Servo::controller() const {
  const ServoSettings& s = settings_;
  return {s.centre,
          s.axis,
          s.controls_torque,
          s.top_speed,
          s.gains,
          s.automatic_ratio,
          s.follows_stiffness,
          arm_};
}

double Servo::present_target() {
  double target = settings_.target->value();
  if (std::optional<Expression>& expression = settings_.area) {
    const double area = (*expression)->value();
    if (area <= 0) throw Error("the servo's area is {}, but must be positive", area);
    target *= area;
  }
  if (!std::isfinite(target) || (target == 0 && !settings_.follows_stiffness)) {
    throw Error("the servo's target is {}, but its error is measured relative to it", target);
  }
  return last_target_ = target;
}

void Servo::respond(const WallLoadSum& load, double dt, const Surroundings& surroundings) {
  if (state_.running) controller().respond(state_, present_target(), load, dt, surroundings);
}

void Servo::set_target(Expression target) {
  settings_.target = std::move(target);
  state_.integral = 0;
}

void Servo::set_gains(const ServoSettings::Gains& gains) {
  settings_.gains = gains;
  state_.integral = 0;
}

void Servo::set_top_speed(double speed) {
  settings_.top_speed = speed;
  state_.speed = std::clamp(state_.speed, -speed, speed);
}

void Servo::set_ratio(double ratio) {
  if (!settings_.automatic_ratio) throw Error("only a servo in 'mode auto' has a ratio");
  settings_.automatic_ratio = ratio;
}

std::array<double, 4> Servo::freedom() const {
  const auto [x, y, z] = settings_.axis;
  return {x, y, z, settings_.controls_torque ? 1.0 : 0.0};
}

void Servo::save(State& state) const {
  state.put_integer("running", state_.running ? 1 : 0);
  state.put("speed", state_.speed);
  state.put("integral", state_.integral);
  state.put("last_measured", state_.last_measured);
  state.put("axis_controls_torque", freedom());
  state.put("gains", settings_.gains);
  if (settings_.target.is_constant()) state.put("target", Formula(*settings_.target).value());
}

void Servo::load(const State& state) {
  const auto differs = [&]<class Item>(const char* name, const Item& stated) {
    return state.tables.contains(name) && state.get<Item>(name) != stated;
  };
  if (differs("axis_controls_torque", freedom())) return;
  state_.running = state.integer("running") != 0;
  state_.speed = std::clamp(state.get("speed"), -settings_.top_speed, settings_.top_speed);
  state_.last_measured = state.get("last_measured");
  // As when a command changes them, new gains or a new target clear the integral.
  const bool has_new_target =
      settings_.target.is_constant() && differs("target", settings_.target->value());
  if (!has_new_target && !differs("gains", settings_.gains))
    state_.integral = state.get("integral");
}

}  // namespace scree
