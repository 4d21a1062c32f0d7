#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "interactions/contact_model.hpp"
#include "math/record.hpp"
#include "particles/new_particle.hpp"
#include "walls/contact_matcher.hpp"

namespace scree {

class Particles;

/// A contact between a particle and a wall, as the last evaluation left it.
struct alignas(64) WallContact {
  WallContactState imprint{};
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

  /// Of the sphere, or of its image that touches, in the wall's frame.
  [[nodiscard]] Vec3 centre() const { return imprint.centre(point, wall_spin.scalar); }
};

/// Fills in the forces and torques of contacts, and advances their memories.
void evaluate_wall_contacts(std::span<WallContact* const> contacts, const Particles& particles,
                            const ContactModel& model, int wall_type, const WallFrame& frame,
                            Evaluation evaluation);

/// Keeps the order of contacts with the same key.
template <class Key>
void sort_contacts(std::vector<WallContact>& contacts, Key WallContact::* key) {
  if (std::ranges::is_sorted(contacts, {}, key)) return;
  // The buffer of `std::stable_sort` is not aligned well enough.
  std::vector<std::pair<Key, std::size_t>> order;
  order.reserve(contacts.size());
  for (const WallContact& contact : contacts) order.emplace_back(contact.*key, order.size());
  std::ranges::sort(order);
  std::vector<WallContact> sorted;
  sorted.reserve(contacts.size());
  for (const auto& [value, place] : order) sorted.push_back(contacts[place]);
  contacts = std::move(sorted);
}

void save_wall_contacts(std::vector<WallContact> contacts, std::size_t history_names, State& state);
/// The contacts come without their `particle`.
std::vector<WallContact> load_wall_contacts(const State& state);

}  // namespace scree
