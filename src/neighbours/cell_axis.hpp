#pragma once

#include <array>

#include "domain/box.hpp"
#include "math/rounding.hpp"

namespace scree {

/// One axis of a grid, as a ring of cells: a periodic axis naturally, and any other because a
/// sparse cloud is folded onto itself to keep the cells few. Folding only adds candidates, which
/// the distance test then rejects.
struct CellAxis {
  /// Which of x, y and z this is.
  int direction = 0;
  int ring = 1;
  double origin = 0;
  double inverse_width = 0;

  /// The cell on the unrolled ring.
  [[nodiscard]] SCREE_PORTABLE std::int64_t unrolled(double coordinate) const {
    return floor_within((coordinate - origin) * inverse_width);
  }
  [[nodiscard]] constexpr int rolled(std::int64_t cell) const {
    if (cell >= 0 && cell < ring) return static_cast<int>(cell);
    return static_cast<int>((cell % ring + ring) % ring);
  }
  /// For 0, 1 and 2: a cell, the next one, and the one before.
  [[nodiscard]] constexpr int around(int cell, int which) const {
    if (which == 1) return cell + 1 == ring ? 0 : cell + 1;
    return which == 0 ? cell : (cell == 0 ? ring : cell) - 1;
  }
};

/// The axes x, y and z of a grid with cells at least `width` wide, for so many particles in
/// `extent`. Those outside its `core` fold onto that.
std::array<CellAxis, 3> lay_out_rings(const Box& box, const Bounds& extent, const Bounds& core,
                                      double width, std::size_t members);

}  // namespace scree
