#include "walls/wall_images.hpp"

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
}

}  // namespace scree
