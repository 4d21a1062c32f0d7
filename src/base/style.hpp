#pragma once

#include <string>
#include <vector>

namespace scree {

/// What a script needs to know of a body force or a mesh module that declares its own command.
struct StyleDeclaration {
  std::string name;
  /// The names of the numbers that follow it.
  std::vector<std::string> parameters;
  std::string help;
};

}  // namespace scree
