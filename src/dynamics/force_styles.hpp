#pragma once

#include "base/style.hpp"
#include "dynamics/body_force.hpp"

namespace scree {

/// A body force that brings its own command, `fix ID group NAME numbers...`.
struct ForceStyle {
  StyleDeclaration declaration;
  std::function<std::unique_ptr<BodyForce>(Groups group, const std::vector<double>& numbers)> make;
};

/// The file of each such force defines this for its type.
template <class Force>
ForceStyle force_style();

std::vector<ForceStyle> force_styles();

}  // namespace scree
