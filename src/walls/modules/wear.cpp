#include "walls/modules/wear.hpp"

#include <algorithm>

#include "particles/particles.hpp"

namespace scree {
namespace {

/// How well an impact cuts, from the sine of its angle to the surface.
double cutting_efficiency(double sine) {
  const double cosine = std::sqrt(std::max(0.0, 1 - sine * sine));
  return 3 * sine <= cosine ? 2 * sine * cosine - 3 * sine * sine : cosine * cosine / 3;
}

}  // namespace

void FinnieWear::prepare(const Materials& materials, int wall_type) {
  coefficients_.assign(1, 0);
  for (int type = 1; type <= materials.type_count(); ++type) {
    coefficients_.push_back(MaterialPair{materials, type, wall_type}.coefficient("k_finnie"));
  }
}

void FinnieWear::add(const Wall& wall, const MeshSurface& surface, const Particles& particles,
                     double dt) {
  const Rotation to_body = surface.pose().rotation.inverse();
  std::vector<std::pair<Index, double>> increments;
  wall.for_each_contact([&](const WallContact& contact) {
    const Vec3 velocity =
        to_body(particles.motion[contact.particle].velocity - contact.surface.velocity);
    if (dot(velocity, contact.normal) >= 0) return;
    const Triangle& triangle = surface.triangles()[contact.piece];
    const double speed = norm(velocity);
    if (speed == 0) return;
    const double efficiency =
        cutting_efficiency(std::abs(dot(velocity, triangle.normal())) / speed);
    const double work = speed * norm(contact.force.vector) * dt;
    const double coefficient = coefficients_[particles.type(contact.particle)];
    increments.emplace_back(contact.piece, 2 * coefficient * efficiency * work / triangle.area());
  });
  // Sorted, so that the sums do not depend on the order of the particles.
  std::ranges::sort(increments);
  for (const auto& [triangle, increment] : increments) depths_[triangle] += increment;
}

}  // namespace scree
