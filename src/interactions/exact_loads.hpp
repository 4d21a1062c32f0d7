#pragma once

#include <span>

#include "base/range.hpp"
#include "interactions/pair_contact.hpp"
#include "particles/records.hpp"

// The loads of a particle's pairs add up to the same bits in any order.
//
// Nearly all lie in a window that follows from the particle's own size and stiffness. Those are
// rounded to a fixed quantum, so that adding them is exact. An outlier, too weak for that quantum
// or too strong for an exact sum, is set aside. A particle's outliers are added at the end, with a
// quantum that follows from the largest of them.
namespace scree {

/// Rounds to the spacing of doubles near `bound`. Sums of such numbers that stay under `bound` have
/// no rounding error.
template <class Real>
SCREE_PORTABLE Vector<Real> quantised(const Vector<Real>& v, const Real& bound) {
  return {(v.x + bound) - bound, (v.y + bound) - bound, (v.z + bound) - bound};
}

template <class Real>
SCREE_PORTABLE Real largest_component(const Vector<Real>& v) {
  return max(max(abs(v.x), abs(v.y)), abs(v.z));
}

/// The `ForceScale` of each of a pair's types.
template <class Real>
struct ForceScales {
  Real per_area1, per_length1, per_area2, per_length2;
};

/// Which loads one end of a contact can add at once, and their quantum.
template <class Real>
class LoadWindow {
 public:
  SCREE_PORTABLE LoadWindow(const Contact<Real>& c, const ForceScales<Real>& scales, int end)
      : radius_(end == 0 ? c.radius1 : c.radius2),
        bound_(plus_product(end == 0 ? scales.per_length1 : scales.per_length2,
                            end == 0 ? scales.per_area1 : scales.per_area2, radius_) *
               radius_),
        effective_radius_(c.radius) {}

  /// A measure of a contact's force and rolling torque together, as a torque.
  SCREE_PORTABLE static Real size_of(const Contact<Real>& c, const Response<Real>& r,
                                     const PairLoads<Real>& loads) {
    return max(largest_component(loads.force[0]) * c.radius, largest_component(r.rolling_torque));
  }

  /// Rounding would change it by more than 2^-24 of itself.
  [[nodiscard]] SCREE_PORTABLE auto is_too_weak(const Real& size) const {
    return (size < 0x1p-29 * (bound_ * effective_radius_)) && (size > Real(0));
  }

  /// A contact may take a share of the bound that goes with the share of the sphere's surface that
  /// its partner covers: 1/64 for equal spheres. All that fit round a boulder then stay under it.
  [[nodiscard]] SCREE_PORTABLE auto is_too_strong(const Real& size) const {
    return size * (radius_ * radius_) >
           (bound_ * effective_radius_) * (effective_radius_ * effective_radius_ * 0x1p-4);
  }

  [[nodiscard]] SCREE_PORTABLE Vector<Real> rounded_force(const Vector<Real>& force) const {
    return quantised(force, bound_);
  }
  [[nodiscard]] SCREE_PORTABLE Vector<Real> rounded_torque(const Vector<Real>& torque) const {
    return quantised(torque, bound_ * radius_);
  }

 private:
  Real radius_, bound_, effective_radius_;
};

/// A load outside its particle's window. Those of one particle form a chain.
struct OutlierLoad {
  Vec3 force, torque;
  /// The one before it, counted from 1, or 0.
  Index earlier;
};

/// Adds the chain that ends at `latest`, counted from 1.
SCREE_PORTABLE void add_outliers(std::span<const OutlierLoad> outliers, Index latest,
                                 ForceTorque& load) {
  double force_bound = 0;
  double torque_bound = 0;
  double terms = 0;
  for (Index k = latest; k > 0; k = outliers[k - 1].earlier) {
    force_bound = max(force_bound, largest_component(outliers[k - 1].force));
    torque_bound = max(torque_bound, largest_component(outliers[k - 1].torque));
    terms += 1;
  }
  Vec3 force{};
  Vec3 torque{};
  for (Index k = latest; k > 0; k = outliers[k - 1].earlier) {
    force += quantised(outliers[k - 1].force, 4 * terms * force_bound);
    torque += quantised(outliers[k - 1].torque, 4 * terms * torque_bound);
  }
  load.force.vector += force;
  load.torque.vector += torque;
}

}  // namespace scree
