#include "search/cell_grid.hpp"

#include <algorithm>
#include <numeric>

namespace scree {
namespace {

/// More cells than this along an axis would lose the precision of a cell number.
constexpr double most_cells_along_axis = 0x1p30;
constexpr double most_cells_per_particle = 6;

}  // namespace

void CellGrid::lay_out(const Box& box, const Bounds& extent, double width, std::size_t members) {
  std::array<double, 3> cells{};
  std::array<double, 3> ring{};
  for (int k = 0; k < 3; ++k) {
    const double fit = (box.periodic(k) ? box.bounds.size()[k] : extent.size()[k]) / width;
    cells[k] = std::clamp(std::floor(fit) + (box.periodic(k) ? 0 : 1), 1.0, most_cells_along_axis);
    ring[k] = cells[k];
  }
  const double budget = std::min(64 + most_cells_per_particle * static_cast<double>(members), 2e9);
  while (ring[0] * ring[1] * ring[2] > budget) {
    double& longest = *std::ranges::max_element(ring);
    longest = std::floor(longest * 0.75);
  }

  for (int k = 0; k < 3; ++k) {
    axes_[k] = {.direction = k, .ring = static_cast<int>(ring[k])};
    if (box.periodic(k)) {
      // A period must go round the ring a whole number of times.
      axes_[k].origin = box.bounds.low[k];
      axes_[k].inverse_width = std::floor(cells[k] / ring[k]) * ring[k] / box.bounds.size()[k];
    } else {
      axes_[k].origin = extent.low[k];
      axes_[k].inverse_width = 1 / std::max(width, extent.size()[k] / most_cells_along_axis);
    }
  }
  // The longest axis goes last. Rows run along the second longest, so that few cells are at an end.
  std::ranges::stable_sort(axes_, {}, &Axis::ring);
  std::swap(axes_[0], axes_[1]);
}

void CellGrid::fill(const Particles& particles, std::span<const Index> members, const Box& box,
                    const Bounds& extent, double width) {
  lay_out(box, extent, width, members.size());
  const auto count = static_cast<Index>(members.size());
  cell_of_.reset(count);
  for_each_index("find cells", count, [&](Index m) {
    const auto centre = std::bit_cast<std::array<double, 4>>(particles.sphere[members[m]]);
    const auto cell = [&](const Axis& a) { return a.rolled(a.unrolled(centre[a.direction])); };
    cell_of_[m] = row(cell(axes_[1]), cell(axes_[2])) + cell(axes_[0]);
  });

  // A counting sort. The counts are stored two places on, so that filling leaves the starts.
  starts_.assign(row(0, axes_[2].ring) + 2, 0);
  Index* starts = starts_.data();
  for (Index m = 0; m < count; ++m) ++starts[cell_of_[m] + 2];
  std::partial_sum(starts, starts + starts_.size(), starts);
  order_.reset(count);
  cell_at_.reset(count);
  for (Index m = 0; m < count; ++m) {
    const Index cell = cell_of_[m];
    const Index place = starts[cell + 1]++;
    order_[place] = members[m];
    cell_at_[place] = cell;
  }
}

}  // namespace scree
