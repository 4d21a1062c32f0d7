#include "analysis/smoothing_grid.hpp"

#include <cmath>

#include "base/error.hpp"

namespace scree {
namespace {

/// A bell with this variance, out to five deviations. It comes from steps of diffusion, which give
/// the variance even where it is under one cell.
std::vector<double> bell(double variance) {
  const auto steps = static_cast<std::size_t>(std::ceil(3 * variance));
  const std::size_t half = std::min(steps, static_cast<std::size_t>(5 * std::sqrt(variance)) + 1);
  std::vector<double> weights(2 * half + 1);
  weights[half] = 1;
  for (std::size_t step = 0; step < steps; ++step) {
    const double rate = variance / static_cast<double>(2 * steps);
    const std::vector<double> before = weights;
    for (std::size_t k = 1; k < weights.size(); ++k) {
      const double flux = rate * (before[k - 1] - before[k]);
      weights[k - 1] -= flux;
      weights[k] += flux;
    }
  }
  return weights;
}

}  // namespace

SmoothingGrid::SmoothingGrid(const Vec3& cells, const Vec3& deviations) : deviations_(deviations) {
  constexpr double most_cells = 1e7;
  constexpr double widest = 30;
  if (!(cells.x * cells.y * cells.z <= most_cells) || std::min({cells.x, cells.y, cells.z}) < 1) {
    throw Error("the grid must have from 1 to {:g} cells", most_cells);
  }
  for (int k = 0; k < 3; ++k) {
    shape_[k] = static_cast<int>(cells[k]);
    if (shape_[k] > 1 && !(deviations[k] <= widest)) {
      throw Error(
          "the smoothing width can be at most {:g} cells; use fewer cells or a smaller width",
          widest);
    }
    // Sharing among three cells has a variance of 1/4.
    weights_[k] = bell(shape_[k] > 1 ? std::max(0.0, deviations[k] * deviations[k] - 0.25) : 0);
    padded_[k] = shape_[k] + static_cast<int>(weights_[k].size()) - 1;
  }
}

Bounds SmoothingGrid::reach() const {
  Bounds bounds;
  for (int k = 0; k < 3; ++k) {
    const double beyond = shape_[k] == 1 ? 0 : (margin(k) + 1.0) / shape_[k];
    bounds.low[k] = -beyond;
    bounds.high[k] = 1 + beyond;
  }
  return bounds;
}

/// A quadratic spline. A linear one would show beats between the grid and layers of grains.
std::array<SmoothingGrid::Share, 3> SmoothingGrid::shares_along(int axis, double fraction) const {
  if (shape_[axis] == 1) return {{{0, fraction >= 0 && fraction < 1 ? 1.0 : 0.0}, {}, {}}};
  const double place = fraction * shape_[axis] + margin(axis);
  const double own = std::floor(place);
  const double t = place - own;
  const auto share_of = [&](double cell, double share) {
    return cell >= 0 && cell < padded_[axis] ? Share{static_cast<std::size_t>(cell), share}
                                             : Share{};
  };
  return {share_of(own - 1, (1 - t) * (1 - t) / 2), share_of(own, 0.5 + t * (1 - t)),
          share_of(own + 1, t * t / 2)};
}

std::vector<double> SmoothingGrid::smoothed(std::vector<double> sums, std::size_t columns) const {
  // The numbers from one cell to the next along the axis.
  std::size_t stride = columns;
  for (int axis = 0; axis < 3; stride *= shape_[axis++]) {
    const std::size_t lines = sums.size() / (stride * padded_[axis]);
    const std::size_t length = stride * shape_[axis];
    std::vector<double> result(lines * length);
    for (std::size_t line = 0; line < lines; ++line) {
      for (std::size_t k = 0; k < weights_[axis].size(); ++k) {
        const double* from = &sums[(line * padded_[axis] + k) * stride];
        for (std::size_t j = 0; j < length; ++j)
          result[line * length + j] += weights_[axis][k] * from[j];
      }
    }
    sums = std::move(result);
  }
  return sums;
}

}  // namespace scree
