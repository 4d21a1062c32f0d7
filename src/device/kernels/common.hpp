#pragma once

#include <Kokkos_Core.hpp>

#include "base/choice.hpp"
#include "device/scene.hpp"

namespace scree::device {

struct AtomicIncrease {
  template <class Number>
  KOKKOS_INLINE_FUNCTION void operator()(Number& sum, Number term) const {
    Kokkos::atomic_add(&sum, term);
  }
};

KOKKOS_INLINE_FUNCTION void give_up(Scene& scene, Trouble trouble) {
  Kokkos::atomic_compare_exchange(&scene.status.trouble, 0, static_cast<int>(trouble));
}

/// The numbers at the start of a material's row, in a table that has whole records for each.
template <class Constants>
KOKKOS_INLINE_FUNCTION Constants look_up(std::span<const Record> table, int material) {
  constexpr std::size_t stride = records_for(sizeof(Constants) / sizeof(double));
  return *reinterpret_cast<const Constants*>(&table[stride * material]);
}

/// Takes one contact through the laws, and advances its `memory`.
KOKKOS_INLINE_FUNCTION Response<double> respond(const Model& model, const Contact<double>& contact,
                                                int material, const Evaluation& evaluation,
                                                Record* memory) {
  Response<double> response{};
  for (const LawData& stage : model.kernels) {
    with_choice(stage.law, [&](const auto& role) {
      using Law = typename std::remove_cvref_t<decltype(role)>::Law;
      if constexpr (!ActsAcrossGaps<Law>) {
        constexpr int width = history_width<Law>();
        Record* const own = memory + stage.history_slot;
        std::array<RecordOf<double>, width> kept{};
        for (int r = 0; r < width; ++r) kept[r] = {own[r].vector, own[r].scalar};
        role(LawArguments<double>{contact, evaluation, response, kept.data()},
             look_up<typename Law::template Constants<double>>(stage.constants, material));
        for (int r = 0; r < width; ++r) own[r] = {kept[r].vector, kept[r].scalar};
      }
    });
  }
  return response;
}

}  // namespace scree::device
