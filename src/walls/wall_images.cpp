#include "walls/wall_images.hpp"

#include <cmath>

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

void WallImages::follow(const Pose& pose) {
  pose_ = pose;
  if (!any_repeat_) return;
  lab_bounds_ = {};
  for (unsigned k = 0; k < 8; ++k) lab_bounds_.include(pose.to_lab(body_bounds_.corner(k)));
}

void WallImages::list_periodic(const Vec3& centre, double reach, double skin,
                               std::vector<Vec3>& images) const {
  std::array<std::int64_t, 3> first{};
  std::array<std::int64_t, 3> last{};
  for (int k = 0; k < 3; ++k) {
    if (period_[k] == 0 || (!repeats_[k] && skin == 0)) continue;
    const Bounds target = repeats_[k] ? lab_bounds_.grown(reach) : periodic_faces_.grown(skin);
    first[k] = std::llround(std::ceil((target.low[k] - centre[k]) / period_[k]));
    last[k] = std::llround(std::floor((target.high[k] - centre[k]) / period_[k]));
  }
  const auto shift = [&](int k, std::int64_t turns) {
    return centre[k] + static_cast<double>(turns) * period_[k];
  };
  for (std::int64_t x = first[0]; x <= last[0]; ++x) {
    for (std::int64_t y = first[1]; y <= last[1]; ++y) {
      for (std::int64_t z = first[2]; z <= last[2]; ++z) {
        images.push_back(pose_.to_body({shift(0, x), shift(1, y), shift(2, z)}));
      }
    }
  }
}

}  // namespace scree
