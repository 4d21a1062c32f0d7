#pragma once

#include <array>
#include <memory>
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

/// Moves the meshes that it names, and those that name it. Each has its own clock.
std::unique_ptr<Fix> make_mesh_motion(MotionSettings settings, std::vector<std::string> meshes);

}  // namespace scree
