#pragma once

#include <algorithm>
#include <cstdint>

#include "interactions/contact.hpp"
#include "interactions/materials.hpp"

namespace scree {

/// The area through which a contact conducts heat.
struct HeatArea {
  enum class Kind : std::uint8_t { overlap, constant, projection };
  Kind kind = Kind::overlap;
  double constant = 0;
  /// The overlap is taken as it would be with `youngsModulusOriginal`.
  bool is_corrected = false;
};

/// A wall has radius 0.
template <class Real>
SCREE_PORTABLE Real root_of_area(const HeatArea& area, const Real& radius1, const Real& radius2,
                                 const Real& overlap, const Real& overlap_factor) {
  const auto if_touching = [&](const Real& root) {
    return select(overlap > Real(0), root, Real(0));
  };
  if (area.kind == HeatArea::Kind::constant) return if_touching(std::sqrt(area.constant));
  if (area.kind == HeatArea::Kind::projection)
    return if_touching(std::sqrt(pi) * max(radius1, radius2));
  const Real smaller = select(radius2 > Real(0), min(radius1, radius2), radius1);
  const Real cut = cut_radius_squared(radius1, radius2, overlap_factor * overlap);
  return if_touching(sqrt(pi * select(overlap < smaller, cut, smaller * smaller)));
}

/// The law of conduction through a contact (Chaudhuri, Muzzio and Tomassone, Chem. Eng. Sci. 61,
/// 2006).
struct Conduction {
  struct Constants {
    double conductivity;
    /// The overlap with the original moduli over that with the softened ones, under a linear law
    /// and under Hertz's.
    double linear_factor, hertz_factor;
  };

  /// By material row.
  const Constants* constants;
  int type_count;
  HeatArea area;
  /// The normal force is in proportion to the overlap.
  bool is_linear;

  [[nodiscard]] constexpr const Constants& between(int type1, int type2) const {
    return constants[material_row(type1, type2, type_count)];
  }
  [[nodiscard]] constexpr double overlap_factor(const Constants& k) const {
    if (!area.is_corrected) return 1;
    return is_linear ? k.linear_factor : k.hertz_factor;
  }

  /// With body 2 warmer by `difference`, the flow into body 1.
  [[nodiscard]] SCREE_PORTABLE double flow(int type1, int type2, double radius1, double radius2,
                                           double overlap, double difference) const {
    const Constants& k = between(type1, type2);
    return k.conductivity * difference *
           root_of_area(area, radius1, radius2, overlap, overlap_factor(k));
  }
};

}  // namespace scree
