#pragma once

#include <functional>
#include <span>
#include <string>

#include "io/hdf5_rows.hpp"

// An HDF5 file of tables that grow, which others can read meanwhile, and after a kill. It is open
// only for a moment at a time, and it has the oldest superblock, since readers refuse a newer one
// that a killed writer has left marked as open. Its tables have the newest index, in which nothing
// moves as they grow.
namespace scree::hdf5 {

struct Table {
  std::string path;
  bool integer = true;
  hsize_t columns = 1;
  hsize_t chunk_rows = 256;
  bool compressed = false;
};

/// An empty one, under its name only once `fill` is done.
void create_growing_file(const std::string& path, const std::function<void(hid_t file)>& fill);
hid_t open_to_read(const std::string& path);

/// Has the file open to change its structure, which is for one process alone.
class Change {
 public:
  /// The file may grow by up to `room` bytes without confusing its readers.
  explicit Change(const std::string& path, std::uintmax_t room = 0);

  [[nodiscard]] hid_t file() const { return *file_; }
  /// Without this, the file counts as interrupted.
  void finish();

 private:
  Handle file_;
};

/// Whether a writer was killed within a `Change`. HDF5 then promises nothing. What the file held
/// before can usually be read, but nothing may be added.
bool was_interrupted(hid_t file);

void create_table(hid_t file, const Table& table);
bool is_compressed(hid_t file, const std::string& path);
/// Whether the file has this table, with these columns and this type.
bool has_table(hid_t file, const Table& table);
hsize_t rows_in(hid_t file, const Table& table);
void set_rows(hid_t file, const Table& table, hsize_t rows);

/// The values are 64-bit integers or doubles, as the table has them.
RowsToWrite rows_for(const Table& table, hsize_t first, std::span<const std::byte> values);
void write_rows(hid_t file, const Table& table, hsize_t first, std::span<const std::byte> values);
void read_rows(hid_t file, const Table& table, hsize_t first, std::span<std::byte> values);

/// The values of up to one chunk, as a compressed table stores them. It needs no file.
std::string compress_chunk(const Table& table, std::span<const std::byte> values);
void write_chunk(hid_t file, const Table& table, hsize_t first,
                 std::span<const std::byte> compressed);

}  // namespace scree::hdf5
