#pragma once

#include <array>

#include "interactions/contact.hpp"
#include "math/pack.hpp"

namespace scree {

/// As many contacts as stay in the first-level cache while one stage after another goes over them.
/// The last pack is padded with copies of the last contact, so that every contact takes one path.
struct ContactBlock {
  static constexpr int capacity = 64;
  static constexpr int most_packs = capacity / lanes;

  std::array<Contact<Pack>, most_packs> contacts;
  std::array<Response<Pack>, most_packs> responses;
  /// Each contact's `material_row`. If all have the first one's, the rest are not set.
  std::array<Index, capacity> material;
  bool has_one_material = false;
  /// The records in which each contact's laws remember.
  std::array<Record*, capacity> history;
  int size = 0;
  /// Only a model with liquid bridges uses these.
  std::array<Wetting<Pack>, most_packs> wettings;

  [[nodiscard]] int packs() const { return (size + lanes - 1) / lanes; }

  /// Takes the `material_row`s of all packs.
  void set_materials(const std::array<Pack, most_packs>& rows) {
    const double first = rows[0].get(0);
    unsigned differing = 0;
    for (int pack = 0; pack < packs(); ++pack) differing |= bits(rows[pack] != Pack(first));
    has_one_material = differing == 0;
    material[0] = static_cast<Index>(first);
    for (int pack = 0; !has_one_material && pack < packs(); ++pack) {
      std::array<double, lanes> values;
      rows[pack].store_unaligned(values.data());
      for (int lane = 0; lane < lanes; ++lane) {
        material[pack * lanes + lane] = static_cast<Index>(values[lane]);
      }
    }
  }

  /// Calls `body(pack, constants)` for each pack. `table` has whole records for each material row,
  /// which start with the numbers of `Constants`.
  template <class Constants, class Body>
  [[gnu::always_inline]] void for_each_pack(const Record* table, const Body& body) const {
    constexpr std::size_t stride = records_for(sizeof(Constants) / sizeof(Pack));
    std::array<RecordPack, stride> rows;
    const int count = packs();
    for (std::size_t k = 0; k < stride; ++k) {
      const auto& [vector, scalar] = table[stride * material[0] + k];
      rows[k] = {{vector.x, vector.y, vector.z}, scalar};
    }
    const bool looks_up = !has_one_material;
    for (int pack = 0; pack < count; ++pack) {
      for (std::size_t k = 0; looks_up && k < stride; ++k) {
        rows[k] =
            gather([&](int lane) { return table + stride * material[pack * lanes + lane] + k; });
      }
      Constants constants;
      std::memcpy(static_cast<void*>(&constants), rows.data(), sizeof constants);
      body(pack, constants);
    }
  }
};

}  // namespace scree
