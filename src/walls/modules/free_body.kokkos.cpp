#include "walls/modules/free_body.hpp"

#include "base/state.hpp"
#include "walls/modules/mesh_module.kokkos.hpp"

namespace scree {
namespace {

bool are_parallel(const Vec3& a, const Vec3& b) {
  return norm(cross(a, b)) <= 1e-5 * norm(a) * norm(b);
}

struct MoveFreeBody {
  FreeBodyMechanics* body;
  double dt;

  KOKKOS_INLINE_FUNCTION void operator()(WallState& wall) const { body->advance(wall.body, dt); }
};

struct KickFreeBody {
  FreeBodyMechanics* body;
  const WallState* wall;
  const WallLoadSum* load;
  StepVector::Compiled force;
  Vec3 gravity;
  double dt;
  Halt halt;

  KOKKOS_INLINE_FUNCTION void operator()() const {
    body->respond(wall->body.pose, load->value(), force.value(halt), gravity, dt);
  }
};

}  // namespace

FreeBody::FreeBody(FreeBodySettings settings)
    : properties_(settings.properties),
      force_(std::move(settings.force)),
      mechanics_("free body", {properties_, properties_.velocity, properties_.angular_momentum}) {
  FreeBodyMechanics& body = mechanics_[0];
  if (!body.tensor().is_positive_definite()) {
    throw Error("the moment of inertia must be positive about every axis");
  }
  // A locked component rules out any motion along an axis that has it.
  for (int k = 0; k < 3; ++k) {
    if (properties_.movement_axis && properties_.may_move[k] == 0 &&
        (*properties_.movement_axis)[k] != 0) {
      throw Error("the axis of movement has a component along a direction that the flags lock");
    }
    if (properties_.rotation_axis && properties_.may_turn[k] == 0 &&
        (*properties_.rotation_axis)[k] != 0) {
      throw Error("the axis of rotation has a component about a direction that the flags lock");
    }
  }
  if (!properties_.movement_axis)
    body.locked_velocity = body.velocity - scaled(body.velocity, properties_.may_move);
  if (!properties_.rotation_axis &&
      body.angular_momentum != scaled(body.angular_momentum, properties_.may_turn)) {
    const Vec3 spin = body.tensor().solve(body.angular_momentum);
    body.locked_spin = spin - scaled(spin, properties_.may_turn);
  }
  check_first_motion();
}

void FreeBody::check_first_motion() const {
  const FreeBodyMechanics& body = mechanics_.value();
  if (properties_.movement_axis && !are_parallel(body.velocity, *properties_.movement_axis)) {
    throw Error("the velocity must lie along the axis of movement");
  }
  // About an axis that is not a principal one, the momentum has a part across it.
  if (const std::optional<Vec3>& axis = properties_.rotation_axis;
      axis && !are_parallel(body.angular_momentum, *axis) &&
      !are_parallel(body.angular_momentum, body.inertia_times(*axis))) {
    throw Error("the angular momentum must correspond to a rotation about the axis of rotation");
  }
  if (norm(body.locked_velocity) > properties_.top_speed) {
    throw Error("the velocity along the locked axes is above the speed limit");
  }
}

void FreeBody::prepare(const Wall& /*wall*/, const MeshSurroundings& surroundings) {
  const double dt = surroundings.dt;
  const auto check = [dt](const FreeBodyProperties::Suspension& suspension, double inertia,
                          const char* names) {
    if (suspension.is_stable(inertia, dt)) return;
    throw Error(
        "the suspension's {} are too large for this time step: k dt^2 + 2 c dt must be under {:g}",
        names, 4 * inertia);
  };
  check(properties_.translation, properties_.mass, "k_t and c_t");
  check(properties_.rotation, least_inertia(), "k_r and c_r");
  for (Expression& component : force_) component.compile();
}

void FreeBody::move(const MeshMove& move) {
  move_mesh(move, "move free body", [this, dt = move.dt](const Executor& task) {
    return MoveFreeBody{mechanics_.write(task), dt};
  });
}

bool FreeBody::responds_to_particles() const {
  return std::ranges::any_of(force_, &Expression::reads_particles);
}

MeshModule::Response FreeBody::respond(const MeshFeedback& feedback) {
  return [this, feedback, force = StepVector(feedback.control, force_)](const Executor& task) {
    once(task, "kick free body",
         KickFreeBody{mechanics_.write(task), feedback.wall.surface().state().read(task),
                      feedback.load.read(task), force.on(task), feedback.gravity,
                      feedback.evaluation.elapsed(), task.halt()});
  };
}

double FreeBody::longest_timestep(const Measure& measure) const {
  const auto limit = [&](const FreeBodyProperties::Suspension& suspension, double inertia,
                         const std::optional<Vec3>& axis) {
    return suspension.longest_timestep(inertia, measure({true, axis}));
  };
  double longest = limit(properties_.translation, properties_.mass, std::nullopt);
  for (int k = 0; k < (properties_.rotation_axis ? 1 : 3); ++k) {
    if (!properties_.rotation_axis && properties_.may_turn[k] == 0) continue;
    const Vec3 axis = properties_.rotation_axis.value_or(unit_along(k));
    longest = std::min(longest, limit(properties_.rotation, least_inertia(), axis));
  }
  return longest;
}

double FreeBody::least_inertia() const {
  const Vec3& inertia = properties_.inertia;
  const std::optional<Vec3>& axis = properties_.rotation_axis;
  return axis ? dot(*axis, mechanics_.value().inertia_times(*axis))
              : std::min({inertia.x, inertia.y, inertia.z});
}

double FreeBody::mobility(const Bounds& bounds) const {
  const bool moves = properties_.movement_axis || properties_.may_move != Vec3{};
  const bool turns = properties_.rotation_axis || properties_.may_turn != Vec3{};
  const double arm_squared = turns ? longest_arm_squared(bounds, properties_.centre) : 0;
  return (moves ? 1 / properties_.mass : 0) + arm_squared / least_inertia();
}

bool FreeBody::is_saved_in(const State& mesh) const { return mesh.children.contains("free_body"); }

void FreeBody::save(State& mesh) const {
  State& state = mesh.children["free_body"];
  const FreeBodyMechanics& body = mechanics_.value();
  state.put("centre", properties_.centre);
  state.put("velocity", body.velocity);
  state.put("angular_momentum", body.angular_momentum);
  state.put("angle", body.angle);
  state.put("force_torque", body.load);
  state.put("orientation", body.last_orientation);
  state.put("spin", body.spin_at(body.last_orientation));
  state.put("inertia", body.tensor());
  state.put("rotation_axis", properties_.rotation_axis.value_or(Vec3{}));
  state.put("torque_flags", properties_.may_turn);
  state.put("first_velocity", properties_.velocity);
  state.put("first_angular_momentum", properties_.angular_momentum);
}

void FreeBody::load(const State& mesh) {
  if (!is_saved_in(mesh)) return;
  const State& state = mesh.child("free_body");
  FreeBodyMechanics& body = mechanics_[0];
  body.properties.centre = properties_.centre = state.get<Vec3>("centre");
  body.velocity = state.get<Vec3>("velocity");
  body.angular_momentum = state.get<Vec3>("angular_momentum");
  body.angle = state.get("angle");
  body.load = state.get<Wrench>("force_torque");
  if (state.tables.contains("orientation")) adapt_to_changes(state);
}

void FreeBody::adapt_to_changes(const State& state) {
  FreeBodyMechanics& body = mechanics_[0];
  body.last_orientation = state.get<Rotation>("orientation");
  const bool has_new_axis =
      state.get<Vec3>("rotation_axis") != properties_.rotation_axis.value_or(Vec3{});
  if (has_new_axis) body.angle = 0;
  // The saved momentum is that of the old inertia, less what the old bearings took up.
  if (has_new_axis || state.get<Vec3>("torque_flags") != properties_.may_turn ||
      state.get<SymmetricMatrix>("inertia").rows != body.tensor().rows) {
    const Vec3 spin =
        confined(state.get<Vec3>("spin"), properties_.rotation_axis, properties_.may_turn) +
        body.locked_spin;
    body.angular_momentum =
        body.last_orientation(body.inertia_times(body.last_orientation.inverse()(spin)));
  }
  // A script that goes on may leave out how the body started.
  const auto is_new = [&](const Vec3& stated, const char* name) {
    return stated != Vec3{} && stated != state.get<Vec3>(name);
  };
  if (is_new(properties_.velocity, "first_velocity")) body.velocity = properties_.velocity;
  if (is_new(properties_.angular_momentum, "first_angular_momentum")) {
    body.angular_momentum = properties_.angular_momentum;
  }
}

}  // namespace scree
