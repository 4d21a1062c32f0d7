#pragma once

#include "walls/wall_images.hpp"

namespace scree {

/// Where a wall is in this step. Kernels move it, so it lives where they run.
struct WallState {
  RigidBody body;
  /// Before this step's motions.
  Pose start;
  SurfaceMotion belt;
  /// Where loads are measured, in the wall's frame and in the laboratory's.
  Vec3 reference_in_body{};
  Vec3 reference{};
  WallFrame frame;
  WallImages images;
  Pose pose_at_rebuild;
  /// The lists hold only the images of these axes.
  std::array<bool, 3> repeats_at_rebuild{};

  /// Call whenever the body has changed.
  SCREE_PORTABLE void follow_body() {
    frame = WallFrame(body);
    reference = body.pose.to_lab(reference_in_body);
  }

  /// How far any part has moved since the rebuild. The images must have followed the body.
  [[nodiscard]] SCREE_PORTABLE double travel() const {
    for (int k = 0; k < 3; ++k) {
      if (images.repeating_axes()[k] != repeats_at_rebuild[k]) return infinity;
    }
    if (body.pose == pose_at_rebuild) return 0;
    double furthest = 0;
    for (unsigned k = 0; k < 8; ++k) {
      const Vec3 corner = images.body_bounds().corner(k);
      furthest = std::max(furthest,
                          norm_squared(body.pose.to_lab(corner) - pose_at_rebuild.to_lab(corner)));
    }
    return std::sqrt(furthest);
  }
};

}  // namespace scree
