#pragma once

#include <memory>

#include "base/style.hpp"
#include "walls/modules/mesh_module.hpp"

namespace scree {

/// A mesh module that brings its own commands, in both dialects.
struct ModuleStyle {
  StyleDeclaration declaration;
  std::function<std::unique_ptr<MeshModule>(const std::vector<double>& numbers)> make;
};

/// The file of each such module defines this for its type.
template <class Module>
ModuleStyle module_style();

std::vector<ModuleStyle> module_styles();

}  // namespace scree
