#pragma once

#include "base/choice.hpp"
#include "interactions/contact_model.hpp"
#include "interactions/law_table.hpp"

// The laws for one contact at a time, as a device's traversals call them.

namespace scree {

/// The numbers at the start of a material's row, in a table that has whole records for each.
template <class Constants>
SCREE_PORTABLE Constants look_up(const Record* table, int material) {
  constexpr std::size_t stride = records_for(sizeof(Constants) / sizeof(double));
  return *reinterpret_cast<const Constants*>(table + stride * material);
}

/// Takes a contact through the laws, and advances its `history`.
SCREE_PORTABLE Response<double> respond(const ContactModel::View& model,
                                        const Contact<double>& contact, int material,
                                        const Evaluation& evaluation, Record* history,
                                        Wetting<double>& wetting) {
  Response<double> response{};
  for (int k = 0; k < model.law_count; ++k) {
    const LawData& data = model.laws[k];
    with_choice(data.law, [&](const auto& role) {
      using Law = typename std::remove_cvref_t<decltype(role)>::Law;
      constexpr int width = history_width<Law>();
      Record* const own = history + data.history_slot;
      std::array<RecordOf<double>, width> kept{};
      for (int r = 0; r < width; ++r) kept[r] = {own[r].vector, own[r].scalar};
      role(LawArguments<double>{contact, evaluation, response, kept.data(), &wetting},
           look_up<typename Law::template Constants<double>>(data.constants.data(), material));
      for (int r = 0; evaluation.advances && r < width; ++r)
        own[r] = {kept[r].vector, kept[r].scalar};
    });
  }
  if (evaluation.advances && wetting.gap > 0) model.gaps.forget(history);
  return response;
}

}  // namespace scree
