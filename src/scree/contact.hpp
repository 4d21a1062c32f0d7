#pragma once

#include <array>
#include <cstdint>

namespace scree {

/// A contact between two particles, or between a particle and a wall.
struct ContactInfo {
  /// A particle's ID.
  std::int64_t first = 0;
  /// The other particle's ID, or the number of a mesh's triangle.
  std::int64_t second = 0;
  /// Zero between particles. Walls count from 1, in the order in which they act.
  std::int64_t wall = 0;
  /// The middle of the overlap. At a periodic face, it is beside the first particle.
  std::array<double, 3> point{};
  /// A unit vector, towards the first particle.
  std::array<double, 3> normal{};
  /// Both act on the first particle; the torque is about its centre.
  std::array<double, 3> force{};
  std::array<double, 3> torque{};
  /// Negative across a liquid bridge.
  double overlap = 0;
  /// A contact without a tangential spring counts as sliding.
  bool slides = false;
};

}  // namespace scree
