#include "io/growing_file.hpp"

#include <array>
#include <cstdio>

#include <unistd.h>
#include <zlib.h>

#include "core/finally.hpp"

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

/// `move` is `H5Dread` or `H5Dwrite`.
template <class Byte, class Move>
void transfer(hid_t file, const Table& table, hsize_t first, std::span<Byte> values, Move move) {
  if (values.empty()) return;
  const Handle dataset = open_table(file, table.path);
  const std::array<hsize_t, 2> start{first, 0};
  const std::array<hsize_t, 2> shape{values.size() / value_bytes / table.columns, table.columns};
  const Handle in_file(H5Dget_space(*dataset));
  checked(
      H5Sselect_hyperslab(*in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  const Handle in_memory(H5Screate_simple(dimensions(table), shape.data(), nullptr));
  checked(move(*dataset, type_in(table), *in_memory, *in_file, H5P_DEFAULT, values.data()));
}

void mark(hid_t file, bool is_changing) {
  write_attribute(file, changing_attribute, is_changing ? 1 : 0);
  checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
}

}  // namespace

void create_growing_file(const std::string& path, const std::function<void(hid_t)>& fill) {
  const std::string draft = path + ".tmp";
  const Finally tidy_up([&] { unlink(draft.c_str()); });
  {
    const Handle access(file_access());
    checked(H5Pset_libver_bounds(*access, H5F_LIBVER_EARLIEST, H5F_LIBVER_V110));
    const Handle file(H5Fcreate(draft.c_str(), H5F_ACC_TRUNC, *untimed(H5P_FILE_CREATE), *access));
    mark(*file, false);
  }
  change_growing_file(draft, fill);
  checked(std::rename(draft.c_str(), path.c_str()));
}

hid_t open_growing_file(const std::string& path, bool writes) {
  const Handle access(file_access());
  // With either buffer, a process would write back bytes that are its neighbour's.
  if (writes) checked(H5Pset_cache(*access, 0, 0, 0, 1));
  checked(H5Pset_sieve_buf_size(*access, 0));
  return H5Fopen(path.c_str(), writes ? H5F_ACC_RDWR : H5F_ACC_RDONLY, *access);
}

void change_growing_file(const std::string& path, const std::function<void(hid_t)>& change) {
  const Handle file(open_growing_file(path, true));
  mark(*file, true);
  change(*file);
  // The library would record the new length before the file has it, and readers refuse that.
  hsize_t length = 0;
  checked(H5Fget_filesize(*file, &length));
  checked(truncate(path.c_str(), static_cast<off_t>(length)));
  checked(H5Fflush(*file, H5F_SCOPE_GLOBAL));
  mark(*file, false);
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
  return H5Lexists(file, table.path.c_str(), H5P_DEFAULT) > 0 &&
         shape_of(*open_table(file, table.path))[1] == table.columns;
}

hsize_t rows_in(hid_t file, const Table& table) {
  return shape_of(*open_table(file, table.path))[0];
}

void set_rows(hid_t file, const Table& table, hsize_t rows) {
  const std::array<hsize_t, 2> shape{rows, table.columns};
  checked(H5Dset_extent(*open_table(file, table.path), shape.data()));
}

void write_rows(hid_t file, const Table& table, hsize_t first, std::span<const std::byte> values) {
  transfer(file, table, first, values, H5Dwrite);
}

void read_rows(hid_t file, const Table& table, hsize_t first, std::span<std::byte> values) {
  transfer(file, table, first, values, H5Dread);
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

void write_chunk(hid_t file, const Table& table, hsize_t first, std::string_view compressed) {
  const std::array<hsize_t, 2> start{first, 0};
  checked(H5Dwrite_chunk(*open_table(file, table.path), H5P_DEFAULT, 0, start.data(),
                         compressed.size(), compressed.data()));
}

}  // namespace scree::hdf5
