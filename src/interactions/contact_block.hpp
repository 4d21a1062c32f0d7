#pragma once

#include <array>

#include "interactions/contact.hpp"
#include "math/lanes.hpp"

namespace scree {

/// As many contacts as stay in the first-level cache while one stage after another goes over them.
inline constexpr int contacts_per_block = 64;

/// The last pack is padded with copies of the last contact, so that every contact takes one path.
template <Precision precision>
struct ContactBlock {
  using Real = PackIn<precision>;
  static constexpr int lanes = lanes_of<Real>;
  static constexpr int most_packs = contacts_per_block / lanes;
  template <class T>
  using PerPack = std::array<T, most_packs>;

  PerPack<Contact<Real>> contacts;
  PerPack<Response<Real>> responses;
  /// Each contact's `material_row`. If all have the first one's, the rest are not set.
  std::array<Index, contacts_per_block> material;
  bool has_one_material = false;
  /// The records in which each contact's laws remember.
  std::array<Record*, contacts_per_block> history;
  int size = 0;
  /// Only a model with liquid bridges uses these.
  PerPack<Wetting<Real>> wettings;

  [[nodiscard]] int packs() const { return static_cast<int>((size + lanes - 1U) / lanes); }

  /// Takes the `material_row`s of all packs.
  void set_materials(const PerPack<Real>& rows) {
    const Real first = lane_of(rows[0], 0);
    Real least = first;
    Real greatest = first;
    for (int pack = 0; pack < packs(); ++pack) {
      least = min(least, rows[pack]);
      greatest = max(greatest, rows[pack]);
    }
    has_one_material = bits(least < greatest) == 0;
    material[0] = static_cast<Index>(lane_of(first, 0));
    for (int pack = 0; !has_one_material && pack < packs(); ++pack) {
      const auto values = values_of(rows[pack]);
      for (int lane = 0; lane < lanes; ++lane) {
        material[pack * lanes + lane] = static_cast<Index>(values[lane]);
      }
    }
  }

  /// Calls `body(pack, constants)` for each pack. `table` has whole records for each material row,
  /// which start with the numbers of `Constants`.
  template <class Constants, class Body>
  [[gnu::always_inline]] void for_each_pack(const Record* table, const Body& body) const {
    constexpr std::size_t stride = records_for(sizeof(Constants) / sizeof(Real));
    std::array<RecordOf<Real>, stride> rows;
    const int count = packs();
    for (std::size_t k = 0; k < stride; ++k) {
      const auto& [vector, scalar] = table[stride * material[0] + k];
      rows[k] = {{vector.x, vector.y, vector.z}, scalar};
    }
    const bool looks_up = !has_one_material;
    for (int pack = 0; pack < count; ++pack) {
      for (std::size_t k = 0; looks_up && k < stride; ++k) {
        rows[k] = gather<Real>(
            [&](int lane) { return table + stride * material[pack * lanes + lane] + k; });
      }
      Constants constants;
      std::memcpy(static_cast<void*>(&constants), rows.data(), sizeof constants);
      body(pack, constants);
    }
  }
};

}  // namespace scree
