#include "walls/modules/servo.hpp"

#include <algorithm>

#include "core/state.hpp"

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

void Servo::advance(RigidBody& body, double dt) const {
  if (!running_) return;
  if (settings_.controls_torque) {
    body.rotate(settings_.axis, body.pose.to_lab(settings_.centre), speed_ / arm_, dt);
  } else {
    body.translate(speed_ * settings_.axis, dt);
  }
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
  return target;
}

double Servo::stiffness_speed(double error, const LoadSum& load, double dt) const {
  if (error == 0) return 0;
  // The bed is softer than its contacts with the wall, so a quarter of the way cannot overshoot.
  // The dampers answer a change of speed at once, and must not outweigh the error.
  return arm_ * error / (4 * load.stiffness.value() * dt + 2 * load.damping.value());
}

void Servo::respond(const LoadSum& load, double dt, const Surroundings& surroundings) {
  if (!running_) return;
  const double target = present_target();
  const double measured =
      -dot((settings_.controls_torque ? load.torque : load.force).value(), settings_.axis);
  double wanted = 0;
  if (settings_.follows_stiffness) {
    wanted = stiffness_speed(target - measured, load, dt);
  } else if (settings_.automatic_ratio) {
    wanted = automatic_speed((target - measured) / std::abs(target), dt, surroundings);
  } else {
    wanted = pid_speed(target, measured, dt);
  }
  speed_ = std::clamp(wanted, -settings_.top_speed, settings_.top_speed);
  last_measured_ = measured;
}

double Servo::pid_speed(double target, double measured, double dt) {
  const auto [kp, ki, kd] = settings_.gains;
  const double error = target - measured;
  integral_ += error * dt;
  const double demand =
      (kp * error + ki * integral_ - kd * (measured - last_measured_) / dt) / std::abs(target);
  // At the speed limit, the integral is held where it just sustains that speed.
  if (std::abs(demand) > 1 && ki > 0) integral_ = (std::copysign(target, demand) - kp * error) / ki;
  return settings_.top_speed * demand;
}

double Servo::automatic_speed(double relative_error, double dt,
                              const Surroundings& surroundings) const {
  if (!surroundings.particles_near()) return settings_.top_speed * relative_error;
  const double careful =
      settings_.automatic_ratio.value_or(0) * surroundings.smallest_radius() / dt;
  // The gain falls from 1 to 0.1 as the first tenth of the load builds up.
  const double gain =
      std::lerp(0.1, 1.0, std::clamp(10 * (std::abs(relative_error) - 0.9), 0.0, 1.0));
  return careful * std::clamp(gain * relative_error, -1.0, 1.0);
}

void Servo::set_target(Expression target) {
  settings_.target = std::move(target);
  integral_ = 0;
}

void Servo::set_gains(const ServoSettings::Gains& gains) {
  settings_.gains = gains;
  integral_ = 0;
}

void Servo::set_top_speed(double speed) { settings_.top_speed = speed; }

void Servo::set_ratio(double ratio) {
  if (!settings_.automatic_ratio) throw Error("only a servo in 'mode auto' has a ratio");
  settings_.automatic_ratio = ratio;
}

void Servo::save(State& state) const {
  state.put_integer("running", running_ ? 1 : 0);
  state.put("centre", settings_.centre);
  state.put("speed", speed_);
  state.put("integral", integral_);
  state.put("last_measured", last_measured_);
}

void Servo::load(const State& state) {
  running_ = state.integer("running") != 0;
  settings_.centre = state.get<Vec3>("centre");
  speed_ = state.get("speed");
  integral_ = state.get("integral");
  last_measured_ = state.get("last_measured");
}

}  // namespace scree
