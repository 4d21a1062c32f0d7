#pragma once

#include <array>
#include <vector>

#include "geometry/box.hpp"
#include "walls/surface.hpp"

namespace scree {

/// Where a particle is in a wall's frame. Along a periodic axis, a mesh that fits into one period
/// repeats, so the particle may be in several places. Longer meshes and primitives do not repeat.
class WallImages {
 public:
  WallImages() = default;
  WallImages(const Surface& surface, const Box& box);

  /// Call whenever the surface has moved.
  void follow(const Pose& pose);

  /// The images of `centre` that may be within `reach` of the surface. With a `skin`, also those
  /// that it will have if it moves that far, through a periodic face.
  void list(const Vec3& centre, double reach, double skin, std::vector<Vec3>& images) const {
    images.clear();
    if (any_repeat_ || (skin > 0 && !interior(centre, skin))) {
      list_periodic(centre, reach, skin, images);
    } else {
      images.push_back(pose_.to_body(centre));
    }
  }

 private:
  [[nodiscard]] bool interior(const Vec3& centre, double skin) const {
    return periodic_faces_.grown(-skin).contains(centre);
  }
  void list_periodic(const Vec3& centre, double reach, double skin,
                     std::vector<Vec3>& images) const;

  Bounds periodic_faces_ = Bounds::everything();
  Vec3 period_{};
  std::array<bool, 3> repeats_{};
  bool any_repeat_ = false;
  Bounds body_bounds_;
  Bounds lab_bounds_;
  Pose pose_;
};

}  // namespace scree
