#include "walls/modules/stress.hpp"

#include <algorithm>

#include "parallel/ranks.hpp"

namespace scree {

WallLoadSum sum_load(const Wall& wall, const Pose& pose, const Vec3& reference) {
  WallLoadSum sum;
  wall.for_each_contact([&](const WallContact& contact) {
    sum.force.add(-contact.force.vector);
    sum.torque.add(reaction_torque(pose.to_lab(contact.centre()) - reference, contact.force.vector,
                                   contact.torque.vector));
    ++sum.contacts;
  });
  return sum;
}

void sum_resistance(WallLoadSum& sum, const Wall& wall, const Pose& pose, const Vec3& reference,
                    const Controller& controller) {
  wall.for_each_contact([&](const WallContact& contact) {
    const double weight = controller.weight(pose.to_lab(contact.point) - reference);
    sum.stiffness.add(weight * contact.force.scalar);
    sum.damping.add(weight * contact.torque.scalar);
  });
}

std::vector<Vec3> force_on_each_triangle(const Wall& wall, std::size_t triangle_count) {
  struct Push {
    Vec3 force;
    ParticleId id;
    std::int64_t triangle;
  };
  // One rank adds up each triangle's, in the order of the IDs.
  ranks::PerRank<Push> messages(ranks::count());
  wall.for_each_contact([&](const WallContact& contact) {
    messages[ranks::holder_of(contact.piece)].push_back(
        {contact.force.vector, contact.id, contact.piece});
  });
  std::vector<Push> pushes = ranks::deliver(std::move(messages));
  std::ranges::stable_sort(pushes, {}, &Push::id);
  std::vector<Vec3> forces(triangle_count);
  for (const Push& push : pushes) forces.at(push.triangle) -= push.force;
  ranks::add_up_each(std::span(forces));
  return forces;
}

}  // namespace scree
