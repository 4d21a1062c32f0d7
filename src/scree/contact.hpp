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
  /// Both act on the first particle; the torque is about its centre. They include what a bond
  /// between the two carries.
  std::array<double, 3> force{};
  std::array<double, 3> torque{};
  /// Negative across a liquid bridge or a bond.
  double overlap = 0;
  /// A contact without a tangential spring counts as sliding.
  bool slides = false;
};

/// An intact bond between two particles, or between a particle and a wall.
struct BondInfo {
  /// A particle's ID.
  std::int64_t first = 0;
  /// The other particle's ID, which is the higher one, or zero at a wall.
  std::int64_t second = 0;
  /// As for a contact.
  std::int64_t wall = 0;
  /// Zero for a bond of `cohesion bond`.
  std::int64_t type = 0;
  /// From the second centre, or from the point of the wall, to the first centre.
  std::array<double, 3> branch{};
  /// Both act on the first particle; the torque is about its centre.
  std::array<double, 3> force{};
  std::array<double, 3> torque{};
  /// At which it was made.
  double rest_length = 0;
  double radius = 0;
  /// In its outermost fibre, and positive in tension.
  double normal_stress = 0;
  double shear_stress = 0;
  /// The greater of its stresses, each over its limit. It breaks above 1.
  double utilisation = 0;
  double energy = 0;
};

}  // namespace scree
