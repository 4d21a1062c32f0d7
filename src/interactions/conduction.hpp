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
SCREE_PORTABLE double root_of_area(const HeatArea& area, double radius1, double radius2,
                                   double overlap, double overlap_factor) {
  if (!(overlap > 0)) return 0;
  if (area.kind == HeatArea::Kind::constant) return std::sqrt(area.constant);
  if (area.kind == HeatArea::Kind::projection) return std::sqrt(pi) * std::max(radius1, radius2);
  const double smaller = radius2 > 0 ? std::min(radius1, radius2) : radius1;
  return std::sqrt(pi * (overlap < smaller
                             ? cut_radius_squared(radius1, radius2, overlap_factor * overlap)
                             : smaller * smaller));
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

  /// The flow for each degree of difference.
  [[nodiscard]] SCREE_PORTABLE double conductance(int type1, int type2, double radius1,
                                                  double radius2, double overlap) const {
    const Constants& k = constants[material_row(type1, type2, type_count)];
    const double factor = is_linear ? k.linear_factor : k.hertz_factor;
    return k.conductivity *
           root_of_area(area, radius1, radius2, overlap, area.is_corrected ? factor : 1);
  }
};

}  // namespace scree
