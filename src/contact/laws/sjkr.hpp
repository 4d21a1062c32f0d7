#pragma once

#include "contact/laws/law.hpp"

namespace scree {

/// Simplified JKR cohesion: a pull in proportion to an area of contact.
struct CohesionByArea {
  template <class Real>
  struct Constants {
    Real energy_density;
  };

  static Constants<double> constants(const MaterialPair& m) {
    return {m.coefficient("cohesionEnergyDensity")};
  }
};

/// The area is that of the circle in which the undeformed surfaces cut each other.
struct Sjkr : CohesionByArea {
  static constexpr std::string_view name = "sjkr";

  template <class Real>
  KOKKOS_FUNCTION Real operator()(const Contact<Real>& c, const Constants<Real>& k,
                                  const Evaluation& e) const {
    const Real chord1 = 2.0 * c.radius1 - c.overlap;
    if (e.at_wall) return -pi * k.energy_density * max(c.overlap * chord1, Real(0));
    const Real chord2 = 2.0 * c.radius2 - c.overlap;
    const Real span = chord1 + chord2;
    const Real circle = c.overlap * chord1 * chord2 * (span + c.overlap) / (span * span);
    return -pi * k.energy_density * max(circle, Real(0));
  }
};

/// The area grows in proportion to the overlap.
struct Sjkr2 : CohesionByArea {
  static constexpr std::string_view name = "sjkr2";

  template <class Real>
  KOKKOS_FUNCTION Real operator()(const Contact<Real>& c, const Constants<Real>& k,
                                  const Evaluation& e) const {
    return -(e.at_wall ? 2 * pi : 4 * pi) * k.energy_density * c.radius * c.overlap;
  }
};

}  // namespace scree
