#include "walls/modules/module_styles.hpp"

namespace scree {

// The modules of LIGGGHTS and of the keyword dialect have a syntax of their own in each, so the
// dialects declare those.
std::vector<ModuleStyle> module_styles() {
  return {
      // module_style<struct Example>(),
  };
}

}  // namespace scree
