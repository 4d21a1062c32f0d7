#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/files.hpp"
#include "base/input_file.hpp"
#include "base/message_buffer.hpp"
#include "io/hdf5_rows.hpp"
#include "io/restart/restart_file.hpp"
#include "io/restart/restart_migration.hpp"
#include "parallel/checksum.hpp"
#include "parallel/ranks.hpp"

namespace scree {

namespace {

using hdf5::checked;
using hdf5::Handle;
using hdf5::require;

void check_signature(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error("{}", std::strerror(errno));
  std::string start(64, '\0');
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
  require(start.size() > signature.size());
  if (start.starts_with(signature)) return;
  const bool from_liggghts =
      start.find("LIGGGHTS") != std::string::npos || start.starts_with("LammpS");
  throw Error(
      "{}. To convert a LIGGGHTS restart file, read it in LIGGGHTS and use 'write_data' there; "
      "then use 'read_data' in Scree",
      from_liggghts ? "LIGGGHTS or LAMMPS wrote it" : "Scree did not write it");
}

int read_format(hid_t file) {
  if (checked(H5Aexists(file, restart_version_attribute)) == 0) {
    throw Error("it is not a restart file");
  }
  const std::int64_t version = hdf5::read_attribute(file, restart_version_attribute);
  if (version > restart_format_version) {
    throw Error(
        "it has format {}, and this Scree reads up to format {}; use a newer version of Scree",
        version, restart_format_version);
  }
  require(version >= 1);
  return static_cast<int>(version);
}

std::vector<std::string> names_in_group(hid_t group) {
  std::vector<std::string> names;
  const H5L_iterate_t collect = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  // Asked for any other order, HDF5 1.10 frees pointers that it never set if the group is damaged.
  checked(H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &names));
  std::ranges::sort(names);
  return names;
}

/// What the file says of a dataset.
struct Description {
  enum class Kind : std::uint8_t { text, reals, integers };

  Kind kind;
  hsize_t rows;
  hsize_t columns;
  std::int64_t checksum;
};

Description describe_dataset(hid_t dataset, hsize_t file_size) {
  const Handle space(H5Dget_space(dataset));
  const int dimensions = H5Sget_simple_extent_ndims(*space);
  require(dimensions == 1 || dimensions == 2);
  std::array<hsize_t, 2> shape{1, 1};
  checked(H5Sget_simple_extent_dims(*space, shape.data(), nullptr));
  require(shape[1] > 0 && shape[0] <= file_size / shape[1]);
  Description description{Description::Kind::integers, shape[0], shape[1],
                          hdf5::read_attribute(dataset, restart_checksum_attribute)};
  const Handle type(H5Dget_type(dataset));
  if (H5Tget_class(*type) == H5T_FLOAT) {
    description.kind = Description::Kind::reals;
  } else if (H5Tget_size(*type) == 1) {
    description.kind = Description::Kind::text;
  }
  return description;
}

/// Adds all but the values to the `outline`.
void describe_group(hid_t group, int depth, hsize_t file_size, MessageBuffer& outline) {
  constexpr int deepest = 16;
  require(depth <= deepest);
  const std::vector<std::string> names = names_in_group(group);
  outline.put(names.size());
  outline.put(std::ranges::count(names, State::id_table_key) > 0);
  for (const std::string& name : names) {
    const Handle object(H5Oopen(group, name.c_str(), H5P_DEFAULT));
    const bool is_group = H5Iget_type(*object) == H5I_GROUP;
    outline.put_text(name);
    outline.put(is_group);
    if (is_group) {
      describe_group(*object, depth + 1, file_size, outline);
    } else {
      outline.put(describe_dataset(*object, file_size));
    }
  }
}

/// The root reads the file's structure, and tells the others.
MessageBuffer read_outline(const std::string& path) {
  MessageBuffer outline;
  ranks::on_root([&] {
    check_signature(path);
    const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, *Handle(hdf5::file_access())));
    outline.put(read_format(*file));
    hsize_t file_size = 0;
    checked(H5Fget_filesize(*file, &file_size));
    describe_group(*file, 0, file_size, outline);
  });
  std::vector<std::byte> bytes = outline.release();
  ranks::broadcast(bytes);
  return MessageBuffer(std::move(bytes));
}

