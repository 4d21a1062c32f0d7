#include "walls/wall_images.hpp"

#include "core/error.hpp"
#include "core/limits.hpp"

namespace scree {

WallImages::WallImages(const Surface& surface, const Box& box)
    : period_(box.periods().length), body_bounds_(surface.bounds()) {
  for (int k = 0; k < 3; ++k) {
    if (!box.periodic(k)) continue;
    periodic_faces_.low[k] = box.bounds.low[k];
    periodic_faces_.high[k] = box.bounds.high[k];
    // A mesh that was drawn one period long may have come out a little longer.
    repeats_[k] = body_bounds_.size()[k] <= 1.001 * period_[k];
    any_repeat_ = any_repeat_ || repeats_[k];
  }
  follow(surface.pose());
  check();
}

void WallImages::check() const {
  for (int k = 0; any_repeat_ && k < 3; ++k) {
    const bool is_within_limits =
        std::abs(lab_bounds_.low[k]) <= limits::length * std::min(1.0, period_[k]) &&
        lab_bounds_.size()[k] <= limits::mesh_periods * period_[k];
    if (repeats_[k] && !is_within_limits) {
      throw Error(
          "a mesh that repeats along {} is too far away, or spans more than the limit of {} "
          "periods",
          "xyz"[k], limits::mesh_periods);
    }
  }
}

}  // namespace scree
