#include "dynamics/force_styles.hpp"

namespace scree {

std::vector<ForceStyle> force_styles() {
  return {
      force_style<struct Enforce2d>(),
  };
}

}  // namespace scree