/// Each rank gets an even part of the rows about particles, and all of the rest.
class Reader {
 public:
  /// Makes room for the values. `state` must stay as it is until they are read.
  void plan_group(MessageBuffer& outline, const std::string& path, State& state) {
    const auto members = outline.take<std::size_t>();
    const bool spread = outline.take<bool>();
    for (std::size_t k = 0; k < members; ++k) {
      const std::string name(outline.take_text());
      const std::string member = fmt::format("{}/{}", path, name);
      if (outline.take<bool>()) {
        require(name != State::id_table_key);
        plan_group(outline, member, state.children[name]);
        continue;
      }
      const auto description = outline.take<Description>();
      if (description.kind == Description::Kind::text) {
        plan_values(member, description, false, state.texts[name]);
        continue;
      }
      require(name != State::id_table_key);
      State::Table& table = state.tables[name];
      table.columns = description.columns;
      if (description.kind == Description::Kind::integers) {
        table.values = std::vector<std::int64_t>();
      }
      std::visit([&](auto& values) { plan_values(member, description, spread, values); },
                 table.values);
    }
  }

  void read(const std::string& path) const {
    hdf5::read_on_all_ranks(path, own_rows_);
    for (const auto& [values, spread, expected, share] : targets_) {
      if (!spread) share();
      const Checksum own(values);
      require((spread ? own.over_all_ranks() : own).value() == expected);
    }
  }

 private:
  struct Target {
    std::span<std::byte> values;
    bool spread;
    std::int64_t checksum;
    /// Gives the root's values to the others.
    std::function<void()> share;
  };

  template <class Container>
  void plan_values(const std::string& path, const Description& description, bool spread,
                   Container& values) {
    const auto rows = static_cast<std::int64_t>(description.rows);
    const hsize_t first = spread ? ranks::start_of_part(rows, ranks::own()) : 0;
    const hsize_t end = spread ? ranks::start_of_part(rows, ranks::own() + 1) : rows;
    values.resize((end - first) * description.columns);
    const std::span<std::byte> bytes = std::as_writable_bytes(std::span(values));
    targets_.push_back(
        {bytes, spread, description.checksum, [&values] { ranks::broadcast(values); }});
    own_rows_.push_back({path, hdf5::type_of<typename Container::value_type>(), description.columns,
                         first, spread || ranks::is_root() ? bytes : bytes.first(0)});
  }

  std::vector<Target> targets_;
  std::vector<hdf5::RowsToRead> own_rows_;
};

void check_alignment(const State& state) {
  for (const auto& [name, child] : state.children) check_alignment(child);
  if (state.id_table() == nullptr) return;
  require(state.tables.contains(*state.id_table()));
  const State::Table& ids = state.tables.at(*state.id_table());
  require(std::holds_alternative<std::vector<std::int64_t>>(ids.values));
  for (const auto& [name, table] : state.tables) require(table.rows() == ids.rows());
}

void send_to_holders(State& state) {
  for (auto& [name, child] : state.children) send_to_holders(child);
  if (state.id_table() == nullptr) return;
  const State::Table& ids = state.tables.at(*state.id_table());
  std::vector<int> holders(ids.rows());
  for (std::size_t row = 0; row < holders.size(); ++row) {
    holders[row] =
        ranks::holder_of(std::get<std::vector<std::int64_t>>(ids.values)[row * ids.columns]);
  }
  for (auto& [name, table] : state.tables) {
    const auto send = [&, columns = table.columns]<class Scalar>(std::vector<Scalar>& values) {
      ranks::PerRank<Scalar> messages(ranks::count());
      for (std::size_t k = 0; k < values.size(); ++k) {
        messages[holders[k / columns]].push_back(values[k]);
      }
      values = ranks::deliver(std::move(messages));
    };
    std::visit(send, table.values);
  }
}

}  // namespace

State read_restart_file(const std::string& path) {
  hdf5::start();
  State state;
  try {
    MessageBuffer outline = read_outline(path);
    const int format = outline.take<int>();
    Reader reader;
    reader.plan_group(outline, "", state);
    reader.read(path);
    ranks::fail_together([&] { check_alignment(state); });
    if (ranks::count() > 1) send_to_holders(state);
    migrate(state, format);
  } catch (const Error& error) {
    throw Error("cannot read the restart file '{}': {}", path, error.what());
  }
  return state;
}

bool looks_like_a_restart_file(const std::string& path) {
  const std::string start = InputFile(path).read(64);
  return start.find('\0') != std::string::npos && !is_utf16(start);
}

}  // namespace scree
