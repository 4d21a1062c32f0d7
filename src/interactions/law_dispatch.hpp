#pragma once

#include "base/choice.hpp"
#include "interactions/bulge.hpp"
#include "interactions/contact_model.hpp"
#include "interactions/law_table.hpp"
#include "math/single.hpp"

// The laws for one contact at a time, as a device's traversals call them.

namespace scree {

/// The numbers at the start of a material's row, in a table that has whole records for each.
template <class Constants, class Real>
SCREE_PORTABLE Constants look_up(const Record* table, int material) {
  std::array<Real, sizeof(Constants) / sizeof(Real)> numbers;
  const auto* row = reinterpret_cast<const double*>(table + records_for(numbers.size()) * material);
  for (std::size_t k = 0; k < numbers.size(); ++k) numbers[k] = row[k];
  return std::bit_cast<Constants>(numbers);
}

/// The laws that a kernel is compiled for. The plain ones leave out liquid bridges and normal laws
/// with history. Most scripts need no others, and their kernels take fewer of a GPU's registers.
enum class LawSet : std::uint8_t { plain, all };

template <class Role>
inline constexpr bool is_plain_law = !ActsAcrossGaps<typename Role::Law> &&
                                     (history_width<typename Role::Law>() == 0 ||
                                      Role::kind == tangential_kind || Role::kind == rolling_kind);

/// Calls `action` with the precision and the set of laws of a model, as `std::integral_constant`s.
template <class Action>
void with_precision_and_laws(const ContactModel& model, const Action& action) {
  with_precision(model.precision(), [&](auto precision) {
    if (model.has_plain_laws()) {
      action(precision, std::integral_constant<LawSet, LawSet::plain>());
    } else {
      action(precision, std::integral_constant<LawSet, LawSet::all>());
    }
  });
}

/// Applies a law if it is of the `kind`, which is a place in `law_kinds`, and says whether it was.
template <LawSet laws, int kind, class Real>
SCREE_PORTABLE bool apply_law(const LawData& data, LawArguments<Real> arguments, int material,
                              Record* history) {
  bool is_applied = false;
  with_choice(data.law, [&]<class Role>(const Role& role) {
    if constexpr (Role::kind == law_kinds[kind] && (laws == LawSet::all || is_plain_law<Role>)) {
      using Law = typename Role::Law;
      constexpr int width = history_width<Law>();
      Record* const own = history + data.history_slot;
      std::array<RecordOf<Real>, width> kept{};
      for (int r = 0; r < width; ++r) kept[r] = {narrowed<Real>(own[r].vector), own[r].scalar};
      arguments.history = kept.data();
      role(arguments,
           look_up<typename Law::template Constants<Real>, Real>(data.constants.data(), material));
      for (int r = 0; arguments.evaluation.advances && r < width; ++r)
        own[r] = {widened(kept[r].vector), widened(kept[r].scalar)};
      is_applied = true;
    }
  });
  return is_applied;
}

/// Takes a contact through the laws, and advances its `history`.
template <LawSet laws, class Real>
SCREE_PORTABLE Response<Real> respond(const ContactModel::View& model, Contact<Real> contact,
                                      int material, const Evaluation& evaluation, Record* history,
                                      Wetting<Real>& wetting) {
  const int bulges = laws == LawSet::all ? model.gaps.bulges : -1;
  if (bulges >= 0) add_bulges(contact.overlap, wetting.gap, narrowed<Real>(history[bulges].vector));
  Response<Real> response{};
  const LawArguments<Real> arguments{contact, evaluation, response, nullptr, &wetting};
  // A loop over the laws would hold on to all that any of them needs.
  static_assert(law_kinds.size() == 4);
  const LawData* next = model.laws;
  const LawData* const end = next + model.law_count;
  apply_law<laws, 0>(*next++, arguments, material, history);
  if (next != end && apply_law<laws, 1>(*next, arguments, material, history)) ++next;
  if (next != end && apply_law<laws, 2>(*next, arguments, material, history)) ++next;
  if (next != end) apply_law<laws, 3>(*next, arguments, material, history);
  if (bulges >= 0) clear_across_gap(response, wetting.gap);
  if (laws == LawSet::all && evaluation.advances && wetting.gap > Real(0))
    model.gaps.forget(history);
  return response;
}

}  // namespace scree
