#pragma once

#include <span>

#include "base/range.hpp"
#include "interactions/pair_contact.hpp"
#include "particles/records.hpp"

// The loads of a particle's pairs add up to the same bits in any order.
//
// Nearly all lie in a window that follows from the sizes and stiffnesses of the pair. Those are
// rounded to a multiple of each particle's quantum, so that adding them is exact. An outlier, too
// weak for that or too strong for an exact sum, is set aside. A particle's outliers are added at
// the end, with a quantum that follows from the largest of them.
namespace scree {

/// Rounds to the spacing of doubles near `bound`. Sums of such numbers that stay under `bound` have
/// no rounding error in double precision.
template <class Real>
SCREE_PORTABLE Vector<Real> quantised(const Vector<Real>& v, const Real& bound) {
  const Real offset = is_single<Real> ? 0x1p-29 * bound : bound;
  return {(v.x + offset) - offset, (v.y + offset) - offset, (v.z + offset) - offset};
}

template <class Real>
SCREE_PORTABLE Real largest_component(const Vector<Real>& v) {
  return max(max(abs(v.x), abs(v.y)), abs(v.z));
}

/// The greater and the lesser parts of the `ForceScale`s of a pair's types.
template <class Real>
struct ForceScales {
  Real greater_per_area, greater_per_length, lesser_per_area, lesser_per_length;
};

/// Which loads of a contact can be added at once, and their quantum. The sum on a particle is exact
/// up to its own `ForceScale`.
template <class Real>
class LoadWindow {
 public:
  SCREE_PORTABLE LoadWindow(const Contact<Real>& c, const ForceScales<Real>& k)
      : larger_(max(c.radius1, c.radius2)),
        bound_(plus_product(k.greater_per_length, k.greater_per_area, larger_) * larger_),
        least_stiffness_(plus_product(k.lesser_per_length, k.lesser_per_area, larger_)) {}

  [[nodiscard]] SCREE_PORTABLE auto excludes(const Contact<Real>& c, const Response<Real>& r,
                                             const PairLoads<Real>& loads,
                                             bool resists_rolling = true) const {
    // The force and the rolling torque together, as a torque.
    Real size = largest_component(loads.force) * c.radius;
    if (resists_rolling) size = max(size, largest_component(r.rolling_torque));
    // Rounding would change it by more than 2^-24 of itself.
    const auto is_too_weak = (size < (0x1p-29 * c.radius) * bound_) && (size > Real(0));
    // A contact may take a share of a sum that goes with the share of the sphere's surface that its
    // partner covers: 1/64 for equal spheres. All that fit round a boulder then stay within it.
    const auto is_too_strong =
        size * larger_ > (least_stiffness_ * (0x1p-4 * c.radius)) * (c.radius * c.radius);
    return is_too_weak || is_too_strong;
  }

  [[nodiscard]] SCREE_PORTABLE Vector<Real> rounded_force(const Vector<Real>& force) const {
    return quantised(force, bound_);
  }
  /// On the sphere that has this radius.
  [[nodiscard]] SCREE_PORTABLE Vector<Real> rounded_torque(const Vector<Real>& torque,
                                                           const Real& radius) const {
    return quantised(torque, bound_ * radius);
  }

 private:
  Real larger_, bound_, least_stiffness_;
};

/// A load outside its particle's window. Those of one particle form a chain.
struct OutlierLoad {
  Vec3 force, torque;
  /// The one before it, counted from 1, or 0.
  Index earlier;
  Index particle;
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
