#include "walls/modules/motion.hpp"

#include "core/state.hpp"

namespace scree {

void MeshMotion::prepare() {
  for (Expression& component : settings_.velocity) component.compile();
  settings_.rate.compile();
}

void MeshMotion::advance(RigidBody& body, const Pose& start, double dt) {
  time_ += dt;
  double rate = settings_.rate->value();
  for (const auto& [amplitude, period, phase] : settings_.harmonics) {
    const double frequency = 2 * pi / period;
    rate -= amplitude * frequency * std::sin(frequency * time_ + phase);
  }
  if (std::optional<Vec3>& origin = settings_.origin) {
    if (settings_.origin_is_carried && body.pose != start)
      origin = body.pose.to_lab(start.to_body(*origin));
    body.rotate(settings_.direction, *origin, rate, dt);
  } else {
    auto& [x, y, z] = settings_.velocity;
    body.translate(Vec3{x->value(), y->value(), z->value()} + rate * settings_.direction, dt);
  }
}

void MeshMotion::save(State& state) const {
  state.put("time", time_);
  if (settings_.origin_is_carried) state.put("origin", settings_.origin.value_or(Vec3{}));
}

void MeshMotion::load(const State& state) {
  time_ = state.get("time");
  if (settings_.origin_is_carried && state.tables.contains("origin")) {
    settings_.origin = state.get<Vec3>("origin");
  }
}

// The first named mesh's state stands at the top.
void MeshMover::save(State& state) const {
  for (const auto& [mesh, motion] : motions_) {
    motion.save(!meshes_.empty() && mesh == meshes_[0] ? state : state.children[mesh]);
  }
}

void MeshMover::load(const State& state) {
  if (!meshes_.empty() && !state.tables.empty()) motion_of(meshes_[0]).load(state);
  for (const auto& [mesh, saved] : state.children) motion_of(mesh).load(saved);
}

}  // namespace scree
