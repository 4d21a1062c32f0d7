#pragma once

#include <string>

namespace scree {

class Engine;
struct DumpSettings;

/// The members of a JSON object that give the units, the box and the primitive walls as they are
/// now, and the meshes that a dump with these settings holds, if there is one. All ranks call this.
std::string describe_scene(const Engine& simulation, const DumpSettings* mesh_dump);

}  // namespace scree
