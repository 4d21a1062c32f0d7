#include "walls/modules/wear.hpp"

#include <algorithm>

#include "interactions/contact.hpp"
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

/// The rates at which a contact wears volume away, for a coefficient of 1.
double erosion(const WallContact& contact, const Vec3& velocity, const Triangle& triangle) {
  const double speed = norm(velocity);
  if (dot(velocity, contact.imprint.normal) >= 0 || speed == 0) return 0;
  const double efficiency = cutting_efficiency(std::abs(dot(velocity, triangle.normal())) / speed);
  return 2 * efficiency * speed * norm(contact.force.vector);
}

double abrasion(const WallContact& contact, const Vec3& velocity, const Particles& particles,
                const Rotation& to_body) {
  const Vec3 rim_spin =
      lever_arm(particles.sphere[contact.particle].radius, contact.imprint.overlap) *
      to_body(particles.spin[contact.particle].omega);
  const Vec3 slip =
      across(velocity, contact.imprint.normal) - cross(rim_spin, contact.imprint.normal);
  return std::max(0.0, dot(to_body(contact.force.vector), contact.imprint.normal)) * norm(slip);
}

}  // namespace

void Wear::prepare(const Materials& materials, int wall_type) {
  coefficients_.assign(1, 0);
  for (int type = 1; type <= materials.type_count(); ++type) {
    const MaterialPair pair{materials, type, wall_type};
    coefficients_.push_back(
        settings_.law == WearSettings::Law::finnie
            ? pair.coefficient("k_finnie")
            : pair.coefficient("k_archard") /
                  materials.of_type("hardness", wall_type, Materials::Must::be_positive));
  }
}

void Wear::add(const Wall& wall, const MeshSurface& surface, const Particles& particles,
               int partition, double dt) {
  const Rotation to_body = surface.pose().rotation.inverse();

  wall.partition(partition).for_each_contact([&](const WallContact& contact) {
    const Vec3 velocity =
        to_body(particles.motion[contact.particle].velocity - contact.wall_velocity.vector);
    const Triangle& triangle = surface.triangles()[contact.piece];
    const double rate = settings_.law == WearSettings::Law::finnie
                            ? erosion(contact, velocity, triangle)
                            : abrasion(contact, velocity, particles, to_body);
    const double volume = coefficients_[particles.type(contact.particle)] * rate * dt;
    if (volume > 0) {
      pending_[partition].push_back({pending_steps_, contact.piece, volume / triangle.area()});
    }
  });
}

void Wear::end_step() {
  if (++pending_steps_ < steps_between_settlements) return;
  settle(depths_);
  for (std::vector<Increment>& increments : pending_) increments.clear();
  pending_steps_ = 0;
}

void Wear::settle(std::vector<double>& depths) const {
  ranks::PerRank<Increment> messages(ranks::count());
  for (const std::vector<Increment>& increments : pending_) {
    for (const Increment& increment : increments) {
      messages[ranks::holder_of(increment.triangle)].push_back(increment);
    }
  }
  std::vector<Increment> own = ranks::deliver(std::move(messages));
  // Sorted, so that the sums depend neither on the order of the particles nor on when they are
  // taken.
  std::ranges::sort(own, {}, [](const Increment& i) { return std::pair(i.step, i.depth); });
  for (const Increment& increment : own) depths[increment.triangle] += increment.depth;
}

std::vector<double> Wear::depths() const {
  std::vector<double> depths = depths_;
  settle(depths);
  ranks::add_up_each(std::span(depths));
  return depths;
}

void Wear::set_depths(std::vector<double> depths) {
  depths_ = std::move(depths);
  for (Index triangle = 0; triangle < std::ssize(depths_); ++triangle) {
    if (ranks::holder_of(triangle) != ranks::own()) depths_[triangle] = 0;
  }
}

}  // namespace scree
