#pragma once

#include <variant>

#include "commands/common_meshes.hpp"

namespace scree::aspherix {

/// Settings that wait for a mesh to list them. Each such mesh gets its own copy.
struct MeshModule final : Part {
  std::variant<std::monostate, ServoSettings, FreeBodySettings, WearSettings> settings;
};

}  // namespace scree::aspherix
