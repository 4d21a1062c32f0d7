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
  /// The origin is a point of the mesh, which its other motions carry along.
  bool origin_on_mesh = false;
};

class MeshMotion final : public Part {
 public:
  /// `pose` is the mesh's at this moment.
  MeshMotion(MotionSettings settings, const Pose& pose);

  [[nodiscard]] const std::string& mesh() const { return settings_.mesh; }

  void prepare();
  /// With no `dt`, this only gives the body its velocity.
  void advance(RigidBody& body, double dt);

  void save(State& state) const override;
  void load(const State& state) override;

 private:
  MotionSettings settings_;
  /// In the mesh's frame if it is carried, otherwise in the laboratory's.
  Vec3 origin_{};
  double time_ = 0;
};

}  // namespace scree
