#include <algorithm>
#include <charconv>
#include <filesystem>
#include <sstream>

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkIntArray.h>
#include <vtkLongLongArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataWriter.h>
#include <vtkRectilinearGrid.h>
#include <vtkRectilinearGridWriter.h>
#include <vtkSmartPointer.h>
#include <vtkUnstructuredGrid.h>
#include <vtkXMLDataElement.h>
#include <vtkXMLImageDataWriter.h>
#include <vtkXMLPolyDataWriter.h>
#include <vtkXMLRectilinearGridWriter.h>
#include <vtkXMLUnstructuredGridWriter.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "io/vtk.hpp"

namespace scree {
namespace {

template <class Writer>
std::string write(vtkDataObject* data, bool binary) {
  const vtkNew<Writer> writer;
  writer->SetInputData(data);
  writer->WriteToOutputStringOn();
  constexpr bool legacy = std::is_base_of_v<vtkDataWriter, Writer>;
  if constexpr (legacy) {
    writer->SetHeader(vtk_title);
    writer->SetFileType(binary ? VTK_BINARY : VTK_ASCII);
  } else {
    writer->SetDataMode(binary ? Writer::Binary : Writer::Ascii);
    // Doubles hardly shrink, so more effort would only cost time.
    writer->SetCompressionLevel(1);
  }
  if (writer->Write() == 0) throw Error("the VTK library could not write the frame");
  if constexpr (legacy) {
    return writer->GetOutputStdString();
  } else {
    return writer->GetOutputString();
  }
}

bool is_wide(const VtkArray& array) {
  return array.integer && (array.wide || !fit_32_bits(array.values));
}

/// With the digits that the library gives, but several times sooner than its `printf`.
std::string as_text(const VtkArray& array) {
  constexpr std::size_t per_line = 9;
  constexpr std::size_t longest = 24;
  std::string text(longest * array.values.size(), ' ');
  char* end = text.data();
  for (std::size_t k = 0; k < array.values.size(); ++k) {
    const double value = array.values[k];
    if (array.integer) {
      end = std::to_chars(end, end + longest, static_cast<std::int64_t>(value)).ptr;
    } else {
      end = std::to_chars(end, end + longest, array.single ? static_cast<float>(value) : value,
                          std::chars_format::general, array.single ? 6 : 11)
                .ptr;
    }
    ++end;
    if (k % per_line == per_line - 1) *end++ = '\n';
  }
  text.resize(end - text.data());
  return text;
}

vtkSmartPointer<vtkDataArray> convert(const VtkArray& array) {
  vtkSmartPointer<vtkDataArray> result;

  if (array.single) {
    result = vtkSmartPointer<vtkFloatArray>::New();
  } else if (!array.integer) {
    result = vtkSmartPointer<vtkDoubleArray>::New();
  } else if (!is_wide(array)) {
    result = vtkSmartPointer<vtkIntArray>::New();
  } else {
    result = vtkSmartPointer<vtkLongLongArray>::New();
  }
  result->SetName(array.name.c_str());
  result->SetNumberOfComponents(array.components);
  const vtkIdType tuples = std::ssize(array.values) / array.components;
  result->SetNumberOfTuples(tuples);
  for (vtkIdType k = 0; k < tuples; ++k) result->SetTuple(k, &array.values[k * array.components]);
  return result;
}

/// Opens up the part of the legacy writer that encodes one array.
class ArrayWriter : public vtkDataWriter {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming): vtkNew calls this
  static ArrayWriter* New() {
    auto* writer = new ArrayWriter;
    writer->InitializeObjectBase();
    return writer;
  }
  using vtkDataWriter::WriteArray;
};

/// The library writes names into XML as they are.
void add_arrays(vtkDataSetAttributes& data, const std::vector<VtkArray>& arrays, bool for_xml) {
  for (const VtkArray& array : arrays) {
    const vtkSmartPointer<vtkDataArray> converted = convert(array);
    if (for_xml) converted->SetName(escaped_for_xml(array.name).c_str());
    data.AddArray(converted);
  }
}

void fill(vtkPointSet& set, vtkCellArray& connectivity, const VtkCells& cells, VtkKind kind) {
  const vtkNew<vtkPoints> points;
  for (const Vec3& point : cells.points) {
    const vtkIdType number = points->InsertNextPoint(point.x, point.y, point.z);
    if (number % cells.points_per_cell == 0) connectivity.InsertNextCell(cells.points_per_cell);
    connectivity.InsertCellPoint(number);
  }
  set.SetPoints(points);
  vtkDataSetAttributes* data =
      set.GetAttributes(cells.points_per_cell == 1 ? vtkDataObject::POINT : vtkDataObject::CELL);
  add_arrays(*data, cells.arrays, kind != VtkKind::legacy);
}

}  // namespace

