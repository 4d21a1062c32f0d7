#include "walls/modules/servo.hpp"

#include <algorithm>

#include "base/state.hpp"
#include "parallel/ranks.hpp"
#include "walls/modules/mesh_module.kokkos.hpp"

namespace scree {

namespace {

using Numbers = const std::array<double, 3>&;

const Complaint bad_area = [](Numbers area) {
  throw Error("the servo's area is {}, but must be positive", area[0]);
};
const Complaint bad_target = [](Numbers target) {
  throw Error(
      "the servo's target is {}, but must be finite and not zero, because the control error is "
      "relative to it",
      target[0]);
};
const Complaint left_the_box = [](Numbers centre) {
  throw Error(
      "a triangle of this servo wall has left the box through a fixed boundary, at ({:g}, {:g}, "
      "{:g})",
      centre[0], centre[1], centre[2]);
};

struct MoveServo {
  Controller controller;
  /// Null if it is halted.
  const ServoState* state;
  double dt;
  Fence fence;
  std::span<const Triangle> fenced;
  Halt halt;
  const Complaint* outside = &left_the_box;

  KOKKOS_INLINE_FUNCTION void operator()(WallState& wall) const {
    if (state != nullptr) controller.advance(*state, wall.body, dt);
    if (const Triangle* triangle = fence.find_outside(fenced, wall.body.pose)) {
      const Vec3 centre = wall.body.pose.to_lab(triangle->centre());
      fail(halt, outside, centre.x, centre.y, centre.z);
    }
  }
};

struct RespondToLoad {
  Controller controller;
  ServoState* state;
  const WallLoadSum* load;
  const ServoSurroundings* surroundings;
  StepValue::Compiled target;
  /// A target that is no stress has an area of 1.
  StepValue::Compiled area;
  double dt;
  Halt halt;
  const Complaint* no_area = &bad_area;
  const Complaint* no_target = &bad_target;

