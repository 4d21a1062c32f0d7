#include "walls/modules/free_body.hpp"

#include <algorithm>

#include "math/matrix.hpp"

namespace scree {

namespace {

SymmetricMatrix tensor_of(const FreeBodySettings& settings) {
  return SymmetricMatrix::of(settings.inertia, settings.inertia_products);
}

Vec3 confined(const Vec3& v, const std::optional<Vec3>& axis, const Vec3& free) {
  if (axis) return dot(v, *axis) * *axis;
  return scaled(v, free);
}

bool are_parallel(const Vec3& a, const Vec3& b) {
  return norm(cross(a, b)) <= 1e-5 * norm(a) * norm(b);
}

/// The axis times the angle, which is at most half a turn.
Vec3 turn_of(const Rotation& rotation) {
  const double angle = 2 * std::atan2(norm(rotation.v), std::abs(rotation.w));
  return std::copysign(angle, rotation.w) * unit_or_zero(rotation.v);
}

}  // namespace

FreeBody::FreeBody(FreeBodySettings settings)
    : settings_(std::move(settings)),
      velocity_(settings_.velocity),
      angular_momentum_(settings_.angular_momentum) {
  if (!tensor_of(settings_).is_positive_definite()) {
    throw Error("no body has this moment of inertia: it must be positive about every axis");
  }
  // A locked component rules out any motion along an axis that has it.
  for (int k = 0; k < 3; ++k) {
    if (settings_.movement_axis && settings_.may_move[k] == 0 &&
        (*settings_.movement_axis)[k] != 0) {
      throw Error("the axis of movement has a component that the flags lock");
    }
    if (settings_.rotation_axis && settings_.may_turn[k] == 0 &&
        (*settings_.rotation_axis)[k] != 0) {
      throw Error("the axis of rotation has a component that the flags lock");
    }
  }
  if (!settings_.movement_axis)
    locked_velocity_ = velocity_ - scaled(velocity_, settings_.may_move);
  if (!settings_.rotation_axis &&
      angular_momentum_ != scaled(angular_momentum_, settings_.may_turn)) {
    const Vec3 spin = tensor_of(settings_).solve(angular_momentum_);
    locked_spin_ = spin - scaled(spin, settings_.may_turn);
  }
  check_first_motion();
}

void FreeBody::check_first_motion() const {
  if (settings_.movement_axis && !are_parallel(velocity_, *settings_.movement_axis)) {
    throw Error("the velocity must lie along the axis of movement");
  }
  // About an axis that is not a principal one, the momentum has a part across it.
  if (const std::optional<Vec3>& axis = settings_.rotation_axis;
      axis && !are_parallel(angular_momentum_, *axis) &&
      !are_parallel(angular_momentum_, inertia_times(*axis))) {
    throw Error("the angular momentum must be that of a turn about the axis of rotation");
  }
  if (norm(locked_velocity_) > settings_.top_speed) {
    throw Error("the velocity along the locked axes is above the speed limit");
  }
}

void FreeBody::prepare(double dt) {
  const auto check = [dt](const FreeBodySettings::Suspension& suspension, double inertia,
                          const char* names) {
    if (suspension.stiffness * dt * dt + 2 * suspension.damping * dt < 4 * inertia) return;
    throw Error(
        "the suspension's {} are too large for this time step: k dt^2 + 2 c dt must be under {:g}",
        names, 4 * inertia);
  };
  const Vec3& inertia = settings_.inertia;
  const std::optional<Vec3>& axis = settings_.rotation_axis;
  check(settings_.translation, settings_.mass, "k_t and c_t");
  check(settings_.rotation,
        axis ? dot(*axis, inertia_times(*axis)) : std::min({inertia.x, inertia.y, inertia.z}),
        "k_r and c_r");
  for (Expression& component : settings_.force) component.compile();
}

Vec3 FreeBody::inertia_times(const Vec3& in_body) const { return tensor_of(settings_) * in_body; }

Vec3 FreeBody::spin_at(const Rotation& orientation) const {
  if (const std::optional<Vec3>& axis = settings_.rotation_axis) {
    const Vec3 in_body = orientation.inverse()(*axis);
    return (dot(angular_momentum_, *axis) / dot(in_body, inertia_times(in_body))) * *axis;
  }
  // The bearings take up the locked components, so those drop out of the equations.
  SymmetricMatrix in_lab;
  Vec3 free_momentum = angular_momentum_;
  for (int k = 0; k < 3; ++k) {
    const Vec3 row = orientation(inertia_times(orientation.inverse()(unit_along(k))));
    in_lab.rows[k] =
        settings_.may_turn[k] != 0 ? confined(row, {}, settings_.may_turn) : unit_along(k);
    free_momentum[k] = settings_.may_turn[k] * (free_momentum[k] - dot(row, locked_spin_));
  }
  return in_lab.solve(free_momentum) + locked_spin_;
}

void FreeBody::kick(double dt) {
  velocity_ = confined(velocity_ + (dt / settings_.mass) * load_.force, settings_.movement_axis,
                       settings_.may_move);
  const double limit = std::sqrt(
      std::max(0.0, settings_.top_speed * settings_.top_speed - norm_squared(locked_velocity_)));
  if (const double speed = norm(velocity_); speed > limit) velocity_ = (limit / speed) * velocity_;
  velocity_ += locked_velocity_;
  angular_momentum_ =
      confined(angular_momentum_ + dt * load_.torque, settings_.rotation_axis, settings_.may_turn);
  const double along = dot(angular_momentum_, settings_.rotation_axis.value_or(Vec3{}));
  if ((along > 0 && angle_ >= settings_.greatest_angle) ||
      (along < 0 && angle_ <= settings_.least_angle)) {
    angular_momentum_ = {};
  }
}

void FreeBody::advance(RigidBody& body, double dt) {
  kick(dt / 2);
  Vec3 spin = spin_at(body.pose.rotation);
  spin =
      spin_at(Rotation::about(unit_or_zero(spin), norm(spin) * dt / 2).after(body.pose.rotation));
  if (const std::optional<Vec3>& axis = settings_.rotation_axis; axis && dt > 0) {
    const double wanted = angle_ + dt * dot(spin, *axis);
    // A stop that is new after a restart may be behind the body already.
    const double reached = std::clamp(wanted, std::min(settings_.least_angle, angle_),
                                      std::max(settings_.greatest_angle, angle_));
    if (reached != wanted) spin = ((reached - angle_) / dt) * *axis;
    angle_ = reached;
  }
  body.translate(velocity_, dt);
  body.rotate(unit_or_zero(spin), body.pose.to_lab(centre()), norm(spin), dt);
}

void FreeBody::respond(const Pose& pose, const Wrench& contacts, const Vec3& gravity, double dt) {
  auto& [x, y, z] = settings_.force;
  const Vec3 shift = pose.to_lab(centre()) - centre();
  const Vec3 turn =
      settings_.rotation_axis ? angle_ * *settings_.rotation_axis : turn_of(pose.rotation);
  const FreeBodySettings::Suspension& linear = settings_.translation;
  const FreeBodySettings::Suspension& angular = settings_.rotation;
  load_.force = contacts.force + Vec3{x->value(), y->value(), z->value()} +
                settings_.mass * gravity - linear.stiffness * shift - linear.damping * velocity_;
  load_.torque =
      contacts.torque - angular.stiffness * turn - angular.damping * spin_at(pose.rotation);
  kick(dt / 2);
  orientation_ = pose.rotation;
}

void FreeBody::save(State& state) const {
  state.put("centre", settings_.centre);
  state.put("velocity", velocity_);
  state.put("angular_momentum", angular_momentum_);
  state.put("angle", angle_);
  state.put("force_torque", load_);
  state.put("orientation", orientation_);
  state.put("spin", spin_at(orientation_));
  state.put("inertia", tensor_of(settings_));
  state.put("rotation_axis", settings_.rotation_axis.value_or(Vec3{}));
  state.put("torque_flags", settings_.may_turn);
  state.put("first_velocity", settings_.velocity);
  state.put("first_angular_momentum", settings_.angular_momentum);
}

void FreeBody::load(const State& state) {
  settings_.centre = state.get<Vec3>("centre");
  velocity_ = state.get<Vec3>("velocity");
  angular_momentum_ = state.get<Vec3>("angular_momentum");
  angle_ = state.get("angle");
  load_ = state.get<Wrench>("force_torque");
  if (state.tables.contains("orientation")) adapt_to_changes(state);
}

void FreeBody::adapt_to_changes(const State& state) {
  orientation_ = state.get<Rotation>("orientation");
  const bool has_new_axis =
      state.get<Vec3>("rotation_axis") != settings_.rotation_axis.value_or(Vec3{});
  if (has_new_axis) angle_ = 0;
  // The saved momentum is that of the old inertia, less what the old bearings took up.
  if (has_new_axis || state.get<Vec3>("torque_flags") != settings_.may_turn ||
      state.get<SymmetricMatrix>("inertia").rows != tensor_of(settings_).rows) {
    const Vec3 spin =
        confined(state.get<Vec3>("spin"), settings_.rotation_axis, settings_.may_turn) +
        locked_spin_;
    angular_momentum_ = orientation_(inertia_times(orientation_.inverse()(spin)));
  }
  // A script that goes on may leave out how the body started.
  const auto is_new = [&](const Vec3& stated, const char* name) {
    return stated != Vec3{} && stated != state.get<Vec3>(name);
  };
  if (is_new(settings_.velocity, "first_velocity")) velocity_ = settings_.velocity;
  if (is_new(settings_.angular_momentum, "first_angular_momentum")) {
    angular_momentum_ = settings_.angular_momentum;
  }
}

}  // namespace scree
