#include "base/fix.hpp"

#include "base/state.hpp"

namespace scree {

void Fix::save_definition(State& state) const { state.texts["definition"] = definition; }

bool Fix::is_redefined(const State& state) const {
  return state.texts.contains("definition") && state.text("definition") != definition;
}

}  // namespace scree
