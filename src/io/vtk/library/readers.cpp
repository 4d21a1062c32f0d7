#include <fstream>
#include <map>

#include <vtkCell.h>
#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkDataSetReader.h>
#include <vtkIdList.h>
#include <vtkInformation.h>
#include <vtkLogger.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkNew.h>
#include <vtkOBJReader.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkStringOutputWindow.h>
#include <vtkXMLGenericDataObjectReader.h>
#include <vtkXMLPolyDataReader.h>
#include <vtkXMLUnstructuredGridReader.h>

#include "base/error.hpp"
#include "base/files.hpp"
#include "io/mesh_file.hpp"
#include "io/vtk/vtk_points.hpp"

namespace scree {

namespace {

/// The library's first message, without the line on where in the library it arose.
std::string cause_in(const std::string& messages) {
  const std::size_t address_end = messages.find("): ");
  const std::size_t start =
      address_end != std::string::npos ? address_end + 3 : messages.find('\n') + 1;
  return messages.substr(start, messages.find('\n', start) - start);
}

void check_points(vtkDataSet& data, vtkIdType cell, const std::string& path) {
  const vtkNew<vtkIdList> points;
  data.GetCellPoints(cell, points);
  for (const vtkIdType point : *points) {
    if (point < 0 || point >= data.GetNumberOfPoints()) {
      throw Error("face {} of '{}' refers to a point that does not exist", cell + 1, path);
    }
  }
}

Vec3 point_of(vtkDataSet& data, vtkIdType point, const std::string& path) {
  const double* p = data.GetPoint(point);
  if (!std::isfinite(p[0] + p[1] + p[2])) {
    throw Error("'{}' has a corner that is not a number", path);
  }
  return {p[0], p[1], p[2]};
}

std::vector<Triangle> triangles_of(vtkDataSet& data, const std::string& path) {
  std::vector<Triangle> triangles;
  const vtkNew<vtkIdList> ids;
  const vtkNew<vtkPoints> points;
  for (vtkIdType k = 0; k < data.GetNumberOfCells(); ++k) {
    check_points(data, k, path);
    vtkCell* cell = data.GetCell(k);
    if (cell->GetCellDimension() == 3) {
      throw Error("'{}' has solid cells, but a wall needs a surface", path);
    }
    if (cell->GetCellDimension() != 2) continue;
    cell->Triangulate(0, ids, points);
    for (vtkIdType corner = 0; corner < ids->GetNumberOfIds(); ++corner) {
      if (corner % 3 == 0) triangles.emplace_back();
      triangles.back().corners[corner % 3] = point_of(data, ids->GetId(corner), path);
    }
  }
  if (triangles.empty()) throw Error("the file '{}' holds no face", path);
  return triangles;
}

std::vector<Tetrahedron> tetrahedra_of(vtkDataSet& data, const std::string& path) {
  std::vector<Tetrahedron> tetrahedra;
  for (vtkIdType k = 0; k < data.GetNumberOfCells(); ++k) {
    check_points(data, k, path);
    vtkCell* cell = data.GetCell(k);
    if (cell->GetCellDimension() != 3) continue;
    if (cell->GetCellType() != VTK_TETRA || cell->GetNumberOfPoints() != 4) {
      throw Error("cell {} of '{}' is not a tetrahedron", k + 1, path);
    }
    Tetrahedron& corners = tetrahedra.emplace_back();
    for (int corner = 0; corner < 4; ++corner) {
      corners[corner] = point_of(data, cell->GetPointId(corner), path);
    }
  }
  if (tetrahedra.empty()) throw Error("the file '{}' holds no tetrahedron", path);
  return tetrahedra;
}

DumpFrame frame_of_points(vtkDataSet& data, const std::string& /*path*/) {
  const std::map<std::string, std::string> of_atom_vtk{
      {"radii", "radius"}, {"velocity_lin", "v"}, {"velocity_ang", "omega"}, {"force", "f"}};
  DumpFrame frame{.columns = {"x", "y", "z"}};
  std::vector<vtkDataArray*> arrays;
  for (int k = 0; k < data.GetPointData()->GetNumberOfArrays(); ++k) {
    vtkDataArray* array = data.GetPointData()->GetArray(k);
    if (array == nullptr || array->GetName() == nullptr ||
        array->GetNumberOfTuples() != data.GetNumberOfPoints()) {
      continue;
    }
    arrays.push_back(array);
    std::string name = array->GetName();
    if (of_atom_vtk.contains(name)) name = of_atom_vtk.at(name);
    for (int component = 0; component < array->GetNumberOfComponents(); ++component) {
      frame.columns.push_back(column_name(name, component, array->GetNumberOfComponents()));
    }
  }
  for (vtkIdType point = 0; point < data.GetNumberOfPoints(); ++point) {
    const double* position = data.GetPoint(point);
    frame.values.insert(frame.values.end(), position, position + 3);
    for (vtkDataArray* array : arrays) {
      const double* tuple = array->GetTuple(point);
      frame.values.insert(frame.values.end(), tuple, tuple + array->GetNumberOfComponents());
    }
  }
  return with_ids(std::move(frame));
}

/// The object itself, unless it has blocks.
vtkDataObject* particle_block_of(vtkDataObject* object, const std::string& path) {
  auto* blocks = vtkMultiBlockDataSet::SafeDownCast(object);
  if (blocks == nullptr) return object;
  for (unsigned k = 0; k < blocks->GetNumberOfBlocks(); ++k) {
    const char* name = blocks->GetMetaData(k)->Get(vtkCompositeDataSet::NAME());
    if (name != nullptr && std::string_view(name) == "Particles") return blocks->GetBlock(k);
  }
  throw Error("'{}' has no block 'Particles'", path);
}

template <class Reader, class Convert>
auto read_with(const std::string& name, const Convert& convert) {
  const std::string path = input_path(name);
  open_to_read(path);
  const vtkNew<vtkStringOutputWindow> messages;
  vtkOutputWindow::SetInstance(messages);
  vtkLogger::SetStderrVerbosity(vtkLogger::VERBOSITY_OFF);
  const vtkNew<Reader> reader;
  reader->SetFileName(path.c_str());
  reader->Update();
  if (!messages->GetOutput().empty()) {
    throw Error("cannot read '{}': {}", path, cause_in(messages->GetOutput()));
  }
  auto* data = vtkDataSet::SafeDownCast(particle_block_of(reader->GetOutputDataObject(0), path));
  if (data == nullptr) throw Error("cannot read '{}' as a VTK file", path);
  return convert(*data, path);
}

}  // namespace

std::vector<Triangle> read_with_vtk(const std::string& path, const std::string& ending) {
  if (ending == ".obj") return read_with<vtkOBJReader>(path, triangles_of);
  if (ending == ".vtk") return read_with<vtkDataSetReader>(path, triangles_of);
  if (ending == ".vtp") return read_with<vtkXMLPolyDataReader>(path, triangles_of);
  return read_with<vtkXMLUnstructuredGridReader>(path, triangles_of);
}

DumpFrame read_vtk_points(const std::string& path) {
  // LIGGGHTS writes XML for `dump atom/vtk`, whatever the ending.
  const bool is_xml = open_to_read(path).peek() == '<';
  return is_xml ? read_with<vtkXMLGenericDataObjectReader>(path, frame_of_points)
                : read_with<vtkDataSetReader>(path, frame_of_points);
}

std::vector<Tetrahedron> read_tetrahedra(const std::string& path) {
  return read_with<vtkDataSetReader>(path, tetrahedra_of);
}

}  // namespace scree
