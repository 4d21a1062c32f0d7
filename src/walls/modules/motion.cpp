#include "walls/modules/motion.hpp"

#include "core/state.hpp"

namespace scree {

MeshMotion::MeshMotion(MotionSettings settings, const Pose& pose)
    : settings_(std::move(settings)), origin_(settings_.origin.value_or(Vec3{})) {
  if (settings_.origin_on_mesh) origin_ = pose.to_body(origin_);
}

void MeshMotion::prepare() {
  for (Expression& component : settings_.velocity) component.compile();
  settings_.rate.compile();
}

void MeshMotion::advance(RigidBody& body, double dt) {
  time_ += dt;
  double rate = settings_.rate->value();
  for (const auto& [amplitude, period, phase] : settings_.harmonics) {
    const double frequency = 2 * pi / period;
    rate -= amplitude * frequency * std::sin(frequency * time_ + phase);
  }
  if (settings_.origin) {
    const Vec3 origin = settings_.origin_on_mesh ? body.pose.to_lab(origin_) : origin_;
    body.rotate(settings_.direction, origin, rate, dt);
  } else {
    auto& [x, y, z] = settings_.velocity;
    body.translate(Vec3{x->value(), y->value(), z->value()} + rate * settings_.direction, dt);
  }
}

void MeshMotion::save(State& state) const {
  state.put("time", time_);
  if (settings_.origin_on_mesh) state.put("origin", origin_);
}

void MeshMotion::load(const State& state) {
  time_ = state.get("time");
  if (settings_.origin_on_mesh && state.tables.contains("origin")) {
    origin_ = state.get<Vec3>("origin");
  }
}

}  // namespace scree
