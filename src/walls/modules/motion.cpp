#include "walls/modules/motion.hpp"

#include "base/state.hpp"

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
  if (std::optional<Vec3>& origin = origin_) {
    if (settings_.origin_is_carried && body.pose != start)
      origin = body.pose.to_lab(start.to_body(*origin));
    body.rotate(settings_.direction, *origin, rate, dt);
  } else {
    auto& [x, y, z] = settings_.velocity;
    body.translate(Vec3{x->value(), y->value(), z->value()} + rate * settings_.direction, dt);
  }
}

std::vector<double> MeshMotion::waveform() const {
  std::vector<double> numbers{static_cast<double>(settings_.harmonics.size())};
  for (const auto& [amplitude, period, phase] : settings_.harmonics) {
    numbers.insert(numbers.end(), {amplitude, period, phase});
  }
  const Vec3& direction = settings_.direction;
  numbers.insert(numbers.end(), {direction.x, direction.y, direction.z});
  return numbers;
}

void MeshMotion::save(State& state) const {
  state.put("time", time_);
  state.put_rows("waveform", waveform());
  if (!settings_.origin_is_carried) return;
  state.put("origin", origin_.value_or(Vec3{}));
  state.put("stated_origin", settings_.origin.value_or(Vec3{}));
}

void MeshMotion::load(const State& state) {
  if (!state.tables.contains("waveform") || state.rows<double>("waveform") == waveform()) {
    time_ = state.get("time");
  }
  if (!settings_.origin_is_carried || !state.tables.contains("origin")) return;
  if (!state.tables.contains("stated_origin") ||
      state.get<Vec3>("stated_origin") == settings_.origin) {
    origin_ = state.get<Vec3>("origin");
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
