#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/formula.hpp"
#include "core/part.hpp"
#include "geometry/pose.hpp"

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

  std::string mesh;
  std::array<Expression, 3> velocity;
  Vec3 direction{};
  Expression rate;
  std::vector<Harmonic> harmonics;
  std::optional<Vec3> origin;
  /// The mesh's earlier motions carry the origin along.
  bool origin_is_carried = false;
};

class MeshMotion final : public Part {
 public:
  explicit MeshMotion(MotionSettings settings) : settings_(std::move(settings)) {}

  [[nodiscard]] const std::string& mesh() const { return settings_.mesh; }

  void prepare();
  /// `start` is the pose before this step's earlier motions. With no `dt`, this only gives the body
  /// its velocity.
  void advance(RigidBody& body, const Pose& start, double dt);

  void save(State& state) const override;
  void load(const State& state) override;

 private:
  MotionSettings settings_;
  double time_ = 0;
};

}  // namespace scree
