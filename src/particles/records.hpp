#pragma once

#include "math/record.hpp"

// What a step reads and writes of each particle.
namespace scree {

struct alignas(Record) Sphere {
  Vec3 centre;
  /// Not a number once the particle is removed, so that it touches nothing.
  double radius;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.centre, self.radius);
  }
};

struct alignas(Record) Motion {
  Vec3 velocity;
  /// Negative for a frozen particle, which its partners meet as if it were infinitely heavy.
  double signed_inverse_mass;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.velocity, self.signed_inverse_mass);
  }
};

struct alignas(Record) Spin {
  Vec3 omega;
  double type;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.omega, self.type);
  }
};

/// The scalars of both records are zero, except within a device's traversal of the pairs.
struct alignas(2 * sizeof(Record)) ForceTorque {
  Record force;
  Record torque;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.force, self.torque);
  }
};

}  // namespace scree
