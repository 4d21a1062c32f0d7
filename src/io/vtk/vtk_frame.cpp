#include "io/vtk/vtk_frame.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "base/text.hpp"
#include "io/vtk/xml_array.hpp"
#include "parallel/ranks.hpp"

namespace scree {

namespace {

/// As a legacy file spells a name.
std::string as_one_word(const std::string& name) {
  std::string word;
  for (const unsigned char c : name) {
    const bool is_plain = c > ' ' && c <= '~' && c != '"' && c != '%';
    word += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return word;
}

class FrameWriter {
 public:
  FrameWriter(VtkRows rows, VtkFormat format, const ByteSink& sink, std::int64_t rows_per_piece)
      : rows_(std::move(rows)),
        format_(std::move(format)),
        sink_(sink),
        rows_per_piece_(rows_per_piece),
        columns_(3 * rows_.points_per_cell) {
    for (const VtkArray& array : rows_.arrays) {
      first_columns_.push_back(std::exchange(columns_, columns_ + array.width()));
    }
    total_ = ranks::sum(std::ssize(rows_.values) / columns_);
    for (std::size_t k = 0; k < rows_.arrays.size(); ++k) {
      VtkArray& array = rows_.arrays[k];
      if (array.integer) array.wide = ranks::any(!fit_32_bits(values_of(k, rows_.values)));
    }
    // VTK's readers of text give up at an infinity, and that of legacy files at a NaN too.
    if (!format_.binary) {
      const auto is_readable = [](double value) {
        return std::abs(value) <= std::numeric_limits<float>::max();
      };
      format_.binary = ranks::any(!std::ranges::all_of(rows_.values, is_readable));
      format_.compressor = "none";
    }
  }

  void write() {
    const bool has_words =
        std::ranges::any_of(rows_.arrays, [](const VtkArray& a) { return !a.words.empty(); });
    if (format_.kind == VtkKind::legacy && (rows_.points_per_cell == 3 || has_words)) {
      // Meshes are whole on the root anyway, and only the library writes text.
      rows_per_piece_ = std::max<std::int64_t>(1, total_);
      write_pieces();
    } else if (format_.kind == VtkKind::legacy && total_ > (format_.binary ? rows_per_piece_ : 0)) {
      write_sections();
    } else if (total_ > rows_per_piece_ && !has_words && can_be_one_xml_piece()) {
      write_one_xml_piece();
    } else {
      write_pieces();
    }
  }

  [[nodiscard]] const std::vector<VtkArray>& arrays() const { return rows_.arrays; }

 private:
  using Values = std::vector<double>;

  [[nodiscard]] Values columns_of(const Values& rows, int first, int count) const {
    return columns_in(rows, columns_, first, count);
  }

  [[nodiscard]] Values values_of(std::size_t array, const Values& rows) const {
    return columns_of(rows, first_columns_[array], rows_.arrays[array].width());
  }

  /// The root calls `consume(values, is_first, is_last)` for each piece of a table, at least once.
  template <class Consume>
  void for_each_piece(const Values& own, int columns, const Consume& consume) const {
    const std::size_t full = rows_per_piece_ * columns;
    Values piece;
    bool is_first = true;
    const std::string_view own_bytes(reinterpret_cast<const char*>(own.data()),
                                     own.size() * sizeof(double));
    ranks::funnel(own_bytes, [&](std::string_view bytes) {
      while (!bytes.empty()) {
        if (piece.size() == full) {
          consume(std::exchange(piece, {}), std::exchange(is_first, false), false);
        }
        const std::size_t count = std::min(full - piece.size(), bytes.size() / sizeof(double));
        piece.resize(piece.size() + count);
        std::memcpy(&piece[piece.size() - count], bytes.data(), count * sizeof(double));
        bytes.remove_prefix(count * sizeof(double));
      }
    });
    if (ranks::is_root()) consume(piece, is_first, true);
  }

  /// An XML file may have many pieces. The library makes a file of each, and they are spliced.
  void write_pieces() const {
    for_each_piece(rows_.values, columns_, [&](const Values& rows, bool is_first, bool is_last) {
      VtkCells cells{.points_per_cell = rows_.points_per_cell, .arrays = rows_.arrays};
      const Values points = columns_of(rows, 0, 3 * rows_.points_per_cell);
      for (std::size_t k = 0; k < points.size(); k += 3) {
        cells.points.push_back({points[k], points[k + 1], points[k + 2]});
      }
      for (std::size_t k = 0; k < cells.arrays.size(); ++k) {
        cells.arrays[k].values = values_of(k, rows);
      }
      const std::string file = to_vtk(cells, format_);
      constexpr std::string_view closing = "</Piece>";
      const std::size_t begin = is_first ? 0 : file.find("<Piece");
      const std::size_t end = is_last ? file.size() : file.rfind(closing) + closing.size();
      sink_(std::string_view(file).substr(begin, end - begin));
    });
  }

  /// Of this rank's points, among those of all ranks.
  [[nodiscard]] Values point_numbers() const {
    Values numbers(rows_.points_per_cell * rows_.values.size() / columns_);
    std::iota(numbers.begin(), numbers.end(),
              static_cast<double>(ranks::tally(std::ssize(numbers)).before));
    return numbers;
  }

  [[nodiscard]] bool can_be_one_xml_piece() const {
    int widest = 3 * rows_.points_per_cell;
    for (const VtkArray& array : rows_.arrays) widest = std::max(widest, array.width());
    return format_.kind == VtkKind::xml_polydata &&
           (!format_.binary ||
            (format_.compressor == "none" && total_ * widest <= XmlArray::most_values));
  }

  /// OVITO shows only the first piece of a file, so each array goes through the root in turn.
  void write_one_xml_piece() const {
    const int each = rows_.points_per_cell;
    const auto cells_of = [&](int corners) { return each == corners ? total_ : 0; };
    put(fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="PolyData" version="0.1" byte_order="LittleEndian" header_type="UInt32">
<PolyData>
<Piece NumberOfPoints="{}" NumberOfVerts="{}" NumberOfLines="{}" NumberOfStrips="0" NumberOfPolys="{}">
)",
                    each * total_, cells_of(1), cells_of(2), cells_of(3)));
    for (const bool of_points : {true, false}) {
      put(of_points ? "<PointData>\n" : "</PointData>\n<CellData>\n");
      for (std::size_t k = 0; k < rows_.arrays.size(); ++k) {
        const VtkArray& array = rows_.arrays[k];
        if ((each == 1 || array.on_points) != of_points) continue;
        write_xml_array(array, array.width(), values_of(k, rows_.values));
      }
    }
    put("</CellData>\n<Points>\n");
    write_xml_array({.name = "Points", .components = 3, .single = true}, 3 * each,
                    columns_of(rows_.values, 0, 3 * each));
    const char* cells = std::array{"Verts", "Lines", "Polys"}.at(each - 1);
    put(fmt::format("</Points>\n<{}>\n", cells));
    const Values numbers = point_numbers();
    Values ends;
    for (std::size_t k = 0; k < numbers.size(); k += each) ends.push_back(numbers[k] + each);
    write_xml_array({.name = "connectivity", .integer = true, .wide = true}, each, numbers);
    write_xml_array({.name = "offsets", .integer = true, .wide = true}, 1, ends);
    put(fmt::format("</{}>\n</Piece>\n</PolyData>\n</VTKFile>\n", cells));
  }

