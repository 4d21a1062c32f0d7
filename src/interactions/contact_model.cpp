#include "interactions/contact_model.hpp"

#include "base/error.hpp"
#include "interactions/bonds/cohesion_bond.hpp"
#include "interactions/bulge.hpp"
#include "interactions/contact_block.hpp"
#include "interactions/friction_state.hpp"
#include "interactions/laws/liquid_bridge.hpp"

namespace scree {
namespace {

/// Has `apply_laws` act on the overlaps of the bulges. The lever arms stay those of the spheres.
template <class Block, class Action>
void between_bulges(Block& block, int slot, const Action& apply_laws) {
  using Real = typename Block::Real;
  typename Block::template PerPack<Real> overlaps;
  for (int pack = 0; pack < block.packs(); ++pack) {
    const auto bulges =
        gather<Real>([&](int lane) { return block.history[pack * Block::lanes + lane] + slot; });
    overlaps[pack] = block.contacts[pack].overlap;
    add_bulges(block.contacts[pack].overlap, block.wettings[pack].gap, bulges.vector);
  }
  apply_laws();
  for (int pack = 0; pack < block.packs(); ++pack) {
    block.contacts[pack].overlap = overlaps[pack];
    clear_across_gap(block.responses[pack], block.wettings[pack].gap);
  }
}

void check_all_are_used(const ModelSettings& settings, const Switches& switches) {
  for (const auto& [name, on] : settings.switches) {
    if (on && !switches.was_asked_for(name)) {
      throw Error("none of the chosen contact laws has the option '{}'", name);
    }
  }
}

}  // namespace

void ModelSettings::check() const { const ContactModel model(*this, Precision::all_double); }

ContactModel::ContactModel(const ModelSettings& settings, Precision precision)
    : precision_(precision),
      curvature_(settings.curvature),
      resists_rolling_(settings.laws.contains(std::string(rolling_kind))),
      is_linear_(settings.is_linear()) {
  if (!settings.laws.contains(std::string(normal_kind))) {
    throw Error("a normal contact law is needed, such as 'model hertz'");
  }
  Switches switches(settings.switches);
  for (const std::string_view kind : law_kinds) {
    const auto chosen = settings.laws.find(std::string(kind));
    if (chosen == settings.laws.end()) continue;
    kernels_.push_back(make_law_kernel(kind, chosen->second, switches));
    for (const std::string_view name : split_words(kernels_.back()->history_names())) {
      history_names_.emplace_back(name);
      if (kind == normal_kind || kind == cohesion_kind) ++normal_records_;
      if (kind == rolling_kind) has_rolling_spring_ = true;
    }
  }
  is_elastic_ = normal_records_ == 0 && !settings.laws.contains(std::string(cohesion_kind));
  if (settings.laws.contains(std::string(surface_kind))) {
    history_names_.emplace_back(bulges_history);
    range_ = {1 + greatest_bulge, 1 + greatest_bulge};
    is_elastic_ = false;
  }

  for (const std::string& name : history_names_) {
    if (name == bulges_history) gaps_.bulges = gaps_.width;
    if (name == LiquidBridge::history_names) gaps_.bridge = gaps_.width;
    if (name == FrictionState::history) gaps_.friction = gaps_.width;
    ++gaps_.width;
  }
  if (gaps_.bulges >= 0 && is_wet()) {
    throw Error("liquid bridges need 'surface default'; with 'multicontact', use 'cohesion sjkr'");
  }
  if (has_bonds(settings)) check_bond_switches(switches);
  check_all_are_used(settings, switches);
}

void ContactModel::prepare(const Materials& materials) {
  type_count_ = materials.type_count();
  device_laws_.reset();
  int slot = 0;
  for (const auto& stage : kernels_) {
    stage->prepare(materials, slot);
    if (stage->range().lasts > 1) range_ = stage->range();
    slot += static_cast<int>(split_words(stage->history_names()).size());
  }
}

template <Precision of_block>
void ContactModel::evaluate(ContactBlock<of_block>& block, const Evaluation& evaluation) const {
  const auto apply_laws = [&] {
    for (const auto& stage : kernels_) stage->apply(block, evaluation);
  };
  if (gaps_.bulges < 0) {
    apply_laws();
  } else {
    between_bulges(block, gaps_.bulges, apply_laws);
  }
  for (int pack = 0; spans_gaps() && evaluation.advances && pack < block.packs(); ++pack) {
    for (unsigned apart = bits(block.wettings[pack].gap > 0.0); apart != 0; apart &= apart - 1) {
      gaps_.forget(block.history[pack * block.lanes + std::countr_zero(apart)]);
    }
  }
}

template void ContactModel::evaluate(ContactBlock<Precision::all_double>&, const Evaluation&) const;
template void ContactModel::evaluate(ContactBlock<Precision::mixed>&, const Evaluation&) const;

}  // namespace scree
