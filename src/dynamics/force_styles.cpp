#include "dynamics/force_styles.hpp"

namespace scree {

// Outside any function, `struct Name` refers to the type that the force's own file defines.
const std::vector<ForceStyle (*)()> force_style_table{
    force_style<struct Enforce2d>,
};

std::vector<ForceStyle> force_styles() {
  std::vector<ForceStyle> styles;
  styles.reserve(force_style_table.size());
  for (const auto make : force_style_table) styles.push_back(make());
  return styles;
}

}  // namespace scree
