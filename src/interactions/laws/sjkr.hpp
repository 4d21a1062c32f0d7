#pragma once

#include "interactions/laws/law.hpp"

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
  SCREE_PORTABLE Real operator()(const Contact<Real>& c, const Constants<Real>& k,
                                 const Evaluation& /*e*/) const {
    return -pi * k.energy_density * cut_radius_squared(c.radius1, c.radius2, c.overlap);
  }
};

/// The area grows in proportion to the overlap.
struct Sjkr2 : CohesionByArea {
  static constexpr std::string_view name = "sjkr2";

  template <class Real>
  SCREE_PORTABLE Real operator()(const Contact<Real>& c, const Constants<Real>& k,
                                 const Evaluation& e) const {
    return -(e.at_wall ? 2 * pi : 4 * pi) * k.energy_density * c.radius * c.overlap;
  }
};

}  // namespace scree
