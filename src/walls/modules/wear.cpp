#include "walls/modules/wear.hpp"

#include <algorithm>

#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

constexpr int steps_between_settlements = 64;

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
    pending_.push_back(
        {pending_steps_, contact.piece, 2 * coefficient * efficiency * work / triangle.area()});
  });
  if (++pending_steps_ < steps_between_settlements) return;
  settle(depths_);
  pending_.clear();
  pending_steps_ = 0;
}

void FinnieWear::settle(std::vector<double>& depths) const {
  ranks::Mail<Increment> mail(ranks::count());
  for (const Increment& increment : pending_)
    mail[ranks::holder_of(increment.triangle)].push_back(increment);
  std::vector<Increment> own = ranks::deliver(std::move(mail));
  // Sorted, so that the sums depend neither on the order of the particles nor on when they are
  // taken.
  std::ranges::sort(own, {}, [](const Increment& i) { return std::pair(i.step, i.depth); });
  for (const Increment& increment : own) depths[increment.triangle] += increment.depth;
}

std::vector<double> FinnieWear::depths() const {
  std::vector<double> depths = depths_;
  settle(depths);
  ranks::add_up_each(std::span(depths));
  return depths;
}

void FinnieWear::set_depths(std::vector<double> depths) {
  depths_ = std::move(depths);
  for (Index triangle = 0; triangle < std::ssize(depths_); ++triangle) {
    if (ranks::holder_of(triangle) != ranks::own()) depths_[triangle] = 0;
  }
}

}  // namespace scree
