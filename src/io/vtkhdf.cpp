#include "io/vtkhdf.hpp"

#include <algorithm>
#include <bit>

#include "core/files.hpp"
#include "core/parcel.hpp"
#include "io/vtkhdf_layout.hpp"
#include "parallel/ranks.hpp"

// The root makes room for a frame, and then each rank writes its own rows. That is parallel with
// any build of HDF5. Compressed chunks have no place until they have a size, so there the ranks
// compress, and the root writes.

namespace scree {
namespace {

using hdf5::Handle;
using Frame = VtkHdfLayout::Frame;
using Stretch = VtkHdfLayout::Stretch;
/// Integers, or the bits of doubles.
using Words = std::vector<std::int64_t>;

void change(const std::string& path, const std::function<void(hid_t)>& action) {
  ranks::on_root([&] { hdf5::writing(path, [&] { hdf5::change_growing_file(path, action); }); });
}

/// This rank's rows of one of a frame's bulk tables.
struct Share {
  /// From the frame's first row.
  std::int64_t first;
  Words words;
};

Share share_of(std::size_t table, const VtkRows& rows, std::int64_t cells_before) {
  const int each = rows.points_per_cell;
  const auto counting = [](std::int64_t first, std::int64_t count, int stride) {
    Share share{first, Words(count)};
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
  Share share{cells_before * (table == 0 ? each : 1), Words(values.size())};
  std::ranges::transform(values, share.words.begin(), [&](double value) {
    return array.integer ? std::llround(value) : std::bit_cast<std::int64_t>(value);
  });
  return share;
}

/// Hands whole chunks to the ranks in turn, an even number to each, and compresses this rank's.
std::vector<std::byte> compress(const Stretch& stretch, const Share& share) {
  const auto columns = static_cast<std::int64_t>(stretch.table.columns);
  const auto chunk_rows = static_cast<std::int64_t>(stretch.table.chunk_rows);
  const std::int64_t chunks = (stretch.rows + chunk_rows - 1) / chunk_rows;
  const auto start_for = [&](int rank) {
    const std::int64_t row = ranks::start_of_part(chunks, rank) * chunk_rows - share.first;
    return share.words.begin() +
           std::clamp(row * columns, std::int64_t{0}, std::ssize(share.words));
  };
  ranks::Mail<std::int64_t> mail(ranks::count());
  for (int rank = 0; rank < ranks::count(); ++rank) {
    mail[rank].assign(start_for(rank), start_for(rank + 1));
  }
  const Words own = ranks::deliver(std::move(mail));

  Parcel parcel;
  for (std::span rest(own); !rest.empty();) {
    const std::size_t size = std::min<std::size_t>(rest.size(), chunk_rows * columns);
    parcel.put_text(hdf5::compress_chunk(stretch.table, std::as_bytes(rest.first(size))));
    rest = rest.subspan(size);
  }
  return parcel.release();
}

void write_compressed(const std::string& path, const std::vector<Stretch>& stretches,
                      const VtkRows& rows, std::int64_t cells_before) {
  for (std::size_t k = 0; k < stretches.size(); ++k) {
    const hdf5::Table& table = stretches[k].table;
    const std::vector<std::byte> own = compress(stretches[k], share_of(k, rows, cells_before));
    hsize_t next_row = stretches[k].first;
    ranks::funnel({reinterpret_cast<const char*>(own.data()), own.size()},
                  [&](std::string_view bytes) {
                    const std::span<const std::byte> received = std::as_bytes(std::span(bytes));
                    Parcel chunks({received.begin(), received.end()});
                    const auto write_all = [&](hid_t file) {
                      for (; !chunks.empty(); next_row += table.chunk_rows) {
                        hdf5::write_chunk(file, table, next_row, chunks.take_text());
                      }
                    };
                    if (!chunks.empty()) {
                      hdf5::writing(path, [&] { hdf5::change_growing_file(path, write_all); });
                    }
                  });
  }
}

void write_plain(const std::string& path, const std::vector<Stretch>& stretches,
                 const VtkRows& rows, std::int64_t cells_before) {
  hdf5::start();
  const Handle file(hdf5::open_growing_file(path, true));
  for (std::size_t k = 0; k < stretches.size(); ++k) {
    const Share share = share_of(k, rows, cells_before);
    hdf5::write_rows(*file, stretches[k].table, stretches[k].first + share.first,
                     std::as_bytes(std::span(share.words)));
  }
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
  const Handle old(hdf5::open_growing_file(path, false));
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

struct Survey {
  bool compressed;
  bool was_interrupted;
  std::int64_t earlier_frames;
  bool has_later_frames;
};

Survey survey(const std::string& path, const VtkRows& rows, double time) {
  try {
    const Handle file(hdf5::open_growing_file(path, false));
    if (!VtkHdfLayout(rows, false).fits(*file)) throw Error("it holds other arrays");
    std::vector<double> times(hdf5::rows_in(*file, VtkHdfLayout::times()));
    hdf5::read_rows(*file, VtkHdfLayout::times(), 0, std::as_writable_bytes(std::span(times)));

    const auto later = std::ranges::lower_bound(times, time);
    return {VtkHdfLayout::is_compressed(*file), hdf5::was_interrupted(*file), later - times.begin(),
            later != times.end()};
  } catch (const Error& error) {
    throw Error("cannot go on with '{}': {}; move it away", path, error.what());
  }
}

}  // namespace

void start_vtkhdf(const std::string& path, const VtkRows& rows, bool compressed) {
  hdf5::start();
  const VtkHdfLayout layout(rows, compressed);
  ranks::on_root([&] {
    create_folders_for(path);
    hdf5::writing(
        path, [&] { hdf5::create_growing_file(path, [&](hid_t file) { layout.create(file); }); });
  });
}

void continue_vtkhdf(const std::string& path, const VtkRows& rows, double time) {
  hdf5::start();
  ranks::on_root([&] {
    const Survey found = survey(path, rows, time);
    const VtkHdfLayout layout(rows, found.compressed);
    hdf5::writing(path, [&] {
      if (found.was_interrupted) salvage(path, layout, found.earlier_frames);
      // Untouched, the file gets the bytes of an unbroken run.
      if (found.was_interrupted || !found.has_later_frames) return;
      // The bulk of dropped frames stays, and is written over.
      hdf5::change_growing_file(
          path, [&](hid_t file) { VtkHdfLayout::prepare_times(file, found.earlier_frames); });
      hdf5::change_growing_file(path, VtkHdfLayout::publish_times);
    });
  });
}

void add_vtkhdf_frame(const std::string& path, const VtkRows& rows, double time) {
  const ranks::Tally cells = ranks::tally(rows.count());
  struct {
    Frame frame;
    bool compressed = false;
  } plan;
  change(path, [&](hid_t file) {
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
  });
  plan = ranks::gather(plan)[0];

  const std::vector<Stretch> stretches = VtkHdfLayout(rows, plan.compressed).bulk(plan.frame);
  if (plan.compressed) {
    write_compressed(path, stretches, rows, cells.before);
  } else {
    ranks::fail_together(
        [&] { hdf5::writing(path, [&] { write_plain(path, stretches, rows, cells.before); }); });
  }

  change(path, VtkHdfLayout::publish_times);
}

}  // namespace scree
