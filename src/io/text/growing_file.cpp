#include "io/text/growing_file.hpp"

#include <array>
#include <cstdio>

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/finally.hpp"

namespace scree::hdf5 {
namespace {

constexpr const char* changing_attribute = "scree_is_changing";
constexpr std::size_t value_bytes = 8;
/// Shuffled doubles hardly shrink any further with more effort.
constexpr int compression_level = 1;

hid_t type_in(const Table& table) { return table.integer ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE; }
int dimensions(const Table& table) { return table.columns > 1 ? 2 : 1; }

Handle open_table(hid_t file, const std::string& path) {
  return Handle(H5Dopen2(file, path.c_str(), H5P_DEFAULT));
}

std::array<hsize_t, 2> shape_of(hid_t dataset) {
  const Handle space(H5Dget_space(dataset));
  require(H5Sget_simple_extent_ndims(*space) <= 2);
  std::array<hsize_t, 2> shape{0, 1};
  checked(H5Sget_simple_extent_dims(*space, shape.data(), nullptr));
  return shape;
}

void mark(hid_t file, bool is_changing) {
  write_attribute(file, changing_attribute, is_changing ? 1 : 0);
  checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
}

hid_t open_file(const std::string& path, unsigned mode) {
  return H5Fopen(path.c_str(), mode, *Handle(file_access()));
}

hid_t open_marked(const std::string& path, std::uintmax_t room) {
  if (room > 0) {
    Handle file(open_file(path, H5F_ACC_RDWR));
    write_attribute(*file, changing_attribute, 1);
    file.close();
    // HDF5 records a new length before the file has it, and readers refuse a file that is shorter
    // than its record. A longer one is valid, so the frames do not depend on HDF5 cutting it back.
    struct stat status{};
    checked(stat(path.c_str(), &status));
    checked(truncate(path.c_str(), status.st_size + static_cast<off_t>(room)));
  }
  return open_file(path, H5F_ACC_RDWR);
}

}  // namespace

void create_growing_file(const std::string& path, const std::function<void(hid_t)>& fill) {
  const std::string draft = path + ".tmp";
  const Finally tidy_up([&] { unlink(draft.c_str()); });
  const Handle access(file_access());
  checked(H5Pset_libver_bounds(*access, H5F_LIBVER_EARLIEST, H5F_LIBVER_V110));
  Handle file(H5Fcreate(draft.c_str(), H5F_ACC_TRUNC, *untimed(H5P_FILE_CREATE), *access));
  mark(*file, false);
  file.close();
  Change change(draft);
  fill(change.file());
  change.finish();
  checked(std::rename(draft.c_str(), path.c_str()));
}

hid_t open_to_read(const std::string& path) { return open_file(path, H5F_ACC_RDONLY); }

Change::Change(const std::string& path, std::uintmax_t room) : file_(open_marked(path, room)) {
  if (room == 0) mark(*file_, true);
}

void Change::finish() {
  checked(H5Fflush(*file_, H5F_SCOPE_GLOBAL));
  write_attribute(*file_, changing_attribute, 0);
  file_.close();
}

bool was_interrupted(hid_t file) { return read_attribute(file, changing_attribute) != 0; }

void create_table(hid_t file, const Table& table) {
  const std::array<hsize_t, 2> shape{0, table.columns};
  const std::array<hsize_t, 2> most{H5S_UNLIMITED, table.columns};
  const std::array<hsize_t, 2> chunk{table.chunk_rows, table.columns};
  const Handle options = untimed(H5P_DATASET_CREATE);
  checked(H5Pset_chunk(*options, dimensions(table), chunk.data()));
  if (table.compressed) {
    checked(H5Pset_shuffle(*options));
    checked(H5Pset_deflate(*options, compression_level));
  } else {
    checked(H5Pset_alloc_time(*options, H5D_ALLOC_TIME_EARLY));
    checked(H5Pset_fill_time(*options, H5D_FILL_TIME_NEVER));
  }
  const Handle space(H5Screate_simple(dimensions(table), shape.data(), most.data()));
  const Handle created(H5Dcreate2(file, table.path.c_str(), type_in(table), *space, H5P_DEFAULT,
                                  *options, H5P_DEFAULT));
}

bool is_compressed(hid_t file, const std::string& path) {
  return checked(H5Pget_nfilters(*Handle(H5Dget_create_plist(*open_table(file, path))))) > 0;
}

bool has_table(hid_t file, const Table& table) {
  if (H5Lexists(file, table.path.c_str(), H5P_DEFAULT) <= 0) return false;
  const Handle dataset = open_table(file, table.path);
  return shape_of(*dataset)[1] == table.columns &&
         H5Tequal(*Handle(H5Dget_type(*dataset)), type_in(table)) > 0;
}

hsize_t rows_in(hid_t file, const Table& table) {
  return shape_of(*open_table(file, table.path))[0];
}

void set_rows(hid_t file, const Table& table, hsize_t rows) {
  const std::array<hsize_t, 2> shape{rows, table.columns};
  checked(H5Dset_extent(*open_table(file, table.path), shape.data()));
}

RowsToWrite rows_for(const Table& table, hsize_t first, std::span<const std::byte> values) {
  return {table.path, type_in(table), table.columns, first, values};
}

void write_rows(hid_t file, const Table& table, hsize_t first, std::span<const std::byte> values) {
  move_rows(file, rows_for(table, first, values));
}

void read_rows(hid_t file, const Table& table, hsize_t first, std::span<std::byte> values) {
  move_rows(file, RowsToRead{table.path, type_in(table), table.columns, first, values});
}

std::string compress_chunk(const Table& table, std::span<const std::byte> values) {
  // The shuffle filter puts all first bytes first, then all second ones, and so on.
  const std::size_t capacity = table.chunk_rows * table.columns;
  std::vector<Bytef> shuffled(capacity * value_bytes);
  for (std::size_t k = 0; k < values.size(); ++k) {
    shuffled[k % value_bytes * capacity + k / value_bytes] = static_cast<Bytef>(values[k]);
  }
  uLongf size = compressBound(shuffled.size());
  std::string bytes(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(bytes.data()), &size, shuffled.data(), shuffled.size(),
                compression_level) != Z_OK) {
    throw std::bad_alloc();
  }
  bytes.resize(size);
  return bytes;
}

void write_chunk(hid_t file, const Table& table, hsize_t first,
                 std::span<const std::byte> compressed) {
  const std::array<hsize_t, 2> start{first, 0};
  checked(H5Dwrite_chunk(*open_table(file, table.path), H5P_DEFAULT, 0, start.data(),
                         compressed.size(), compressed.data()));
}

}  // namespace scree::hdf5
