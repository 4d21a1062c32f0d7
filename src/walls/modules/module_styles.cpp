#include "walls/modules/module_styles.hpp"

namespace scree {

// Servos, free bodies, wear and the other motions are not here: their syntax differs between the
// dialects, so each dialect declares them itself.
const std::vector<ModuleStyle (*)()> module_style_table{
    module_style<struct Orbit>,
};

std::vector<ModuleStyle> module_styles() {
  std::vector<ModuleStyle> styles;
  styles.reserve(module_style_table.size());
  for (const auto make : module_style_table) styles.push_back(make());
  return styles;
}

}  // namespace scree
