#pragma once

#include "interactions/laws/law.hpp"

namespace scree {

/// Hertz-Mindlin stiffness, with damping that gives the pair's coefficient of restitution.
struct Hertz {
  static constexpr std::string_view name = "hertz";

  template <class Real>
  struct Constants {
    Real normal, tangential, normal_damping, tangential_damping;
  };

  static Constants<double> constants(const MaterialPair& m) {
    const double damping = 2 * sqrt(5.0 / 6.0) * m.damping_ratio();
    return {.normal = 4.0 / 3.0 * m.young(),
            .tangential = 8 * m.shear(),
            .normal_damping = damping * sqrt(2 * m.young()),
            .tangential_damping = damping * sqrt(8 * m.shear())};
  }

  static ForceScale force_scale(const MaterialPair& m) { return {.per_area = m.young()}; }

  template <class Real>
  SCREE_PORTABLE Stiffness<Real> operator()(const Contact<Real>& c,
                                            const Constants<Real>& k) const {
    const Real patch_radius = sqrt(c.radius * c.overlap);
    const Real damping = sqrt(patch_radius * c.mass);
    return {.normal = k.normal * patch_radius,
            .tangential = k.tangential * patch_radius,
            .normal_damping = k.normal_damping * damping,
            .tangential_damping = k.tangential_damping * damping};
  }
};

}  // namespace scree
