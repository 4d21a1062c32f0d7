#pragma once

#include <array>
#include <span>
#include <vector>

#include "contact/contact_model.hpp"
#include "core/record.hpp"
#include "particles/new_particle.hpp"
#include "walls/surface.hpp"

namespace scree {

class Particles;

/// A contact between a particle and a wall, as the last evaluation left it.
struct WallContact {
  std::array<Record, ContactModel::most_memories> memory{};
  /// On the particle. Their scalars are upper bounds on the stiffness and the damping.
  Record force{};
  Record torque{};
  /// In the wall's frame. The normal points to the side from which the particle came, and the
  /// overlap exceeds the radius if the centre has passed through.
  Vec3 normal{};
  /// Negative across a liquid bridge.
  double overlap = 0;
  Vec3 point{};
  SurfaceMotion surface;
  ParticleId id = 0;
  Index particle = 0;
  Index piece = 0;
  /// How many contacts the particle, or its clump, has with this wall.
  Index points = 1;
};

/// The contact among `earlier` that `touch` continues, or null. The two are each other's closest
/// match, so that history follows a contact across edges but is never used twice.
const WallContact* find_predecessor(const Touch& touch, std::span<const Touch> touches,
                                    std::span<const WallContact> earlier, double radius,
                                    double furthest_move);

/// Fills in the forces and torques, and advances the memories.
void evaluate_wall_contacts(std::span<WallContact> contacts, const Particles& particles,
                            const ContactModel& model, int wall_type, const Rotation& to_lab,
                            Evaluation evaluation);

void save_wall_contacts(std::vector<WallContact> contacts, std::size_t memories, State& state);
/// The contacts come without their `particle`.
std::vector<WallContact> load_wall_contacts(const State& state);

}  // namespace scree
