#include "analysis/servo_watch.hpp"

#include "base/state.hpp"
#include "engine/engine.hpp"
#include "engine/planned.hpp"
#include "particles/totals.hpp"
#include "walls/mesh.hpp"
#include "walls/modules/drive.hpp"
#include "walls/modules/servo.hpp"

namespace scree {
namespace {

/// Whether the wall is past all particles, and heads on.
bool runs_away(const Engine& simulation, const Bounds& wall, const Vec3& heading) {
  const Bounds bed = extent_of_centres(simulation.particles());
  if (bed.empty() || !planned_particles(simulation).empty()) return false;
  double front_of_bed = -infinity;
  double back_of_wall = infinity;
  for (unsigned corner = 0; corner < 8; ++corner) {
    front_of_bed = std::max(front_of_bed, dot(bed.corner(corner), heading));
    back_of_wall = std::min(back_of_wall, dot(wall.corner(corner), heading));
  }
  return back_of_wall > front_of_bed && dot(simulation.gravity(), heading) <= 0;
}

/// The same for the freedom of a drive, which moves with this velocity.
bool runs_away(const Engine& simulation, const Surface& surface, int freedom, double velocity) {
  if (velocity == 0 || is_rotation(freedom)) return false;
  const Pose pose = surface.pose();
  const std::optional<Cylinder> cylinder = surface.cylinder();
  if (cylinder && freedom == radial_freedom) {
    const Bounds bed = extent_of_centres(simulation.particles());
    if (velocity < 0 || bed.empty() || !planned_particles(simulation).empty()) return false;
    double furthest = 0;
    for (unsigned k = 0; k < 8; ++k) {
      const Vec3 arm = pose.to_body(bed.corner(k)) - cylinder->origin;
      furthest = std::max(furthest, norm(across(arm, cylinder->axis)));
    }
    return furthest < surface.state().value().radius;
  }
  // Of the endless walls, only a plane can leave the particles behind, and only along its normal.
  if (surface.endless_axis() != Vec3{} && (cylinder || surface.endless_axis()[freedom] == 0)) {
    return false;
  }
  Bounds wall;
  for (unsigned k = 0; k < 8; ++k) wall.include(pose.to_lab(surface.extent().corner(k)));
  return runs_away(simulation, wall, velocity * unit_along(freedom));
}

void watch_drive(const Engine& simulation, const WallBody& body, const MeshModule& drive,
                 Log& log) {
  for (int k = 0; k < freedom_count; ++k) {
    const double velocity = servo_velocity(drive, k);
    if (!runs_away(simulation, body.wall().surface(), k, velocity)) continue;
    if (body.measure_load().contacts > 0) return;
    log.warn_once("settling of " + drive.owner,
                  fmt::format("drive {} cannot settle at step {}: its '{}' moves away from all "
                              "particles at a velocity of {:.3g}; check the sign of its target",
                              drive.owner, simulation.clock().step, freedom_names[k], velocity));
  }
}

/// What one step's correction does to the load, over the error that caused it. From 2 on, the error
/// grows as it changes sign.
double loop_gain(const Controller& controller, const WallLoadSum& load, double target, double dt) {
  if (controller.follows_stiffness || controller.automatic_ratio) return 0;
  const double resistance = load.stiffness.value() * dt + 2 * load.damping.value();
  return controller.top_speed * controller.gains.proportional * resistance /
         (controller.arm * std::abs(target));
}

}  // namespace

bool ServoWatch::due(Step step) const { return step % Engine::steps_between_looks == 0; }

std::string ServoWatch::fault_of(const Engine& simulation, const std::string& id, Mesh& mesh) {
  const Servo& servo = *mesh.module<Servo>();
  const Controller controller = servo.controller();
  LoadRequest request = servo.load_request().value_or(LoadRequest{});
  request.wants_resistance = true;
  const WallLoadSum load = mesh.measure_load(request);
  const double target = servo.state().last_target;
  const double measured = servo.state().last_measured;
  if (target == 0) return {};
  const double error = (measured - target) / std::abs(target);
  if (load.contacts == 0 && !controller.controls_torque &&
      runs_away(simulation, mesh.placed_bounds(), servo.state().speed * controller.axis)) {
    return fmt::format(
        "it moves away from all particles at a speed of {:.3g}; check the signs of its axis and of "
        "its target of {:g}",
        std::abs(servo.state().speed), target);
  }
  const double gain = loop_gain(controller, load, target, simulation.clock().dt);
  if (gain > 2 && std::abs(error) > 0.02) {
    return fmt::format(
        "each step corrects {:.3g} times the error, so it chatters (the load is {:.4g} for a "
        "target of {:g}); lower kp to {:.2g}, or use 'mode stiffness'",
        gain, measured, target, controller.gains.proportional / gain / 2);
  }

  constexpr double far_off = 0.5;
  constexpr double memory = 0.95;
  constexpr double too_many = 4;
  Swings& swings = swings_[id];
  if (swings.target != target) swings = {target};
  swings.count *= memory;
  if (std::abs(error) < far_off) return {};
  const double side = std::copysign(1.0, error);
  if (std::exchange(swings.side, side) == -side) ++swings.count;
  if (swings.count < too_many) return {};
  return fmt::format(
      "its load keeps swinging through the target of {:g} by over {:g}%, and is now {:.4g}; lower "
      "its gains or its maximum velocity",
      target, 100 * far_off, measured);
}

void ServoWatch::observe(const Engine& simulation) {
  for (const auto& [id, body] : simulation.fixes().all<WallBody>()) {
    for (const MeshModule* module : body->modules()) watch_drive(simulation, *body, *module, log_);
  }
  for (const auto& [id, mesh] : simulation.fixes().all<Mesh>()) {
    const Servo* servo = mesh->module<Servo>();
    if (servo == nullptr || !servo->is_running()) continue;
    const std::string fault = fault_of(simulation, id, *mesh);
    if (fault.empty()) continue;
    log_.warn_once("settling of " + id, fmt::format("servo {} cannot settle at step {}: {}", id,
                                                    simulation.clock().step, fault));
  }
}

void ServoWatch::save(State& state) const {
  for (const auto& [id, swings] : swings_) state.put(id, swings);
}

void ServoWatch::load(const State& state) {
  for (const auto& [id, table] : state.tables) swings_[id] = state.get<Swings>(id);
}

}  // namespace scree
