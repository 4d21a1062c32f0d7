#include "walls/modules/module_styles.hpp"

namespace scree {

// The modules of LIGGGHTS and of the keyword dialect
// are not here: each has a syntax of its own in each dialect, which declares it.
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