bool has_vtk_library() { return true; }

std::string to_vtk(const VtkCells& cells, VtkFormat format) {
  const vtkNew<vtkCellArray> connectivity;
  if (format.kind == VtkKind::xml_unstructured) {
    const vtkNew<vtkUnstructuredGrid> grid;
    fill(*grid, *connectivity, cells, format.kind);
    grid->SetCells(std::array{VTK_VERTEX, VTK_LINE, VTK_TRIANGLE}[cells.points_per_cell - 1],
                   connectivity);
    return write<vtkXMLUnstructuredGridWriter>(grid, format.binary);
  }
  const vtkNew<vtkPolyData> data;
  fill(*data, *connectivity, cells, format.kind);
  if (cells.points_per_cell == 1) data->SetVerts(connectivity);
  if (cells.points_per_cell == 2) data->SetLines(connectivity);
  if (cells.points_per_cell == 3) data->SetPolys(connectivity);
  return format.kind == VtkKind::legacy ? write<vtkPolyDataWriter>(data, format.binary)
                                        : write<vtkXMLPolyDataWriter>(data, format.binary);
}

std::string to_vtk(const Bounds& box, VtkFormat format) {
  const auto ends = [&](int axis) { return convert({.values = {box.low[axis], box.high[axis]}}); };
  const vtkNew<vtkRectilinearGrid> grid;
  grid->SetDimensions(2, 2, 2);
  grid->SetXCoordinates(ends(0));
  grid->SetYCoordinates(ends(1));
  grid->SetZCoordinates(ends(2));
  return format.kind == VtkKind::legacy ? write<vtkRectilinearGridWriter>(grid, format.binary)
                                        : write<vtkXMLRectilinearGridWriter>(grid, format.binary);
}

std::string to_vti(const Bounds& box, const std::array<int, 3>& cells,
                   const std::vector<VtkArray>& arrays, bool binary) {
  const vtkNew<vtkImageData> image;
  image->SetDimensions(cells[0] + 1, cells[1] + 1, cells[2] + 1);
  image->SetOrigin(box.low.x, box.low.y, box.low.z);
  image->SetSpacing(box.size().x / cells[0], box.size().y / cells[1], box.size().z / cells[2]);
  add_arrays(*image->GetCellData(), arrays, true);
  return write<vtkXMLImageDataWriter>(image, binary);
}

std::string to_vtm(const std::vector<std::pair<std::string, std::string>>& blocks) {
  const vtkNew<vtkXMLDataElement> list;
  list->SetName("vtkMultiBlockDataSet");
  for (const auto& [name, path] : blocks) {
    const vtkNew<vtkXMLDataElement> block;
    block->SetName("DataSet");
    block->SetIntAttribute("index", list->GetNumberOfNestedElements());
    block->SetAttribute("name", name.c_str());
    block->SetAttribute("file", path.c_str());
    list->AddNestedElement(block);
  }
  const vtkNew<vtkXMLDataElement> file;
  file->SetName("VTKFile");
  file->SetAttribute("type", list->GetName());
  file->SetAttribute("version", "1.0");
  file->AddNestedElement(list);
  std::ostringstream text;
  text << "<?xml version=\"1.0\"?>\n";
  file->PrintXML(text, vtkIndent());
  return std::move(text).str();
}

std::pair<std::string, std::string> to_legacy_vtk(const VtkArray& array, bool binary) {
  const vtkNew<ArrayWriter> writer;
  writer->SetFileType(VTK_BINARY);
  // For text, the library is asked only what it calls the type.
  const VtkArray empty{.integer = array.integer, .wide = is_wide(array), .single = array.single};
  const vtkSmartPointer<vtkDataArray> data = convert(binary ? array : empty);
  std::ostringstream stream;
  writer->WriteArray(&stream, data->GetDataType(), data, "%s\n", data->GetNumberOfTuples(),
                     array.components);
  std::string text = std::move(stream).str();
  // More values may follow, and in binary nothing may come between.
  text.pop_back();
  const std::size_t line_end = text.find('\n');
  return {text.substr(0, line_end), binary ? text.substr(line_end + 1) : as_text(array)};
}

}  // namespace scree
