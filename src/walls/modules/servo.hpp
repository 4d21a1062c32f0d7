#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "math/formula.hpp"
#include "shapes/triangle.hpp"
#include "walls/modules/controller.hpp"
#include "walls/modules/stress.hpp"

namespace scree {

struct ServoSettings {
  using Gains = ServoGains;

  /// The point that travels with the wall, and about which a torque turns it.
  Vec3 centre{};
  /// A unit vector.
  Vec3 axis{0, 0, -1};
  bool controls_torque = false;
  /// The force or torque that the wall is to exert along its axis.
  Expression target;
  /// With one, the target is a pressure on it.
  std::optional<Expression> area;
  /// Of the fastest point of the wall.
  double top_speed = 0;
  /// Relative to the top speed and the target.
  Gains gains;
  /// In place of the gains: near particles, move at most this many smallest radii in a step.
  std::optional<double> automatic_ratio;
  /// In place of both: move by a safe share of what the contacts' stiffness says is needed.
  bool follows_stiffness = false;
  /// It is an error if the top speed covers half the skin in a step, or if a triangle leaves the
  /// box.
  bool is_restricted = false;
};

/// Moves a wall until it carries a target load. It chooses a speed at the end of each step.
class Servo {
 public:
  /// What the automatic mode asks about, when it needs to.
  struct Surroundings {
    std::function<bool()> particles_near;
    std::function<double()> smallest_radius;
  };

  explicit Servo(ServoSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const ServoSettings& settings() const { return settings_; }

  void prepare(const std::vector<Triangle>& triangles, double skin, double dt);
  [[nodiscard]] Controller controller() const;
  ServoState& state() { return state_; }
  [[nodiscard]] double present_target();
  /// What that gave last. Asking anew might step a variable.
  [[nodiscard]] double last_target() const { return last_target_; }
  void advance(RigidBody& body, double dt) const { controller().advance(state_, body, dt); }
  void respond(const WallLoadSum& load, double dt, const Surroundings& surroundings);

  void set_target(Expression target);
  void set_gains(const ServoSettings::Gains& gains);
  void set_top_speed(double speed);
  void set_ratio(double ratio);
  void set_running(bool running) { state_.running = running; }

  void save(State& state) const;
  void load(const State& state);

 private:
  /// What its speed and its measure of the load mean.
  [[nodiscard]] std::array<double, 4> freedom() const;

  ServoSettings settings_;
  /// As in `Controller`.
  double arm_ = 1;

  ServoState state_;
  double last_target_ = 0;
};

}  // namespace scree
