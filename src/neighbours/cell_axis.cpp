#include "neighbours/cell_axis.hpp"

#include <algorithm>

namespace scree {
namespace {

/// More cells than this along an axis would lose the precision of a cell number.
constexpr double most_cells_along_axis = 0x1p30;
constexpr double most_cells_per_particle = 6;

}  // namespace

std::array<CellAxis, 3> lay_out_rings(const Box& box, const Bounds& extent, const Bounds& core,
                                      double width, std::size_t members) {
  std::array<CellAxis, 3> axes;
  std::array<double, 3> cells{};
  std::array<double, 3> ring{};
  for (int k = 0; k < 3; ++k) {
    const double fit = (box.periodic(k) ? box.bounds.size()[k] : core.size()[k]) / width;
    cells[k] = std::clamp(std::floor(fit) + (box.periodic(k) ? 0 : 1), 1.0, most_cells_along_axis);
    ring[k] = cells[k];
  }
  const double budget = std::min(64 + most_cells_per_particle * static_cast<double>(members), 2e9);
  while (ring[0] * ring[1] * ring[2] > budget) {
    double& longest = *std::ranges::max_element(ring);
    longest = std::floor(longest * 0.75);
  }

  for (int k = 0; k < 3; ++k) {
    axes[k] = {.direction = k, .ring = static_cast<int>(ring[k])};
    if (box.periodic(k)) {
      // A period must go round the ring a whole number of times.
      axes[k].origin = box.bounds.low[k];
      axes[k].inverse_width = std::floor(cells[k] / ring[k]) * ring[k] / box.bounds.size()[k];
    } else {
      axes[k].origin = core.low[k];
      axes[k].inverse_width = 1 / std::max(width, extent.size()[k] / most_cells_along_axis);
    }
  }
  return axes;
}

}  // namespace scree
