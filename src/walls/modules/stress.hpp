#pragma once

#include <vector>

#include "walls/mesh_surface.hpp"
#include "walls/modules/controller.hpp"
#include "walls/wall.hpp"

// What the particles do to a mesh. The sums do not depend on the order of the contacts.
namespace scree {

/// The torque is about a point of the laboratory.
WallLoadSum sum_load(const Wall& wall, const Pose& pose, const Vec3& reference);

/// Adds the contacts' stiffness and damping against the motion of a servo.
void sum_resistance(WallLoadSum& sum, const Wall& wall, const Pose& pose, const Vec3& reference,
                    const Controller& controller);

/// From all ranks.
std::vector<Vec3> force_on_each_triangle(const Wall& wall, std::size_t triangle_count);

}  // namespace scree
