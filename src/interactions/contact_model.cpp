#include "interactions/contact_model.hpp"

#include "base/error.hpp"
#include "interactions/contact_block.hpp"
#include "interactions/friction_state.hpp"
#include "interactions/laws/liquid_bridge.hpp"

namespace scree {

void ModelSettings::check() const { const ContactModel model(*this); }

ContactModel::ContactModel(const ModelSettings& settings) {
  if (!settings.laws.contains(std::string(normal_kind))) {
    throw Error("a normal law is needed, such as 'model hertz'");
  }
  Switches switches(settings.switches);
  for (const std::string_view kind : law_kinds) {
    const auto chosen = settings.laws.find(std::string(kind));
    if (chosen == settings.laws.end()) continue;
    kernels_.push_back(make_law_kernel(kind, chosen->second, switches));
    for (const std::string_view name : split_words(kernels_.back()->history_names())) {
      history_names_.emplace_back(name);
    }
  }

  for (const std::string& name : history_names_) {
    if (name == LiquidBridge::history_names) gaps_.bridge = gaps_.width;
    if (name == FrictionState::history) gaps_.friction = gaps_.width;
    ++gaps_.width;
  }
  for (const auto& [name, on] : settings.switches) {
    if (on && !switches.was_asked_for(name)) {
      throw Error("none of the chosen laws has the switch '{}'", name);
    }
  }
}

void ContactModel::prepare(const Materials& materials) {
  type_count_ = materials.type_count();
  int slot = 0;
  for (const auto& stage : kernels_) {
    stage->prepare(materials, slot);
    range_ = std::max(range_, stage->range());
    slot += static_cast<int>(split_words(stage->history_names()).size());
  }
}

void ContactModel::evaluate(ContactBlock& block, const Evaluation& evaluation) const {
  for (const auto& stage : kernels_) stage->apply(block, evaluation);
  for (int k = 0; is_wet() && evaluation.advances && k < block.size; ++k) {
    if (block.wettings[k / lanes].gap.get(k % lanes) > 0) gaps_.forget(block.history[k]);
  }
}

}  // namespace scree
