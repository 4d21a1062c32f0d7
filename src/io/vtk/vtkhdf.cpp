#include "io/vtk/vtkhdf.hpp"

#include <algorithm>
#include <bit>
#include <cerrno>

#include "base/files.hpp"
#include "io/vtk/vtkhdf_layout.hpp"
#include "parallel/ranks.hpp"
#include "parallel/relay.hpp"

// The root makes room for a frame, the ranks' rows go into it, and the root adds its time.
// Compressed chunks have no place until they have a size, so there the ranks compress, and the root
// writes.

namespace scree {
namespace {

using hdf5::Handle;
using Frame = VtkHdfLayout::Frame;
using Stretch = VtkHdfLayout::Stretch;
/// Integers, or the bits of doubles.
using Words = std::vector<std::int64_t>;

/// For the root alone.
void change(const std::string& path, std::uintmax_t room,
            const std::function<void(hid_t)>& action) {
  hdf5::writing(path, [&] {
    hdf5::Change change(path, room);
    action(change.file());
    change.finish();
  });
}

/// More than the file can grow by with a frame of so many cells.
std::uintmax_t room_for(const VtkRows& rows, std::int64_t cells) {
  const VtkHdfLayout layout(rows, false);
  std::uintmax_t values = 0;
  for (const auto& [table, first, count] : layout.bulk({.cells = cells})) {
    values += (count + 2 * table.chunk_rows) * table.columns;
  }
  // Twice, for the tables with a row for each frame, the indexes, and data that does not shrink.
  return 2 * values * sizeof(double);
}

/// This rank's rows of one of a frame's bulk tables.
struct Partition {
  /// From the frame's first row.
  std::int64_t first;
  Words words;
};

Partition share_of(std::size_t table, const VtkRows& rows, std::int64_t cells_before) {
  const int each = rows.points_per_cell;
  const auto counting = [](std::int64_t first, std::int64_t count, int stride) {
    Partition share{first, Words(count)};
    for (std::int64_t k = 0; k < count; ++k) share.words[k] = (first + k) * stride;
    return share;
  };
  if (table == 1) return counting(cells_before * each, rows.count() * each, 1);
  if (table == 2) {
    return counting(cells_before, rows.count() + (ranks::own() == ranks::count() - 1 ? 1 : 0),
                    each);
  }

  const VtkArray points{.components = 3 * each};
  const VtkArray& array = table == 0 ? points : rows.arrays[table - 3];
  int column = table == 0 ? 0 : points.components;
  for (std::size_t earlier = 3; earlier < table; ++earlier) {
    column += rows.arrays[earlier - 3].components;
  }
  const std::vector<double> values =
      columns_in(rows.values, rows.columns(), column, array.components);
  Partition share{cells_before * (table == 0 ? each : 1), Words(values.size())};
  std::ranges::transform(values, share.words.begin(), [&](double value) {
    return array.integer ? std::llround(value) : std::bit_cast<std::int64_t>(value);
  });
  return share;
}

/// Hands whole chunks to the ranks in turn, an even number to each, and compresses this rank's.
std::vector<std::string> compress(const Stretch& stretch, const Partition& share) {
  const auto columns = static_cast<std::int64_t>(stretch.table.columns);
  const auto chunk_rows = static_cast<std::int64_t>(stretch.table.chunk_rows);
  const std::int64_t chunks = (stretch.rows + chunk_rows - 1) / chunk_rows;
  const auto start_for = [&](int rank) {
    const std::int64_t row = ranks::start_of_part(chunks, rank) * chunk_rows - share.first;
    return share.words.begin() +
           std::clamp(row * columns, std::int64_t{0}, std::ssize(share.words));
  };
  ranks::PerRank<std::int64_t> messages(ranks::count());
  for (int rank = 0; rank < ranks::count(); ++rank) {
    messages[rank].assign(start_for(rank), start_for(rank + 1));
  }
  const Words own = ranks::deliver(std::move(messages));

  std::vector<std::string> compressed;
  for (std::span rest(own); !rest.empty();) {
    const std::size_t size = std::min<std::size_t>(rest.size(), chunk_rows * columns);
    compressed.push_back(hdf5::compress_chunk(stretch.table, std::as_bytes(rest.first(size))));
    rest = rest.subspan(size);
  }
  return compressed;
}

void write_compressed(const std::string& path, const std::vector<Stretch>& stretches,
                      const VtkRows& rows, const ranks::Tally& cells) {
  // First, so that the file is in mid-change for as short a time as can be.
  std::vector<std::vector<std::string>> chunks;
  chunks.reserve(stretches.size());
  for (std::size_t k = 0; k < stretches.size(); ++k) {
    chunks.push_back(compress(stretches[k], share_of(k, rows, cells.before)));
  }
  std::optional<hdf5::Change> change;
  hdf5::write_on_root(path, [&] { change.emplace(path, room_for(rows, cells.total)); });
  for (std::size_t k = 0; k < stretches.size(); ++k) {
    const hdf5::Table& table = stretches[k].table;
    std::vector<ranks::SentPiece> pieces;
    for (const std::string& chunk : chunks[k]) {
      pieces.push_back({.bytes = std::as_bytes(std::span(chunk))});
    }
    hsize_t next_row = stretches[k].first;
    ranks::send_to_root(pieces, [&](const ranks::SentPiece& chunk) {
      hdf5::writing(path, [&] { hdf5::write_chunk(change->file(), table, next_row, chunk.bytes); });
      next_row += table.chunk_rows;
    });
  }
  hdf5::write_on_root(path, [&] { change->finish(); });
}

void write_plain(const std::string& path, const std::vector<Stretch>& stretches,
                 const VtkRows& rows, std::int64_t cells_before) {
  std::vector<Partition> shares(stretches.size());
  std::vector<hdf5::RowsToWrite> own;
  for (std::size_t k = 0; k < stretches.size(); ++k) {
    shares[k] = share_of(k, rows, cells_before);
    own.push_back(hdf5::rows_for(stretches[k].table, stretches[k].first + shares[k].first,
                                 std::as_bytes(std::span(shares[k].words))));
  }
  hdf5::write_from_all_ranks(path, path, own);
}

void copy_rows(hid_t from, hid_t to, const hdf5::Table& table, hsize_t first, hsize_t rows) {
  hdf5::set_rows(to, table, first + rows);
  for (hsize_t done = 0; done < rows; done += table.chunk_rows) {
    Words words(std::min(table.chunk_rows, rows - done) * table.columns);
    hdf5::read_rows(from, table, first + done, std::as_writable_bytes(std::span(words)));
    hdf5::write_rows(to, table, first + done, std::as_bytes(std::span(words)));
  }
}

/// Writes a file's first frames into a new one, which takes its place.
void salvage(const std::string& path, const VtkHdfLayout& layout, std::int64_t count) {
  const Handle old(hdf5::open_to_read(path));
  hdf5::create_growing_file(path, [&](hid_t file) {
    layout.create(file);
    for (std::int64_t number = 0; number < count; ++number) {
      for (const Stretch& stretch : layout.bulk(layout.frame_in(*old, number))) {
        copy_rows(*old, file, stretch.table, stretch.first, stretch.rows);
      }
    }
    for (const auto& entry : layout.entries({})) copy_rows(*old, file, entry.table, 0, count);
    for (int table = 0; table < 2; ++table) {
      copy_rows(*old, file, VtkHdfLayout::times(), 0, count);
      VtkHdfLayout::publish_times(file);
    }
  });
}

struct EarlierFile {
  bool compressed;
  bool was_interrupted;
  std::int64_t earlier_frames;
  bool has_later_frames;
};

/// Throws the reason why the file cannot go on.
EarlierFile survey(const std::string& path, const VtkRows& rows, const VtkHdfContinuation& wanted) {
  const Handle file(hdf5::open_to_read(path));
  if (!VtkHdfLayout(rows, false).fits(*file)) throw Error("it holds different arrays");
  const bool compressed = VtkHdfLayout::is_compressed(*file);
  if (compressed != wanted.compressed.value_or(compressed))
    throw Error("it uses a different compressor");
  const std::int64_t count = VtkHdfLayout::frame_count(*file);
  hdf5::require(std::cmp_equal(count, hdf5::rows_in(*file, VtkHdfLayout::times())));
  std::vector<double> times(count);
  hdf5::read_rows(*file, VtkHdfLayout::times(), 0, std::as_writable_bytes(std::span(times)));

  const auto later = std::ranges::lower_bound(times, wanted.time);
  if (later != times.end() && *later < wanted.keep_before)
    throw Error("the simulated time has been set back");
  const std::int64_t kept = later - times.begin();
  VtkHdfLayout(rows, compressed).check_tables(*file, kept);
  return {compressed, hdf5::was_interrupted(*file), kept, later != times.end()};
}

}  // namespace

void start_vtkhdf(const std::string& path, const VtkRows& rows, bool compressed) {
  hdf5::start();
  const VtkHdfLayout layout(rows, compressed);
  ranks::on_root([&] { create_folders_for(path); });
  hdf5::write_on_root(
      path, [&] { hdf5::create_growing_file(path, [&](hid_t file) { layout.create(file); }); });
}

std::string continue_vtkhdf(const std::string& path, const VtkRows& rows,
                            const VtkHdfContinuation& wanted) {
  hdf5::start();
  std::string obstacle;
  ranks::on_root([&] {
    EarlierFile found{};
    try {
      found = survey(path, rows, wanted);
      errno = 0;
      if (found.was_interrupted) {
        salvage(path, VtkHdfLayout(rows, found.compressed), found.earlier_frames);
      }
    } catch (const Error& error) {
      // A copy that finds no room is no fault of the file's.
      if (found.was_interrupted && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) {
        fail_to_write(path);
      }
      obstacle = error.what();
      return;
    }
    // Untouched, the file gets the bytes of an unbroken run.
    if (found.was_interrupted || !found.has_later_frames) return;
    // The bulk of dropped frames stays, and is written over.
    change(path, room_for(rows, 0),
           [&](hid_t file) { VtkHdfLayout::prepare_times(file, found.earlier_frames); });
    change(path, 0, VtkHdfLayout::publish_times);
  });
  ranks::broadcast(obstacle);
  return obstacle;
}

void add_vtkhdf_frame(const std::string& path, const VtkRows& rows, double time) {
  const ranks::Tally cells = ranks::tally(rows.count());
  struct {
    Frame frame;
    bool compressed = false;
  } plan;
  const auto make_room = [&](hid_t file) {
    plan.compressed = VtkHdfLayout::is_compressed(file);
    const VtkHdfLayout layout(rows, plan.compressed);
    plan.frame = layout.frame_after(file, VtkHdfLayout::frame_count(file));
    plan.frame.cells = cells.total;
    for (const auto& [table, first, count] : layout.bulk(plan.frame)) {
      hdf5::set_rows(file, table, std::max<hsize_t>(hdf5::rows_in(file, table), first + count));
    }
    for (const auto& [table, row] : layout.entries(plan.frame)) {
      hdf5::set_rows(file, table, plan.frame.number + 1);
      hdf5::write_rows(file, table, plan.frame.number, std::as_bytes(std::span(row)));
    }
    VtkHdfLayout::prepare_times(file, plan.frame.number, time);
  };
  ranks::on_root([&] { change(path, room_for(rows, cells.total), make_room); });
  plan = ranks::gather(plan)[0];

  const std::vector<Stretch> stretches = VtkHdfLayout(rows, plan.compressed).bulk(plan.frame);
  if (plan.compressed) {
    write_compressed(path, stretches, rows, cells);
  } else {
    write_plain(path, stretches, rows, cells.before);
  }
  ranks::on_root([&] { change(path, 0, VtkHdfLayout::publish_times); });
}

void sync_vtkhdf(const std::string& path) { hdf5::sync_from_all_ranks(path, path); }

}  // namespace scree
