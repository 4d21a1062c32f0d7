#pragma once

#include <optional>
#include <vector>

#include "io/text/growing_file.hpp"
#include "io/vtk/vtk_frame.hpp"

namespace scree {

/// Which tables a VTKHDF file has, and where in them a frame lies. A frame is one part, whose cells
/// share no points.
class VtkHdfLayout {
 public:
  VtkHdfLayout(const VtkRows& rows, bool compressed);

  /// Its number, its cells, and its first row in each kind of table.
  struct Frame {
    std::int64_t number = 0;
    std::int64_t cells = 0;
    std::int64_t first_point = 0;
    std::int64_t first_offset = 0;
    std::int64_t first_value = 0;
  };
  struct Stretch {
    hdf5::Table table;
    std::int64_t first;
    std::int64_t rows;
  };
  struct Entry {
    hdf5::Table table;
    std::vector<std::int64_t> row;
  };

  /// The points, the connectivity, the offsets, and then the arrays.
  [[nodiscard]] std::vector<Stretch> bulk(const Frame& frame) const;
  /// Of the tables with one row for each frame, apart from the times.
  [[nodiscard]] std::vector<Entry> entries(const Frame& frame) const;
  [[nodiscard]] static hdf5::Table times() { return {"VTKHDF/Steps/Values", false}; }
  [[nodiscard]] static hdf5::Table next_times() { return {"VTKHDF/Steps/NextValues", false}; }

  void create(hid_t file) const;
  [[nodiscard]] bool fits(hid_t file) const;
  /// Throws unless the tables have the rows of so many frames.
  void check_tables(hid_t file, std::int64_t count) const;
  [[nodiscard]] static bool is_compressed(hid_t file);
  [[nodiscard]] static std::int64_t frame_count(hid_t file);
  /// VTK crashes on more times than frames, so both must change at once. The first of these fills a
  /// spare table with so many present times, and any new one. The second swaps the two tables and
  /// sets the count, all in one group's header.
  static void prepare_times(hid_t file, std::int64_t kept, std::optional<double> added = {});
  static void publish_times(hid_t file);
  [[nodiscard]] Frame frame_in(hid_t file, std::int64_t number) const;
  /// An empty frame that follows the file's first `count`.
  [[nodiscard]] Frame frame_after(hid_t file, std::int64_t count) const;

 private:
  [[nodiscard]] std::string data_group() const {
    return points_per_cell_ == 1 ? "PointData" : "CellData";
  }
  [[nodiscard]] std::string cell_group() const;

  int points_per_cell_;
  std::vector<VtkArray> arrays_;
  bool compressed_;
};

}  // namespace scree