  void write_xml_array(const VtkArray& array, int width, const Values& own) const {
    XmlArray element(array, total_ * width, format_.binary);
    for_each_piece(own, width, [&](const Values& values, bool /*is_first*/, bool is_last) {
      put(element.text_of(values, is_last));
    });
  }

  /// A legacy file has no pieces, so each array goes through the root in turn. Text is sooner
  /// written this way too.
  void write_sections() const {
    put(fmt::format("# vtk DataFile Version 5.1\n{}\n{}\nDATASET POLYDATA\n", format_.title,
                    format_.binary ? "BINARY" : "ASCII"));
    const int each = rows_.points_per_cell;
    write_section(fmt::format("POINTS {}", each * total_), {.components = 3, .single = true},
                  columns_of(rows_.values, 0, 3 * each));
    const Values numbers = point_numbers();
    Values offsets;
    for (std::size_t k = 0; k < numbers.size(); k += each) offsets.push_back(numbers[k]);
    if (ranks::own() == ranks::count() - 1) offsets.push_back(static_cast<double>(each * total_));
    const VtkArray indices{.integer = true, .wide = true};
    write_section(fmt::format("{} {} {}\nOFFSETS", each == 1 ? "VERTICES" : "LINES", total_ + 1,
                              each * total_),
                  indices, offsets);
    write_section("CONNECTIVITY", indices, numbers);
    if (rows_.arrays.empty()) return;
    put(fmt::format("{}_DATA {}\nFIELD FieldData {}\n", each == 1 ? "POINT" : "CELL", total_,
                    rows_.arrays.size()));
    for (std::size_t k = 0; k < rows_.arrays.size(); ++k) {
      const VtkArray& array = rows_.arrays[k];
      write_section(fmt::format("{} {} {}", as_one_word(array.name), array.components, total_),
                    array, values_of(k, rows_.values));
    }
  }

