#pragma once

#include <array>
#include <span>

#include "exec/array.hpp"
#include "neighbours/cell_axis.hpp"
#include "particles/particles.hpp"

namespace scree {

/// Particles sorted into cells, on the host.
class CellGrid {
 public:
  using Axis = CellAxis;

  /// Sorts `members`, which lie in `extent`, into cells that are at least `width` wide.
  void fill(const Particles& particles, std::span<const Index> members, const Box& box,
            const Bounds& extent, double width);

  /// Cells that follow each other along axis 0 hold particles that follow each other. Axis 2 is
  /// the longest, so a run of the order is a slab with small faces.
  [[nodiscard]] const Axis& axis(int k) const { return axes_[k]; }
  [[nodiscard]] Index row(int cell1, int cell2) const {
    return (cell2 * axes_[1].ring + cell1) * axes_[0].ring;
  }
  /// Where each cell starts in `order`, and where the last one ends.
  [[nodiscard]] const Index* starts() const { return starts_.data(); }
  /// The particles, cell by cell.
  [[nodiscard]] std::span<const Index> order() const { return order_.span(); }
  /// The cell of the particle at a place in `order`.
  [[nodiscard]] Index cell(Index place) const { return cell_at_[place]; }

  /// Calls `visit(cell1, cell2, places)` for each row that has particles. A large grid is taken in
  /// strips, so that a row's neighbours come soon after it, while it is still in the second-level
  /// cache.
  template <class Visit>
  void for_each_row(const Visit& visit) const {
    for (int first = 0; first < axes_[1].ring; first += strip_) {
      for (int cell2 = 0; cell2 < axes_[2].ring; ++cell2) {
        for (int cell1 = first; cell1 < std::min(first + strip_, axes_[1].ring); ++cell1) {
          const Range places{starts_[row(cell1, cell2)],
                             starts_[row(cell1, cell2) + axes_[0].ring]};
          if (places.size() > 0) visit(cell1, cell2, places);
        }
      }
    }
  }

  /// Calls `visit(Range)` for the places in `order` of up to `count` cells of a row, from `first`.
  template <class Visit>
  void for_each_run(Index row, std::int64_t first, std::int64_t count, const Visit& visit) const {
    const Index* start = starts() + row;
    const int ring = axes_[0].ring;
    if (count >= ring) {
      visit(Range{start[0], start[ring]});
      return;
    }
    const int begin = axes_[0].rolled(first);
    const int end = begin + static_cast<int>(count);
    visit(Range{start[begin], start[std::min(end, ring)]});
    if (end > ring) visit(Range{start[0], start[end - ring]});
  }

 private:
  struct Place {
    Index cell;
    /// Among the particles of that cell.
    Index number;
  };

  void lay_out(const Box& box, const Bounds& extent, const Bounds& core, double width,
               std::size_t members);

  std::array<Axis, 3> axes_;
  /// In rows.
  int strip_ = 1;
  Array<Place> places_{"cell of each particle"};
  Array<Index> cell_at_{"cell of each place"};
  Array<Index> starts_{"cell starts"};
  Array<Index> order_{"particles by cell"};
};

}  // namespace scree
