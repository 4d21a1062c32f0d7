#pragma once

#include <string>
#include <vector>

#include "geometry/triangle.hpp"

namespace scree {

/// By the ending of the name: OBJ (`.obj`), VTK (`.vtk`, `.vtp`, `.vtu`), and otherwise STL.
/// Polygons are cut into triangles.
std::vector<Triangle> read_mesh_file(const std::string& path);

}  // namespace scree
