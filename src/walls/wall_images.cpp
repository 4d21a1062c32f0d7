#include "walls/wall_images.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

namespace scree {

WallImages::WallImages(const Surface& surface, const Box& box)
    : period_(box.periods().length), body_bounds_(surface.bounds()) {
  for (int k = 0; k < 3; ++k) {
    if (!box.periodic(k)) continue;
    periodic_faces_.low[k] = box.bounds.low[k];
    periodic_faces_.high[k] = box.bounds.high[k];
    const double periods = body_bounds_.size()[k] / period_[k];
    const auto covers = [&](const Bounds& bounds) {
      return bounds.low[k] <= box.bounds.low[k] && bounds.high[k] >= box.bounds.high[k];
    };
    const bool covers_the_box = covers(body_bounds_) || covers(surface.stated_bounds());
    // A mesh that was drawn one period long may have come out a little longer, and one that was
    // drawn with a margin may have been placed a little to one side.
    if (periods <= 1.001) {
      fit_[k] = Fit::within_a_period;
    } else if (std::isfinite(periods) && (covers_the_box || periods <= 1.1)) {
      fit_[k] = Fit::spans_the_box;
    }
    may_repeat_ = may_repeat_ || fit_[k] != Fit::neither;
  }
  follow(surface.pose());
  check();
}

void WallImages::check() const {
  for (int k = 0; any_repeat_ && k < 3; ++k) {
    const bool is_within_limits =
        std::abs(repeated_.low[k]) <= limits::length * std::min(1.0, period_[k]) &&
        repeated_.size()[k] <= limits::mesh_periods * period_[k];
    if (repeats_[k] && !is_within_limits) {
      throw Error(
          "a mesh that repeats along {} is too far away, or spans more than the limit of {} "
          "periods",
          "xyz"[k], limits::mesh_periods);
    }
  }
}

}  // namespace scree
