#pragma once

#include "contact/laws/law.hpp"

namespace scree {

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
  static constexpr std::string_view remembers = "shear";

  template <class Real>
  KOKKOS_FUNCTION Vector<Real> operator()(const Contact<Real>& c, const Response<Real>& r,
                                          const Constants<Real>& k, const Evaluation& e,
                                          Vector<Real>& shear) const {
    shear = across(shear + Real(e.advances ? e.dt : 0) * c.slip, c.normal);
    const auto slides = yield(shear, r.stiffness.tangential, k.friction * r.load);
    const Real damping = select(slides, Real(0), r.stiffness.tangential_damping);
    return -r.stiffness.tangential * shear - damping * c.slip;
  }
};

/// A damper alone, capped at the Coulomb limit.
struct NoHistory : CoulombFriction {
  static constexpr std::string_view name = "no_history";

  template <class Real>
  KOKKOS_FUNCTION Vector<Real> operator()(const Contact<Real>& c, const Response<Real>& r,
                                          const Constants<Real>& k, const Evaluation& /*e*/) const {
    Vector<Real> slip = c.slip;
    yield(slip, r.stiffness.tangential_damping, k.friction * r.load);
    return -r.stiffness.tangential_damping * slip;
  }
};

}  // namespace scree