  void write_section(const std::string& heading, VtkArray array, const Values& own) const {
    for_each_piece(own, array.components,
                   [&](const Values& values, bool is_first, bool /*is_last*/) {
                     array.values = values;
                     const auto [type, bytes] = to_legacy_vtk(array, format_.binary);
                     if (is_first) put(fmt::format("{} {}\n", heading, type));
                     put(bytes);
                   });
    put("\n");
  }

  void put(std::string_view bytes) const {
    if (ranks::is_root()) sink_(bytes);
  }

  VtkRows rows_;
  VtkFormat format_;
  const ByteSink& sink_;
  std::int64_t rows_per_piece_;
  /// Of each array, within a row.
  std::vector<int> first_columns_;
  int columns_;
  std::int64_t total_ = 0;
};

}  // namespace

int VtkRows::columns() const {
  int sum = 3 * points_per_cell;
  for (const VtkArray& array : arrays) sum += array.width();
  return sum;
}

std::vector<double> columns_in(const std::vector<double>& table, int columns, int first,
                               int count) {
  std::vector<double> values;
  values.reserve(table.size() / columns * count);
  for (std::size_t row = 0; row < table.size(); row += columns) {
    values.insert(values.end(), &table[row + first], &table[row + first] + count);
  }
  return values;
}

VtkRows write_vtk_frame(VtkRows rows, const VtkFormat& format, const ByteSink& sink,
                        std::int64_t rows_per_piece) {
  const int points_per_cell = rows.points_per_cell;
  FrameWriter writer(std::move(rows), format, sink, rows_per_piece);
  writer.write();
  return {.arrays = writer.arrays(), .points_per_cell = points_per_cell};
}

std::string to_vtk_piece_list(const VtkRows& layout, VtkKind kind, const std::string& piece) {
  std::string of_points;
  std::string of_cells;
  for (const VtkArray& array : layout.arrays) {
    (layout.points_per_cell == 1 || array.on_points ? of_points : of_cells) +=
        fmt::format("      <{} type=\"{}\" Name=\"{}\" NumberOfComponents=\"{}\"/>\n",
                    array.words.empty() ? "PDataArray" : "PArray", xml_type_of(array),
                    escaped_for_xml(array.name), array.components);
  }
  return fmt::format(R"(<?xml version="1.0"?>
<VTKFile type="{0}" version="0.1">
  <{0} GhostLevel="0">
    <PPointData>
{1}    </PPointData>
    <PCellData>
{2}    </PCellData>
    <PPoints>
      <PDataArray type="Float32" Name="Points" NumberOfComponents="3"/>
    </PPoints>
    <Piece Source="{3}"/>
  </{0}>
</VTKFile>
)",
                     kind == VtkKind::xml_polydata ? "PPolyData" : "PUnstructuredGrid", of_points,
                     of_cells, escaped_for_xml(piece));
}

}  // namespace scree
