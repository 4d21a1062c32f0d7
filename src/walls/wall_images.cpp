#include "walls/wall_images.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

namespace scree {

WallImages::WallImages(const Bounds& body_bounds, const Bounds& stated_bounds, const Cell& cell)
    : period_(cell.periods().length), tilt_(cell.tilt), body_bounds_(body_bounds) {
  for (int k = 0; k < 3; ++k) {
    if (!cell.periodic(k)) continue;
    periodic_faces_.low[k] = cell.bounds.low[k];
    periodic_faces_.high[k] = cell.bounds.high[k];
    hull_.low[k] = cell.hull().low[k];
    hull_.high[k] = cell.hull().high[k];
    inner_.low[k] = cell.bounds.low[k] + (hull_.high[k] - cell.bounds.high[k]);
    inner_.high[k] = cell.bounds.high[k] + (hull_.low[k] - cell.bounds.low[k]);
    const double periods = body_bounds_.size()[k] / period_[k];
    const auto covers = [&](const Bounds& bounds) {
      return bounds.low[k] <= cell.bounds.low[k] && bounds.high[k] >= cell.bounds.high[k];
    };
    const bool covers_the_box = covers(body_bounds_) || covers(stated_bounds);
    // A mesh that was drawn one period long may have come out a little longer, and one that was
    // drawn with a margin may have been placed a little to one side.
    if (periods <= 1.001) {
      fit_[k] = Fit::within_a_period;
    } else if (std::isfinite(periods) && (covers_the_box || periods <= 1.1)) {
      fit_[k] = Fit::spans_the_box;
    }
    may_repeat_ = may_repeat_ || fit_[k] != Fit::neither;
  }
}

const Complaint& WallImages::complaint() {
  static const Complaint complaint = [](const std::array<double, 3>& numbers) {
    throw Error(
        "a mesh that is periodic along {} is too far from the box, or spans more than the limit of "
        "{} periods",
        "xyz"[static_cast<int>(numbers[0])], limits::mesh_periods);
  };
  return complaint;
}

}  // namespace scree
