#include "io/vtk/vtkhdf_layout.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace scree {
namespace {

using hdf5::checked;
using hdf5::Handle;
using hdf5::Table;

constexpr std::int64_t chunk_rows = 8192;
constexpr std::array<const char*, 4> cell_kinds{"Vertices", "Lines", "Polygons", "Strips"};
constexpr const char* points_path = "VTKHDF/Points";
constexpr const char* steps_path = "VTKHDF/Steps";

Table steps_table(const std::string& name, hsize_t columns = 1) {
  return {fmt::format("{}/{}", steps_path, name), true, columns};
}

void describe(hid_t group) {
  constexpr std::array<std::int64_t, 2> version{2, 0};
  constexpr hsize_t length = version.size();
  const Handle numbers(H5Acreate2(group, "Version", H5T_NATIVE_INT64,
                                  *Handle(H5Screate_simple(1, &length, nullptr)), H5P_DEFAULT,
                                  H5P_DEFAULT));
  checked(H5Awrite(*numbers, H5T_NATIVE_INT64, version.data()));

  // Some readers take nothing but ASCII of a fixed length.
  const std::string kind = "PolyData";
  const Handle text(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(*text, kind.size()));
  checked(H5Tset_strpad(*text, H5T_STR_NULLPAD));
  const Handle type(
      H5Acreate2(group, "Type", *text, *Handle(H5Screate(H5S_SCALAR)), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(*type, *text, kind.c_str()));
}

}  // namespace

VtkHdfLayout::VtkHdfLayout(const VtkRows& rows, bool compressed)
    : points_per_cell_(rows.points_per_cell), compressed_(compressed) {
  for (VtkArray array : rows.arrays) {
    std::ranges::replace_if(array.name, [](char c) { return c == '/' || c == '.'; }, '_');
    if (find_named(arrays_, array.name) != nullptr) {
      throw Error("two arrays of the VTKHDF file would both be named '{}'", array.name);
    }
    arrays_.push_back(std::move(array));
  }
}

std::string VtkHdfLayout::cell_group() const {
  return fmt::format("VTKHDF/{}", cell_kinds[points_per_cell_ - 1]);
}

std::vector<VtkHdfLayout::Stretch> VtkHdfLayout::bulk(const Frame& frame) const {
  const auto table = [&](const std::string& path, bool integer, hsize_t columns) {
    return Table{path, integer, columns, chunk_rows, compressed_};
  };
  const std::int64_t points = frame.cells * points_per_cell_;
  std::vector<Stretch> stretches{
      {table(points_path, false, 3), frame.first_point, points},
      {table(cell_group() + "/Connectivity", true, 1), frame.first_point, points},
      {table(cell_group() + "/Offsets", true, 1), frame.first_offset, frame.cells + 1}};
  for (const VtkArray& array : arrays_) {
    stretches.push_back({table(fmt::format("VTKHDF/{}/{}", data_group(), array.name), array.integer,
                               array.components),
                         frame.first_value, frame.cells});
  }
  return stretches;
}

std::vector<VtkHdfLayout::Entry> VtkHdfLayout::entries(const Frame& frame) const {
  const std::int64_t points = frame.cells * points_per_cell_;
  const auto for_own_kind = [&](std::int64_t value) {
    std::vector<std::int64_t> row(cell_kinds.size());
    row[points_per_cell_ - 1] = value;
    return row;
  };
  // A reader adds the number of earlier parts, since each has one more offset than cells.
  std::vector<Entry> all{
      {Table{"VTKHDF/NumberOfPoints"}, {points}},
      {steps_table("NumberOfParts"), {1}},
      {steps_table("PartOffsets"), {frame.number}},
      {steps_table("PointOffsets"), {frame.first_point}},
      {steps_table("CellOffsets", cell_kinds.size()),
       for_own_kind(frame.first_offset - frame.number)},
      {steps_table("ConnectivityIdOffsets", cell_kinds.size()), for_own_kind(frame.first_point)}};
  for (const char* kind : cell_kinds) {
    const std::string group = fmt::format("VTKHDF/{}", kind);
    const bool is_own = group == cell_group();
    all.push_back({Table{group + "/NumberOfCells"}, {is_own ? frame.cells : 0}});
    all.push_back({Table{group + "/NumberOfConnectivityIds"}, {is_own ? points : 0}});
    if (!is_own) all.push_back({Table{group + "/Offsets"}, {0}});
  }
  for (const VtkArray& array : arrays_) {
    all.push_back(
        {steps_table(fmt::format("{}Offsets/{}", data_group(), array.name)), {frame.first_value}});
  }
  return all;
}

void VtkHdfLayout::create(hid_t file) const {
  hdf5::create_group(file, "VTKHDF");
  // With room for all its links in its header.
  const Handle roomy = hdf5::untimed(H5P_GROUP_CREATE);
  checked(H5Pset_link_phase_change(*roomy, 16, 14));
  checked(H5Pset_est_link_info(*roomy, 16, 24));
  const Handle steps(H5Gcreate2(file, steps_path, H5P_DEFAULT, *roomy, H5P_DEFAULT));
  for (const char* group :
       {"PointData", "CellData", "Steps/PointDataOffsets", "Steps/CellDataOffsets"}) {
    hdf5::create_group(file, fmt::format("VTKHDF/{}", group));
  }
  describe(*Handle(H5Gopen2(file, "VTKHDF", H5P_DEFAULT)));
  for (const char* kind : cell_kinds) {
    const std::string group = fmt::format("VTKHDF/{}", kind);
    hdf5::create_group(file, group);
    if (group != cell_group()) hdf5::create_table(file, {group + "/Connectivity"});
  }
  for (const Stretch& stretch : bulk({})) hdf5::create_table(file, stretch.table);
  for (const Entry& entry : entries({})) hdf5::create_table(file, entry.table);
  hdf5::create_table(file, times());
  hdf5::create_table(file, next_times());
  publish_times(file);
}

bool VtkHdfLayout::fits(hid_t file) const {
  H5G_info_t group{};
  checked(H5Gget_info_by_name(file, ("VTKHDF/" + data_group()).c_str(), &group, H5P_DEFAULT));
  const Table own_cells = bulk({})[1].table;
  const bool has_points = hdf5::rows_in(file, bulk({})[0].table) > 0;
  return group.nlinks == arrays_.size() && (!has_points || hdf5::rows_in(file, own_cells) > 0) &&
         std::ranges::all_of(bulk({}),
                             [&](const Stretch& s) { return hdf5::has_table(file, s.table); });
}

void VtkHdfLayout::check_tables(hid_t file, std::int64_t count) const {
  const auto require_rows = [&](const Table& table, std::int64_t rows) {
    hdf5::require(std::cmp_greater_equal(hdf5::rows_in(file, table), rows));
  };
  require_rows(next_times(), 0);
  for (const Entry& entry : entries({})) require_rows(entry.table, count);
  if (count == 0) return;
  for (const auto& [table, first, rows] : bulk(frame_in(file, count - 1))) {
    require_rows(table, first + rows);
  }
}

bool VtkHdfLayout::is_compressed(hid_t file) { return hdf5::is_compressed(file, points_path); }

std::int64_t VtkHdfLayout::frame_count(hid_t file) {
  return hdf5::read_attribute(*Handle(H5Gopen2(file, steps_path, H5P_DEFAULT)), "NSteps");
}

void VtkHdfLayout::prepare_times(hid_t file, std::int64_t kept, std::optional<double> added) {
  // The spare table's last time may be that of a frame which was never finished.
  const auto spare = static_cast<std::int64_t>(hdf5::rows_in(file, next_times()));
  const std::int64_t first = std::max<std::int64_t>(std::min(kept, spare) - 1, 0);
  std::vector<double> tail(kept - first);
  hdf5::read_rows(file, times(), first, std::as_writable_bytes(std::span(tail)));
  if (added) tail.push_back(*added);
  hdf5::set_rows(file, next_times(), first + tail.size());
  hdf5::write_rows(file, next_times(), first, std::as_bytes(std::span(tail)));
}

void VtkHdfLayout::publish_times(hid_t file) {
  const auto count = static_cast<std::int64_t>(hdf5::rows_in(file, next_times()));
  const Handle steps(H5Gopen2(file, steps_path, H5P_DEFAULT));
  for (const auto& [from, to] :
       {std::pair{"Values", "Moving"}, {"NextValues", "Values"}, {"Moving", "NextValues"}}) {
    checked(H5Lmove(*steps, from, *steps, to, H5P_DEFAULT, H5P_DEFAULT));
  }
  hdf5::write_attribute(*steps, "NSteps", count);
}

VtkHdfLayout::Frame VtkHdfLayout::frame_in(hid_t file, std::int64_t number) const {
  const auto read = [&](const Table& table, int column = 0) {
    std::vector<std::int64_t> row(table.columns);
    hdf5::read_rows(file, table, number, std::as_writable_bytes(std::span(row)));
    return row[column];
  };
  return {.number = number,
          .cells = read({cell_group() + "/NumberOfCells"}),
          .first_point = read(steps_table("PointOffsets")),
          .first_offset =
              read(steps_table("CellOffsets", cell_kinds.size()), points_per_cell_ - 1) + number,
          .first_value = arrays_.empty() ? 0 : read(entries({}).back().table)};
}

VtkHdfLayout::Frame VtkHdfLayout::frame_after(hid_t file, std::int64_t count) const {
  if (count == 0) return {};
  // A compressed chunk is never rewritten: a kill could take the end of an earlier frame with it.
  const auto next = [&](std::int64_t end) {
    return compressed_ ? (end + chunk_rows - 1) / chunk_rows * chunk_rows : end;
  };
  const Frame last = frame_in(file, count - 1);
  // VTK 9.5 misreads a frame that starts where an empty one does.
  const std::int64_t cells = std::max<std::int64_t>(last.cells, 1);
  return {.number = count,
          .first_point = next(last.first_point + cells * points_per_cell_),
          .first_offset = next(last.first_offset + cells + 1),
          .first_value = next(last.first_value + cells)};
}

}  // namespace scree
