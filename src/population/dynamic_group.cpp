#include "population/dynamic_group.hpp"

#include "base/state.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {

bool DynamicGroup::update(Particles& particles) {
  settings_.criterion.refresh();
  bool changed = false;
  for (Index i = 0; i < particles.size(); ++i) {
    const bool was_member = particles.in(i, settings_.group);
    if (was_member ==
        ((was_member && settings_.accumulates) || settings_.criterion.holds_for(particles, i))) {
      continue;
    }
    particles.groups[i] ^= settings_.group;
    changed = true;
  }
  return ranks::any(changed);
}

Edit DynamicGroup::begin_run(const EditContext& /*context*/) { return Edit::none; }

Edit DynamicGroup::edit(const EditContext& context) {
  return update(context.particles) ? Edit::change : Edit::none;
}

void DynamicGroup::save(State& state) const {
  state.put_integer("group", static_cast<std::int64_t>(settings_.group));
  save_definition(state);
}

std::string DynamicGroup::inherit(const Restart& restart) {
  restored_ = !is_redefined(restart.state);
  if (restored_) return {};
  // Any other group is chosen from scratch by its first update.
  for (Index i = 0; settings_.accumulates && i < restart.particles.size(); ++i) {
    restart.particles.groups[i] &= ~settings_.group;
  }
  return "its members";
}

}  // namespace scree
