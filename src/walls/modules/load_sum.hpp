#pragma once

#include <optional>

#include "math/exact_sum.hpp"

namespace scree {

struct Wrench {
  Vec3 force{};
  Vec3 torque{};

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.force, self.torque);
  }
};

/// What a module wants summed beside the force and the torque.
struct LoadRequest {
  /// The contacts' stiffness and damping: against a translation, or a turn about an axis.
  bool wants_resistance = false;
  std::optional<Vec3> turning_axis;
};

/// The load of one rank's contacts, until it is merged with the others'.
struct WallLoadSum {
  ExactVectorSum force;
  ExactVectorSum torque;
  /// Against the motion of a servo, if one asks.
  ExactSum stiffness;
  ExactSum damping;
  std::int64_t contacts = 0;

  void merge(const WallLoadSum& other) {
    force.merge(other.force);
    torque.merge(other.torque);
    stiffness.merge(other.stiffness);
    damping.merge(other.damping);
    contacts += other.contacts;
  }
  [[nodiscard]] SCREE_PORTABLE Wrench value() const { return {force.value(), torque.value()}; }
  /// Three of the force, then three of the torque.
  [[nodiscard]] SCREE_PORTABLE double component(int k) const {
    return (k < 3 ? force : torque).value(k % 3);
  }
};

}  // namespace scree
