#pragma once

#include <set>
#include <string>
#include <vector>

#include "shapes/solid_region.hpp"
#include "shapes/triangle.hpp"

namespace scree {

/// By the ending of the name: OBJ (`.obj`), VTK (`.vtk`, `.vtp`, `.vtu`), and otherwise STL.
/// Polygons are cut into triangles. Only STL takes facets to be `excluded`; see `read_stl`.
std::vector<Triangle> read_mesh_file(const std::string& path,
                                     const std::set<std::size_t>& excluded = {});

/// All of those but STL. The `ending` is in lower case.
std::vector<Triangle> read_with_vtk(const std::string& path, const std::string& ending);

/// The tetrahedra of a legacy VTK file.
std::vector<Tetrahedron> read_tetrahedra(const std::string& path);

}  // namespace scree
