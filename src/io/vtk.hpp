#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "geometry/bounds.hpp"

// The only door to the VTK library. It gives bytes, so that Scree sees any failure to write them.
namespace scree {

enum class VtkKind : std::uint8_t { legacy, xml_polydata, xml_unstructured };

/// From the ending of a file name. Throws if it is none that can be written.
VtkKind vtk_kind(const std::string& path);

struct VtkFormat {
  VtkKind kind;
  bool binary;
};

struct VtkArray {
  std::string name;
  int components = 1;
  bool integer = false;
  std::vector<double> values;
};

/// Vertices with point data, or triangles with cell data. Cells share no points.
struct VtkCells {
  int points_per_cell;
  std::vector<Vec3> points;
  std::vector<VtkArray> arrays;
};

std::string to_vtk(const VtkCells& cells, VtkFormat format);
std::string to_vtk(const Bounds& box, VtkFormat format);

}  // namespace scree
