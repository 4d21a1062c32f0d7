#pragma once

#include <vector>

#include "parallel/exact_sum.hpp"
#include "walls/mesh_surface.hpp"
#include "walls/wall.hpp"

// What the particles do to a mesh. The sums do not depend on the order of the contacts.
namespace scree {

struct Wrench {
  Vec3 force{};
  Vec3 torque{};
};

/// The load of one rank's contacts, until it is merged with the others'.
struct LoadSum {
  ExactVectorSum force;
  ExactVectorSum torque;
  /// Against the motion of a servo, if one asks.
  ExactSum stiffness;
  ExactSum damping;
  std::int64_t contacts = 0;

  void merge(const LoadSum& other) {
    force.merge(other.force);
    torque.merge(other.torque);
    stiffness.merge(other.stiffness);
    damping.merge(other.damping);
    contacts += other.contacts;
  }
  [[nodiscard]] Wrench value() const { return {force.value(), torque.value()}; }
};

/// The torque is about a point of the laboratory.
LoadSum sum_load(const Wall& wall, const Pose& pose, const Vec3& reference);

/// Adds the contacts' stiffness and damping: against a shift, or against a turn about an axis.
void sum_resistance(LoadSum& sum, const Wall& wall, const Pose& pose, const Vec3& reference,
                    const std::optional<Vec3>& axis);

/// From all ranks.
std::vector<Vec3> force_on_each_triangle(const Wall& wall, std::size_t triangle_count);

}  // namespace scree
