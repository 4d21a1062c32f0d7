#pragma once

#include <vector>

#include "walls/mesh_surface.hpp"
#include "walls/wall.hpp"

// What the particles do to a mesh. The sums do not depend on the order of the contacts.
namespace scree {

struct Wrench {
  Vec3 force{};
  Vec3 torque{};
};

/// The load on a wall, with the torque about a point of the laboratory.
Wrench total_load(const Wall& wall, const Pose& pose, const Vec3& reference);

std::vector<Vec3> force_on_each_triangle(const Wall& wall, std::size_t triangle_count);

}  // namespace scree
