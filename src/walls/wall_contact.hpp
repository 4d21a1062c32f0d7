#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "interactions/contact_model.hpp"
#include "math/record.hpp"
#include "particles/particle_view.hpp"
#include "walls/contact_matcher.hpp"
#include "walls/wall_film.hpp"

namespace scree {

/// A contact between a particle and a wall, as the last evaluation left it.
struct alignas(64) WallContact {
  WallContactState geometry{};
  /// Of the wall's surface. The scalar says how many contacts the particle, or its clump, has with
  /// this wall.
  Record wall_velocity{};
  /// The scalar is the sphere's radius.
  Record wall_spin{};
  /// In the wall's frame.
  Vec3 point{};
  Index particle = 0;
  Index piece = 0;
  /// As in `WallLoad`.
  Record force{};
  Record torque{};
  /// That of the step before, or zero.
  WallContactState earlier{};
  std::array<Record, ContactModel::most_records> history{};
  ParticleId id = 0;
  /// The next slot in its particle's chain, or -1; and the same while the chain is put in order.
  Index next = -1;
  Index new_next = -1;
  /// The volume that the particle has taken from a wet wall in this step.
  double liquid_gain = 0;
  /// nvcc copies a type that ends in padding byte by byte.
  std::array<double, 5> unused{};

  /// Of the sphere, or of its image that touches, in the wall's frame.
  [[nodiscard]] constexpr Vec3 centre() const { return geometry.centre(point, wall_spin.scalar); }
  /// That a liquid bridge spans.
  [[nodiscard]] constexpr double gap() const { return std::max(-geometry.overlap, 0.0); }

  SCREE_PORTABLE void add_to(ForceTorque& load) const {
    add_product(load.force, {{1, 1, 1}, 0}, force);
    add_product(load.torque, {{1, 1, 1}, 0}, torque);
  }
};

static_assert(offsetof(WallContact, unused) + sizeof(WallContact::unused) == sizeof(WallContact));

/// What the laws need of a wall.
struct WallEvaluation {
  ParticleView particles;
  const WallFrame* frame;
  int type;
  /// The particles' films; empty without liquid bridges.
  LiquidView liquid;
  WallFilm::View film;
  Evaluation evaluation;

  [[nodiscard]] constexpr bool passes_liquid() const {
    return film.patches != nullptr && evaluation.advances;
  }
  /// Gives a particle what its bridge has left to it. The wall's module takes that from the wall.
  template <class Increase = PlainIncrease>
  SCREE_PORTABLE void pass_liquid(WallContact& contact, double volume,
                                  const Increase& increase = {}) const {
    contact.liquid_gain = volume;
    if (volume != 0) liquid.add(contact.particle, contact.wall_spin.scalar, volume, increase);
  }

  [[nodiscard]] constexpr Evaluation evaluation_in_frame() const {
    Evaluation result = evaluation;
    result.at_wall = true;
    result.frame = frame->body().pose.rotation;
    return result;
  }
};

/// In SIMD blocks: fills in the forces and torques of contacts, and advances their history.
void evaluate_wall_contacts(std::span<WallContact* const> contacts, const WallEvaluation& wall,
                            const ContactModel& model);

void save_wall_contacts(std::vector<WallContact> contacts, std::size_t history_names, State& state);
/// The contacts come without their `particle`.
std::vector<WallContact> load_wall_contacts(const State& state);

}  // namespace scree
