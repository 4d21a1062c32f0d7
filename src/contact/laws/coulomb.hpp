#pragma once

#include "contact/friction_state.hpp"
#include "contact/laws/law.hpp"

namespace scree {

/// A tangential spring, and the code of its `FrictionState`.
template <class Real>
struct Spring {
  Vector<Real> stretch;
  Real state;
};

/// Stretches the spring by the slip. If it then pulls harder than `holds`, the contact slides, and
/// the spring is cut back to `drags`. Returns the force.
template <class Real>
SCREE_PORTABLE Vector<Real> pull_spring(Spring<Real>& spring, const Vector<Real>& slip,
                                        const Contact<Real>& c, const Stiffness<Real>& k,
                                        const Evaluation& e, const Real& holds, const Real& drags) {
  spring.stretch = across(spring.stretch + Real(e.advances ? e.dt : 0) * slip, c.normal);
  const Real pull = k.tangential * norm(spring.stretch);
  const auto slides = pull > holds;
  // One division serves both cases.
  const Real ratio = select(slides, drags, pull) / select(slides, pull, max(holds, Real(1e-300)));
  spring.stretch = select(slides, ratio, Real(1)) * spring.stretch;
  Real damping = select(slides, Real(0), k.tangential_damping);
  // With no time passing, a spring at its limit is no sign that the contact has stuck.
  if (!e.advances) damping = select(spring.state < Real(0), Real(0), damping);
  spring.state = select(slides, Real(FrictionState::sliding), ratio);
  return -k.tangential * spring.stretch - damping * slip;
}

struct CoulombFriction {
  template <class Real>
  struct Constants {
    Real friction;
  };

  static Constants<double> constants(const MaterialPair& m) {
    return {m.coefficient("coefficientFriction")};
  }
};

/// A tangential spring and damper that slide at the Coulomb limit (Cundall and Strack).
struct History : CoulombFriction {
  static constexpr std::string_view name = "history";
  static constexpr std::string_view remembers = FrictionState::memory;

  template <class Real>
  using Memory = Spring<Real>;

  template <class Real>
  SCREE_PORTABLE Vector<Real> operator()(const Contact<Real>& c, const Response<Real>& r,
                                         const Constants<Real>& k, const Evaluation& e,
                                         Spring<Real>& spring) const {
    const Real limit = k.friction * r.load;
    return pull_spring(spring, c.slip, c, r.stiffness, e, limit, limit);
  }
};

/// A damper alone, capped at the Coulomb limit.
struct NoHistory : CoulombFriction {
  static constexpr std::string_view name = "no_history";

  template <class Real>
  SCREE_PORTABLE Vector<Real> operator()(const Contact<Real>& c, const Response<Real>& r,
                                         const Constants<Real>& k, const Evaluation& /*e*/) const {
    Vector<Real> slip = c.slip;
    yield(slip, r.stiffness.tangential_damping, k.friction * r.load);
    return -r.stiffness.tangential_damping * slip;
  }
};

}  // namespace scree
