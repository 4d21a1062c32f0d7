#include "io/hdf5_rows.hpp"

#include <array>
#include <cerrno>
#include <numeric>
#include <optional>

#include "base/files.hpp"
#include "parallel/ranks.hpp"
#include "parallel/relay.hpp"
#include "parallel/shared_file.hpp"
#include "parallel/world.hpp"

namespace scree::hdf5 {
namespace {

/// The most that the root holds of another rank's rows.
constexpr std::size_t piece_bytes = 4U << 20U;
/// Less than this goes through the root sooner than all ranks can open a file.
constexpr std::int64_t least_shared_bytes = 1U << 20U;

template <class Byte>
hid_t open_file(const std::string& path, hid_t access) {
  return H5Fopen(path.c_str(), std::is_const_v<Byte> ? H5F_ACC_RDWR : H5F_ACC_RDONLY, access);
}

template <class Byte>
std::size_t row_bytes(const Rows<Byte>& rows) {
  return rows.columns * H5Tget_size(rows.type);
}

template <class Byte>
void move_in_dataset(hid_t dataset, const Rows<Byte>& rows) {
  if (rows.values.empty()) return;
  const Handle in_file(H5Dget_space(dataset));
  const int dimensions = H5Sget_simple_extent_ndims(*in_file);
  require(dimensions == 2 || (dimensions == 1 && rows.columns == 1));
  const std::array<hsize_t, 2> start{rows.first, 0};
  const std::array<hsize_t, 2> shape{rows.values.size() / row_bytes(rows), rows.columns};
  checked(
      H5Sselect_hyperslab(*in_file, H5S_SELECT_SET, start.data(), nullptr, shape.data(), nullptr));
  const Handle in_memory(H5Screate_simple(dimensions, shape.data(), nullptr));
  if constexpr (std::is_const_v<Byte>) {
    checked(H5Dwrite(dataset, rows.type, *in_memory, *in_file, H5P_DEFAULT, rows.values.data()));
  } else {
    checked(H5Dread(dataset, rows.type, *in_memory, *in_file, H5P_DEFAULT, rows.values.data()));
  }
}

template <class Byte>
void move_in_file(hid_t file, const Rows<Byte>& rows) {
  if (rows.values.empty()) return;
  Handle dataset(H5Dopen2(file, rows.dataset.c_str(), H5P_DEFAULT));
  move_in_dataset(*dataset, rows);
  dataset.close();
}

template <class Byte>
std::vector<ranks::Piece<Byte>> pieces_of(const std::vector<Rows<Byte>>& own) {
  std::vector<ranks::Piece<Byte>> pieces;
  for (std::size_t k = 0; k < own.size(); ++k) {
    const std::size_t each = row_bytes(own[k]);
    const std::size_t most = std::max<std::size_t>(piece_bytes / each, 1) * each;
    const std::span<Byte> values = own[k].values;
    for (std::size_t done = 0; done < values.size(); done += most) {
      pieces.push_back({k, own[k].first + done / each,
                        values.subspan(done, std::min(most, values.size() - done))});
    }
  }
  return pieces;
}

template <class Byte>
Rows<Byte> rows_of(const ranks::Piece<Byte>& piece, const std::vector<Rows<Byte>>& own) {
  const Rows<Byte>& like = own[piece.table];
  return {like.dataset, like.type, like.columns, piece.first_row, piece.bytes};
}

#ifdef H5_HAVE_PARALLEL

bool is_shared(const std::string& path) { return ranks::can_share_file(path); }

/// Whether it went well on all ranks. MPI-IO names no cause, and some MPI libraries are built
/// without it, so after a failure the root tries alone.
template <class Byte>
bool move_in_parallel(const std::string& path, const std::string& name,
                      const std::vector<Rows<Byte>>& own) {
  std::vector<std::int64_t> sizes;
  sizes.reserve(own.size());
  for (const Rows<Byte>& rows : own) sizes.push_back(std::ssize(rows.values));
  ranks::add_up_each(std::span(sizes));
  if (std::reduce(sizes.begin(), sizes.end()) < least_shared_bytes || !is_shared(path))
    return false;

  // Opening and closing are collective, so a rank goes on with them even if it has failed.
  bool has_failed = false;
  const auto attempt = [&](const auto& action) {
    try {
      action();
    } catch (const Error&) {
      has_failed = true;
    }
  };
  const Handle access(file_access());
  checked(H5Pset_fapl_mpio(*access, world().work, MPI_INFO_NULL));
  std::optional<Handle> file;
  attempt([&] { file.emplace(open_file<Byte>(path, *access)); });
  if (ranks::any(has_failed)) return false;
  for (std::size_t k = 0; k < own.size(); ++k) {
    if (sizes[k] == 0) continue;
    attempt([&] {
      Handle dataset(H5Dopen2(**file, own[k].dataset.c_str(), H5P_DEFAULT));
      move_in_dataset(*dataset, own[k]);
      dataset.close();
    });
  }
  ranks::barrier();
  ranks::fail_together([&] {
    if constexpr (std::is_const_v<Byte>) {
      writing(name, [&] { file->close(); });
    } else {
      file->close();
    }
  });
  return !ranks::any(has_failed);
}

#else

bool is_shared(const std::string& /*path*/) { return false; }

template <class Byte>
bool move_in_parallel(const std::string& /*path*/, const std::string& /*name*/,
                      const std::vector<Rows<Byte>>& /*own*/) {
  return false;
}

#endif

}  // namespace

void move_rows(hid_t file, const RowsToWrite& rows) { move_in_file(file, rows); }
void move_rows(hid_t file, const RowsToRead& rows) { move_in_file(file, rows); }

void write_from_all_ranks(const std::string& target, const std::string& name,
                          const std::vector<RowsToWrite>& own) {
  if (move_in_parallel(target, name, own)) return;
  std::optional<Handle> file;
  write_on_root(name,
                [&] { file.emplace(open_file<const std::byte>(target, *Handle(file_access()))); });
  ranks::send_to_root(pieces_of(own), [&](const ranks::SentPiece& piece) {
    writing(name, [&] { move_in_file(**file, rows_of(piece, own)); });
  });
  write_on_root(name, [&] { file->close(); });
}

void read_on_all_ranks(const std::string& path, const std::vector<RowsToRead>& own) {
  if (move_in_parallel(path, path, own)) return;
  std::optional<Handle> file;
  ranks::on_root([&] { file.emplace(open_file<std::byte>(path, *Handle(file_access()))); });
  ranks::fetch_from_root(pieces_of(own), [&](const ranks::FetchedPiece& piece) {
    move_in_file(**file, rows_of(piece, own));
  });
}

void sync_from_all_ranks(const std::string& target, const std::string& name) {
  const bool has_written = is_shared(target) || ranks::is_root();
  ranks::fail_together([&] {
    // Some file systems cannot sync at all.
    if (has_written) writing(name, [&] { require(sync_to_disk(target) || errno == EINVAL); });
  });
}

}  // namespace scree::hdf5
