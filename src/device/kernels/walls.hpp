#pragma once

#include "device/kernels/common.hpp"

// One particle at one wall, and the motion of a wall.
namespace scree::device {

/// A contact that has been found, but not yet evaluated.
struct Found {
  WallContactState imprint;
  Vec3 earlier_normal;
  SurfaceMotion surface;
  Vec3 point;
  std::array<Record, ContactModel::most_records> memory;
};
using FoundContacts = std::array<Found, WallData::most_contacts>;

/// Calls `visit(touch)` for the nearest points of the pieces within `reach` of any image of a
/// sphere.
template <class Shape, class Visit>
KOKKOS_INLINE_FUNCTION void for_each_touch(const Shape& shape, const WallData& wall,
                                           const Sphere& sphere, double reach, const Visit& visit) {
  wall.images.for_each(sphere.centre, reach, 0, [&](const Vec3& image) {
    const Probe probe{wall.frame.to_body(image), sphere.radius, reach};
    // A little further, so that rounding in the search decides nothing.
    shape.for_each_near(probe.centre, 1.001 * reach, [&](Index piece) {
      Touch touch;
      if (shape.touch(piece, probe, touch)) visit(touch);
    });
  });
}

/// In place of a list, each particle knows a ball of places in which it cannot touch a mesh.
template <class Shape>
KOKKOS_INLINE_FUNCTION bool is_clear(const Shape& shape, const WallData& wall, const Sphere& sphere,
                                     Index i) {
  if (wall.clearances.empty() || wall.images.repeats()) return false;
  const Vec3 centre = wall.frame.to_body(sphere.centre);
  Record& clearance = wall.clearances[i];
  if (norm_squared(centre - clearance.vector) < clearance.scalar * clearance.scalar) return true;
  double least = 4 * sphere.radius * sphere.radius;
  shape.for_each_near(centre, 2 * sphere.radius, [&](Index piece) {
    least = min(least, shape.least_distance_squared(piece, centre));
  });
  clearance = {centre, max(0.999 * sqrt(least) - sphere.radius, 0)};
  return clearance.scalar > 0;
}

/// Returns how many there are.
template <class Shape>
KOKKOS_INLINE_FUNCTION int find_contacts(Scene& scene, const Shape& shape, const WallData& wall,
                                         Index i, FoundContacts& found) {
  const Sphere sphere = scene.particles.spheres[i];
  const std::size_t first_seat = static_cast<std::size_t>(i) * wall.seats;
  const Leap leap(scene.particles.motions[i].velocity - wall.frame.velocity_at(sphere.centre),
                  sphere.radius, scene.evaluation.dt);
  if (wall.counts[i] == 0 && leap.length == 0 && is_clear(shape, wall, sphere, i)) return 0;

  const ContactMatcher matcher(sphere.radius, sphere.radius, leap,
                               wall.imprints.subspan(first_seat, wall.counts[i]));
  std::array<Touch, WallData::most_touches> touches;
  std::size_t touch_count = 0;
  for_each_touch(shape, wall, sphere, matcher.reach(), [&](const Touch& touch) {
    if (touch_count == touches.size()) {
      give_up(scene, Trouble::too_many_touches);
    } else {
      touches[touch_count++] = touch;
    }
  });
  int count = 0;
  matcher.for_each_contact(
      shape, wall.frame, {touches.data(), touch_count},
      [&](const Touch& touch, const WallContactState& imprint, int before) {
        if (count == wall.seats) {
          give_up(scene, Trouble::too_many_wall_contacts);
          return;
        }
        Found& contact = found[count++];
        contact.imprint = imprint;
        contact.earlier_normal = before >= 0 ? wall.imprints[first_seat + before].normal : Vec3{};
        contact.surface = shape.motion_at(touch);
        contact.point = touch.point();
        for (int r = 0; r < wall.model.width; ++r) {
          contact.memory[r] =
              before >= 0 ? wall.memory[(first_seat + before) * wall.model.width + r] : Record{};
        }
      });
  return count;
}

/// Adds only what the servo will read.
KOKKOS_INLINE_FUNCTION void tell_servo(ServoLoop& servo, const Vec3& point, const Vec3& centre,
                                       const WallLoad<double>& load) {
  const Controller& controller = servo.controller;
  const Vec3 reference = servo.body.pose.to_lab(servo.reference);
  const Vec3 offset = servo.body.pose.to_lab(point) - reference;
  if (controller.controls_torque) {
    servo.load.torque.add(reaction_torque(servo.body.pose.to_lab(centre) - reference,
                                          load.force.vector, load.torque.vector),
                          AtomicIncrease());
  } else {
    servo.load.force.add(-load.force.vector, AtomicIncrease());
  }
  if (!controller.follows_stiffness) return;
  servo.load.stiffness.add(controller.weight(offset) * load.force.scalar, AtomicIncrease());
  servo.load.damping.add(controller.weight(offset) * load.torque.scalar, AtomicIncrease());
}

KOKKOS_INLINE_FUNCTION void add_wall_loads(Scene& scene, const WallData& wall, Index i,
                                           ForceTorque& sum) {
  const ParticleArrays& particles = scene.particles;
  FoundContacts found;
  int count = 0;
  if ((particles.groups[i] & wall.groups) == wall.groups) {
    with_choice(wall.shape,
                [&](const auto& shape) { count = find_contacts(scene, shape, wall, i, found); });
    ServoLoop* servo = wall.servo;
    if (servo != nullptr && servo->controller.automatic_ratio && servo->is_near == 0) {
      const Sphere& sphere = particles.spheres[i];
      bool is_near = count > 0;
      for_each_touch(*std::get_if<MeshShape>(&wall.shape), wall, sphere,
                     sphere.radius + servo->near_gap, [&](const Touch&) { is_near = true; });
      if (is_near) Kokkos::atomic_exchange(&servo->is_near, 1);
    }
  }
  wall.counts[i] = static_cast<std::uint8_t>(count);
  Evaluation evaluation = scene.evaluation;
  evaluation.at_wall = true;
  evaluation.frame = wall.frame.body().pose.rotation;
  for (int k = 0; k < count; ++k) {
    auto& [imprint, earlier_normal, surface, point, memory] = found[k];
    const Motion& motion = particles.motions[i];
    const Spin& spin = particles.spins[i];
    const AtWall<double> at_wall{.normal = imprint.normal,
                                 .earlier_normal = earlier_normal,
                                 .overlap = imprint.overlap,
                                 .radius = particles.spheres[i].radius,
                                 .signed_inverse_mass = motion.signed_inverse_mass,
                                 .velocity = motion.velocity,
                                 .omega = spin.omega,
                                 .wall_velocity = surface.velocity,
                                 .wall_spin = surface.spin,
                                 .points = static_cast<double>(count)};
    const Contact<double> contact = at_wall.contact(wall.frame, evaluation.dt);
    const int material =
        material_row(static_cast<int>(spin.type), wall.type, wall.model.type_count);
    const WallLoad<double> load(contact,
                                respond(wall.model, contact, material, evaluation, memory.data()));
    sum.force.vector += load.force.vector;
    sum.torque.vector += load.torque.vector;
    if (wall.servo != nullptr) {
      tell_servo(*wall.servo, point, imprint.centre(point, at_wall.radius), load);
    }

    const std::size_t seat = static_cast<std::size_t>(i) * wall.seats + k;
    wall.imprints[seat] = imprint;
    for (int r = 0; r < wall.model.width; ++r) wall.memory[seat * wall.model.width + r] = memory[r];
  }
}

/// Once all contacts of the step with this row of the plans are known.
KOKKOS_INLINE_FUNCTION void let_servo_respond(Scene& scene, std::size_t number, int row) {
  ServoLoop* servo = scene.walls[number].servo;
  if (servo == nullptr) return;
  if (servo->state.running) {
    servo->controller.respond(servo->state,
                              scene.wall_plans[row * scene.walls.size() + number].target,
                              servo->load, scene.evaluation.dt, *servo);
  }
  servo->load = {};
  servo->is_near = 0;
}

KOKKOS_INLINE_FUNCTION void move_wall(Scene& scene, std::size_t number, int row) {
  WallData& wall = scene.walls[number];
  auto* mesh = std::get_if<MeshShape>(&wall.shape);
  if (mesh == nullptr) return;
  const WallPlan& plan = scene.wall_plans[row * scene.walls.size() + number];
  ServoLoop* servo = wall.servo;
  if (servo != nullptr) {
    servo->body = {servo->body.pose};
    servo->controller.advance(servo->state, servo->body, scene.evaluation.dt);
    const bool turns_far = norm(servo->body.spin) * scene.evaluation.dt > Rotation::small_angle;
    if (turns_far || !servo->body.is_finite() ||
        servo->fence.find_outside(mesh->tree.triangles, servo->body.pose) != nullptr) {
      give_up(scene, Trouble::needs_host);
    }
  }
  wall.frame = mesh->frame = WallFrame(servo != nullptr ? servo->body : plan.body);
  mesh->belt = plan.belt;
  wall.images.follow(wall.frame.body().pose);
}

}  // namespace scree::device
