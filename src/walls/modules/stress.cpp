#include "walls/modules/stress.hpp"

#include <algorithm>

#include "parallel/exact_sum.hpp"

namespace scree {

Wrench total_load(const Wall& wall, const Pose& pose, const Vec3& reference) {
  ExactVectorSum force;
  ExactVectorSum torque;
  wall.for_each_contact([&](const WallContact& contact) {
    force.add(-contact.force.vector);
    torque.add(cross(pose.to_lab(contact.point) - reference, -contact.force.vector));
  });
  return {force.value(), torque.value()};
}

std::vector<Vec3> force_on_each_triangle(const Wall& wall, std::size_t triangle_count) {
  std::vector<const WallContact*> contacts;
  wall.for_each_contact([&](const WallContact& contact) { contacts.push_back(&contact); });
  std::ranges::stable_sort(contacts, {}, &WallContact::id);
  std::vector<Vec3> forces(triangle_count);
  for (const WallContact* contact : contacts) forces.at(contact->piece) -= contact->force.vector;
  return forces;
}

}  // namespace scree
