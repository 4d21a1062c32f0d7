#pragma once

#include <variant>

#include "commands/common_meshes.hpp"

namespace scree::aspherix {

/// Settings that wait for a mesh to list them. Each such mesh gets its own copy.
struct MeshModule final : Part {
  std::variant<std::monostate, ServoSettings, FreeBodySettings, WearSettings> settings;
  std::string last_mesh;
};

/// The ID of a mesh that has copied this module, or nothing.
inline std::string mesh_with_module(const Session& session, const std::string& id) {
  const PartList& parts = session.simulation.parts();
  const auto* module =
      parts.has(id) ? dynamic_cast<const MeshModule*>(parts.find(id).part.get()) : nullptr;
  return module != nullptr && parts.has(module->last_mesh) ? module->last_mesh : "";
}

}  // namespace scree::aspherix
