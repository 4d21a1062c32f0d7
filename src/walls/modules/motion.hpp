#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/fix.hpp"
#include "math/formula.hpp"
#include "math/pose.hpp"

namespace scree {

/// A prescribed motion. Its rate is `rate` plus that of the harmonics: an angular velocity about
/// `direction` if there is an `origin`, and otherwise a multiple of `direction` added to
/// `velocity`.
struct MotionSettings {
  /// A displacement of `amplitude * cos(2 pi t / period + phase)`.
  struct Harmonic {
    double amplitude;
    double period;
    double phase;
  };

  std::array<Expression, 3> velocity;
  Vec3 direction{};
  Expression rate;
  std::vector<Harmonic> harmonics;
  std::optional<Vec3> origin;
  /// The mesh's earlier motions carry the origin along.
  bool origin_is_carried = false;
};

/// A sine, which starts from where the mesh is.
inline MotionSettings::Harmonic sine(double amplitude, double period) {
  return {amplitude, period, -pi / 2};
}

class MeshMotion {
 public:
  explicit MeshMotion(MotionSettings settings)
      : settings_(std::move(settings)), origin_(settings_.origin) {}

  void prepare();
  [[nodiscard]] bool reads_state() const {
    return settings_.rate.reads_state() ||
           std::ranges::any_of(settings_.velocity, &Expression::reads_state);
  }
  /// `start` is the pose before this step's earlier motions. With no `dt`, this only gives the body
  /// its velocity.
  void advance(RigidBody& body, const Pose& start, double dt);

  void save(State& state) const;
  void load(const State& state);

 private:
  /// The numbers that give the clock its meaning.
  [[nodiscard]] std::vector<double> waveform() const;

  MotionSettings settings_;
  /// Where it has been carried.
  std::optional<Vec3> origin_;
  double time_ = 0;
};

/// Moves the meshes that it names, and those that name it. Each has its own clock.
class MeshMover final : public Fix {
 public:
  MeshMover(MotionSettings settings, std::vector<std::string> meshes)
      : settings_(std::move(settings)), meshes_(std::move(meshes)) {}

  [[nodiscard]] const std::vector<std::string>& meshes() const { return meshes_; }
  MeshMotion& motion_of(const std::string& mesh) {
    return motions_.try_emplace(mesh, settings_).first->second;
  }

  void save(State& state) const override;
  void load(const State& state) override;

 private:
  MotionSettings settings_;
  std::vector<std::string> meshes_;
  std::map<std::string, MeshMotion> motions_;
};

}  // namespace scree
