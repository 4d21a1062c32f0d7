#pragma once

#include <array>

#include "contact/contact.hpp"
#include "core/pack.hpp"

namespace scree {

/// As many contacts as stay in the first-level cache while one stage after another goes over them.
/// The last pack is padded with copies of the last contact, so that every contact takes one path.
struct ContactBlock {
  static constexpr int capacity = 64;
  static constexpr int most_packs = capacity / lanes;

  std::array<Contact<Pack>, most_packs> contacts;
  std::array<Response<Pack>, most_packs> responses;
  /// Each contact's `material_row`, and the records in which its laws remember.
  std::array<Index, capacity> material;
  std::array<Record*, capacity> memory;
  int size = 0;
  /// Only a model with liquid bridges uses these.
  std::array<Wetting<Pack>, most_packs> wettings;

  [[nodiscard]] int packs() const { return (size + lanes - 1) / lanes; }

  void set_materials(int pack, const Pack& rows) {
    std::array<double, lanes> values;
    rows.store_unaligned(values.data());
    for (int lane = 0; lane < lanes; ++lane) {
      material[pack * lanes + lane] = static_cast<Index>(values[lane]);
    }
  }

  /// The record that each contact of a pack has in a table with `stride` records to a material row.
  [[nodiscard]] RecordPack look_up(int pack, const Record* table, std::size_t stride = 1) const {
    return gather([&](int lane) { return table + stride * material[pack * lanes + lane]; });
  }
};

/// From a sphere's centre to where the contact force acts.
template <class Real>
Real lever_arm(const Real& radius, const Real& overlap) {
  return radius - 0.5 * overlap;
}

/// Sets the normal speed and the slip from the velocity of body 1 against body 2, and from the sum
/// of their spins, each times its lever arm.
template <class Real>
void set_motion(Contact<Real>& c, const Vector<Real>& velocity, const Vector<Real>& rim_spin) {
  c.normal_speed = dot(velocity, c.normal);
  c.slip = velocity - c.normal_speed * c.normal - cross(rim_spin, c.normal);
}

}  // namespace scree
