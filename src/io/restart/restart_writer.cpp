#include <filesystem>
#include <optional>

#include <unistd.h>

#include "base/files.hpp"
#include "base/finally.hpp"
#include "io/hdf5_rows.hpp"
#include "io/restart/restart_file.hpp"
#include "io/vtk/series_index.hpp"
#include "parallel/checksum.hpp"
#include "parallel/global_order.hpp"

namespace scree {

namespace {

using hdf5::checked;
using hdf5::Handle;

struct Dataset {
  /// This rank's part.
  hdf5::RowsToWrite own;
  hsize_t rows;
  std::int64_t checksum;
};

class Writer {
 public:
  /// `state` must outlive the writer.
  explicit Writer(State& state) { list(state, ""); }

  /// For the root alone: all but the values.
  void lay_out(const std::string& path) const {
    const Handle creation = hdf5::untimed(H5P_FILE_CREATE);
    Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, *creation, *Handle(hdf5::file_access())));
    hdf5::write_attribute(*file, restart_version_attribute, restart_format_version);
    for (const std::string& group : groups_) hdf5::create_group(*file, group);
    for (const Dataset& dataset : datasets_) reserve(*file, dataset);
    file.close();
  }

  [[nodiscard]] std::vector<hdf5::RowsToWrite> own_rows() const {
    std::vector<hdf5::RowsToWrite> own(datasets_.size());
    std::ranges::transform(datasets_, own.begin(), &Dataset::own);
    return own;
  }

 private:
  void list(State& state, const std::string& path) {
    std::optional<GlobalOrder> order;
    if (const std::string* ids = state.id_table()) order.emplace(keys_of(state.tables.at(*ids)));
    for (auto& entry : state.tables) {
      const std::size_t columns = entry.second.columns;
      const auto list_table = [&](auto& values) {
        if (order) values = order->arrange(std::move(values), columns);
        list(path + '/' + entry.first, values, columns, order ? &order->rows() : nullptr);
      };
      std::visit(list_table, entry.second.values);
    }
    for (const auto& [name, text] : state.texts) {
      list(fmt::format("{}/{}", path, name), text, 1, nullptr);
    }
    for (auto& [name, child] : state.children) {
      const std::string group = fmt::format("{}/{}", path, name);
      groups_.push_back(group);
      list(child, group);
    }
  }

  /// Without `rows`, the root's values count.
  template <class Container>
  void list(std::string path, const Container& values, std::size_t columns,
            const ranks::Tally* rows) {
    using Scalar = typename Container::value_type;
    Dataset dataset{{std::move(path), hdf5::type_of<Scalar>(), columns}, values.size() / columns};
    if (rows != nullptr || ranks::is_root()) dataset.own.values = std::as_bytes(std::span(values));
    const Checksum own(dataset.own.values);
    dataset.checksum = (rows != nullptr ? own.over_all_ranks() : own).value();
    if (rows != nullptr) {
      dataset.rows = rows->total;
      dataset.own.first = rows->before;
    }
    datasets_.push_back(std::move(dataset));
  }

  static std::vector<GlobalOrder::Key> keys_of(const State::Table& table) {
    const auto& ids = std::get<std::vector<std::int64_t>>(table.values);
    std::vector<GlobalOrder::Key> keys(ids.size() / table.columns);
    for (std::int64_t row = 0; row < std::ssize(keys); ++row) {
      keys[row] = {ids[row * table.columns], row};
    }
    return keys;
  }

  static void reserve(hid_t file, const Dataset& dataset) {
    const std::array<hsize_t, 2> shape{dataset.rows, dataset.own.columns};
    const Handle space(H5Screate_simple(shape[1] == 1 ? 1 : 2, shape.data(), nullptr));
    const Handle options = hdf5::untimed(H5P_DATASET_CREATE);
    checked(H5Pset_alloc_time(*options, H5D_ALLOC_TIME_EARLY));
    checked(H5Pset_fill_time(*options, H5D_FILL_TIME_NEVER));
    const Handle created(H5Dcreate2(file, dataset.own.dataset.c_str(), dataset.own.type, *space,
                                    H5P_DEFAULT, *options, H5P_DEFAULT));
    hdf5::write_attribute(*created, restart_checksum_attribute, dataset.checksum);
  }

  std::vector<std::string> groups_;
  std::vector<Dataset> datasets_;
};

}  // namespace

void write_restart_file(const std::string& path, State state) {
  note_written(path);
  if (is_dry_run()) {
    check_writable(path);
    return;
  }
  // A job that goes on from here finds all earlier frames listed.
  ranks::on_root(complete_indexes);
  hdf5::start();
  const Writer writer(state);
  const std::string draft = path + ".tmp";
  const Finally tidy_up([&] {
    if (ranks::is_root()) unlink(draft.c_str());
  });
  ranks::on_root([&] { create_folders_for(path); });
  hdf5::write_on_root(path, [&] { writer.lay_out(draft); });
  hdf5::write_from_all_ranks(draft, path, writer.own_rows());
  hdf5::sync_from_all_ranks(draft, path);
  hdf5::write_on_root(path, [&] {
    checked(std::rename(draft.c_str(), path.c_str()));
    // Some file systems cannot sync a folder. The file is whole under one name or the other anyway.
    sync_to_disk(std::filesystem::absolute(path).parent_path());
  });
}

}  // namespace scree