  KOKKOS_INLINE_FUNCTION void operator()() const {
    const double stress = evaluate(target, halt);
    const double size = evaluate(area, halt);
    const double wanted = stress * size;
    if (size <= 0) {
      fail(halt, no_area, size);
    } else if (!std::isfinite(wanted) || (wanted == 0 && !controller.follows_stiffness)) {
      fail(halt, no_target, wanted);
    } else {
      controller.respond(*state, wanted, *load, dt, *surroundings);
    }
  }
};

}  // namespace

void Servo::prepare(const Wall& wall, const MeshSurroundings& surroundings) {
  const double skin = surroundings.skin;
  const double dt = surroundings.dt;
  const std::vector<Triangle>& triangles = surface_->triangles();
  if (settings_.is_restricted && settings_.top_speed >= skin / (2 * dt)) {
    throw Error("the servo's maximum_velocity of {:g} must be below skin / (2 dt) = {:g}",
                settings_.top_speed, skin / (2 * dt));
  }
  skin_ = skin;
  if (settings_.area) settings_.area->compile();
  settings_.target.compile();
  if (!wall.acts()) {
    throw Error(
        "this servo cannot measure a load, because its mesh is not a wall: make the mesh solid, or "
        "list it in a 'fix wall/gran ... mesh'");
  }
  survey_.prepare(surroundings);
  fence_ = {.limits = surroundings.cell.limits()};
  for (int k = 0; k < 3; ++k) {
    if (surroundings.cell.periodic(k)) fence_.limits.high[k] = -(fence_.limits.low[k] = -infinity);
  }
  for (const Triangle& triangle : triangles) fence_.centres.include(triangle.centre());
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

void Servo::move(const MeshMove& move) {
  move_mesh(move, "move servo", [this, dt = move.dt](const Executor& task) {
    return MoveServo{
        controller(),
        is_running() ? state_.read(task) : nullptr,
        dt,
        fence_,
        settings_.is_restricted ? surface_->tree(task).triangles : std::span<const Triangle>(),
        task.halt()};
  });
}

std::optional<LoadRequest> Servo::load_request() const {
  return LoadRequest{settings_.follows_stiffness,
                     settings_.controls_torque ? std::optional(settings_.axis) : std::nullopt};
}

bool Servo::responds_to_particles() const {
  return settings_.automatic_ratio || settings_.target.reads_particles() ||
         (settings_.area && settings_.area->reads_particles());
}

MeshModule::Response Servo::respond(const MeshFeedback& feedback) {
  if (!is_running() || !feedback.evaluation.advances) return {};
  const StepValue target(feedback.control, settings_.target);
  const StepValue area = settings_.area ? StepValue(feedback.control, *settings_.area) : 1;
  if (settings_.automatic_ratio) survey_.look(feedback, *surface_);
  return [this, target, area, &load = feedback.load,
          dt = feedback.evaluation.dt](const Executor& task) {
    const ServoSurroundings* surroundings = &survey_.findings().read(task)->surroundings;
    ServoSurroundings everywhere;
    if (settings_.automatic_ratio && ranks::count() > 1) {
      everywhere = ranks::merged(*surroundings);
      surroundings = &everywhere;
    }
    once(task, "servo responds",
         RespondToLoad{controller(), state_.write(task), load.read(task), surroundings,
                       target.on(task), area.on(task), dt, task.halt()});
  };
}

double Servo::longest_timestep(const Measure& measure) const {
  const double speed = settings_.top_speed;
  double longest = settings_.is_restricted ? skin_ / (2 * speed) : infinity;
  const double target = std::abs(state_.value().last_target);
  if (!is_running() || settings_.follows_stiffness || settings_.automatic_ratio || target == 0)
    return longest;
  // A step must not correct more than the error, unless at its top speed that changes little.
  constexpr double harmless_chatter = 0.01;
  LoadRequest request = load_request().value_or(LoadRequest{});
  request.wants_resistance = true;
  const double change_per_time = speed * measure(request).stiffness.value() / (arm_ * target);
  if (change_per_time > 0) {
    longest = std::min(
        longest, std::max(1 / settings_.gains.proportional, harmless_chatter) / change_per_time);
  }
  return longest;
}

void Servo::set_target(Expression target) {
  move_target(std::move(target));
  state_[0].integral = 0;
}

void Servo::move_target(Expression target) {
  settings_.target = std::move(target);
  settings_.has_target = true;
}

void Servo::set_gains(const ServoSettings::Gains& gains) {
  settings_.gains = gains;
  state_[0].integral = 0;
}

void Servo::set_top_speed(double speed) {
  settings_.top_speed = speed;
  state_[0].speed = std::clamp(state_[0].speed, -speed, speed);
}

void Servo::set_ratio(double ratio) {
  if (!settings_.automatic_ratio) throw Error("only a servo in 'mode auto' has a ratio");
  settings_.automatic_ratio = ratio;
}

std::array<double, 4> Servo::freedom() const {
  const auto [x, y, z] = settings_.axis;
  return {x, y, z, settings_.controls_torque ? 1.0 : 0.0};
}

bool Servo::is_saved_in(const State& mesh) const { return mesh.children.contains("servo"); }

void Servo::save(State& mesh) const {
  State& state = mesh.children["servo"];
  state.put_integer("running", is_running_ ? 1 : 0);
  state.put("speed", state_[0].speed);
  state.put("integral", state_[0].integral);
  state.put("last_measured", state_[0].last_measured);
  state.put("axis_controls_torque", freedom());
  state.put("gains", settings_.gains);
  if (settings_.target.is_constant()) state.put("target", Formula(*settings_.target).value());
}

void Servo::load(const State& mesh) {
  if (!is_saved_in(mesh)) return;
  const State& state = mesh.child("servo");
  const auto differs = [&]<class Item>(const char* name, const Item& stated) {
    return state.tables.contains(name) && state.get<Item>(name) != stated;
  };
  if (differs("axis_controls_torque", freedom())) return;
  is_running_ = state.integer("running") != 0;
  state_[0].speed = std::clamp(state.get("speed"), -settings_.top_speed, settings_.top_speed);
  state_[0].last_measured = state.get("last_measured");
  // As when a command changes them, new gains or a new target clear the integral.
  const bool has_new_target =
      settings_.target.is_constant() && differs("target", settings_.target->value());
  if (!has_new_target && !differs("gains", settings_.gains))
    state_[0].integral = state.get("integral");
}

}  // namespace scree
