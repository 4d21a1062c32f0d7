#pragma once

#include <array>
#include <optional>
#include <vector>

#include "math/formula.hpp"
#include "shapes/triangle.hpp"
#include "walls/modules/controller.hpp"
#include "walls/modules/fence.hpp"
#include "walls/modules/mesh_module.hpp"
#include "walls/modules/servo_survey.hpp"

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
  /// Until it has one, the wall stands still.
  bool has_target = true;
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
class Servo final : public MeshModule {
 public:
  explicit Servo(ServoSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const ServoSettings& settings() const { return settings_; }
  [[nodiscard]] Controller controller() const;
  [[nodiscard]] const ServoState& state() const { return state_.value(); }
  [[nodiscard]] bool is_running() const { return is_running_ && settings_.has_target; }

  [[nodiscard]] std::string description() const override { return "a servo"; }
  [[nodiscard]] bool has_drive_form() const override { return true; }
  void attach(MeshSurface& surface) override { surface_ = &surface; }
  void prepare(const Wall& wall, const MeshSurroundings& surroundings) override;
  [[nodiscard]] Moves moves() const override { return Moves::alone; }
  void move(const MeshMove& move) override;
  [[nodiscard]] std::optional<LoadRequest> load_request() const override;
  [[nodiscard]] bool responds_to_particles() const override;
  Response respond(const MeshFeedback& feedback) override;
  [[nodiscard]] double longest_timestep(const Measure& measure) const override;
  [[nodiscard]] std::optional<Vec3> centre() const override { return settings_.centre; }

  void set_target(Expression target);
  /// It keeps the integral of the error, as a target that is a variable does.
  void move_target(Expression target);
  void set_gains(const ServoSettings::Gains& gains);
  void set_top_speed(double speed);
  void set_ratio(double ratio);
  void set_running(bool running) { is_running_ = running; }

  void save(State& mesh) const override;
  void load(const State& mesh) override;
  [[nodiscard]] bool is_saved_in(const State& mesh) const override;

 private:
  /// What its speed and its measure of the load mean.
  [[nodiscard]] std::array<double, 4> freedom() const;

  ServoSettings settings_;
  /// As in `Controller`.
  double arm_ = 1;
  double skin_ = 0;

  const MeshSurface* surface_ = nullptr;
  Fence fence_;
  bool is_running_ = true;
  Mirrored<ServoState> state_{"state of a servo", {}};
  ServoSurvey survey_;
};

}  // namespace scree
