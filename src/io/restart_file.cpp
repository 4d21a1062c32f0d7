#include "io/restart_file.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>

#include <hdf5.h>

#include "core/files.hpp"

namespace scree {
namespace {

constexpr const char* version_attribute = "scree_restart_format";

template <class Status>
Status checked(Status status) {
  if (status < 0) throw Error("it is incomplete or damaged");
  return status;
}

/// Owns an HDF5 object of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

template <class Scalar>
hid_t type_of() {
  if constexpr (std::is_same_v<Scalar, double>) return H5T_NATIVE_DOUBLE;
  return std::is_same_v<Scalar, char> ? H5T_NATIVE_UCHAR : H5T_NATIVE_INT64;
}

template <class Scalar>
void write_dataset(hid_t group, const std::string& name, std::span<const Scalar> values,
                   std::size_t columns) {
  constexpr hsize_t rows_per_chunk = 16384;
  const int rank = columns == 1 ? 1 : 2;
  const std::array<hsize_t, 2> shape{values.size() / columns, columns};
  const Handle space(H5Screate_simple(rank, shape.data(), nullptr));
  const Handle options(H5Pcreate(H5P_DATASET_CREATE));
  // Without time stamps, the same state gives the same bytes.
  checked(H5Pset_obj_track_times(*options, false));
  if (!values.empty()) {
    const std::array<hsize_t, 2> chunk{std::min(shape[0], rows_per_chunk), columns};
    checked(H5Pset_chunk(*options, rank, chunk.data()));
    checked(H5Pset_fletcher32(*options));
  }
  const Handle dataset(H5Dcreate2(group, name.c_str(), type_of<Scalar>(), *space, H5P_DEFAULT,
                                  *options, H5P_DEFAULT));
  checked(H5Dwrite(*dataset, type_of<Scalar>(), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
}

void write_group(hid_t group, const State& state) {
  for (const auto& entry : state.tables) {
    std::visit(
        [&](const auto& values) {
          write_dataset(group, entry.first, std::span(values), entry.second.columns);
        },
        entry.second.values);
  }
  for (const auto& [name, text] : state.texts) write_dataset(group, name, std::span(text), 1);
  const Handle options(H5Pcreate(H5P_GROUP_CREATE));
  checked(H5Pset_obj_track_times(*options, false));
  for (const auto& [name, child] : state.children) {
    write_group(*Handle(H5Gcreate2(group, name.c_str(), H5P_DEFAULT, *options, H5P_DEFAULT)),
                child);
  }
}

void write_file(const std::string& path, const State& state) {
  const Handle creation(H5Pcreate(H5P_FILE_CREATE));
  checked(H5Pset_obj_track_times(*creation, false));
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  // From this version on, the structure of a file has checksums too.
  checked(H5Pset_libver_bounds(*access, H5F_LIBVER_V110, H5F_LIBVER_V110));
  const Handle file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, *creation, *access));
  const Handle scalar(H5Screate(H5S_SCALAR));
  const Handle version(
      H5Acreate2(*file, version_attribute, H5T_NATIVE_INT, *scalar, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(*version, H5T_NATIVE_INT, &restart_format_version));
  write_group(*file, state);
  checked(H5Fflush(*file, H5F_SCOPE_GLOBAL));
}

template <class Container>
Container read_values(hid_t dataset, std::size_t count) {
  Container values(count, 0);
  checked(H5Dread(dataset, type_of<typename Container::value_type>(), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                  values.data()));
  return values;
}

void read_dataset(hid_t dataset, const std::string& name, State& state) {
  const Handle space(H5Dget_space(dataset));
  const Handle type(H5Dget_type(dataset));
  std::array<hsize_t, 2> shape{1, 1};
  checked(checked(H5Sget_simple_extent_ndims(*space)) <= 2 ? 0 : -1);
  checked(H5Sget_simple_extent_dims(*space, shape.data(), nullptr));
  const std::size_t count = shape[0] * shape[1];
  if (H5Tget_class(*type) == H5T_FLOAT) {
    state.tables[name] = {read_values<std::vector<double>>(dataset, count), shape[1]};
  } else if (H5Tget_size(*type) == 1) {
    state.texts[name] = read_values<std::string>(dataset, count);
  } else {
    state.tables[name] = {read_values<std::vector<std::int64_t>>(dataset, count), shape[1]};
  }
}

State read_group(hid_t group, int depth) {
  constexpr int deepest = 16;
  H5G_info_t info{};
  checked(depth <= deepest ? H5Gget_info(group, &info) : -1);
  State state;
  for (hsize_t k = 0; k < info.nlinks; ++k) {
    const auto get_name = [&](char* name, std::size_t room) {
      return checked(
          H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, k, name, room, H5P_DEFAULT));
    };
    std::string name(get_name(nullptr, 0), '\0');
    get_name(name.data(), name.size() + 1);
    const Handle object(H5Oopen(group, name.c_str(), H5P_DEFAULT));
    if (H5Iget_type(*object) == H5I_GROUP) {
      state.children[name] = read_group(*object, depth + 1);
    } else {
      read_dataset(*object, name, state);
    }
  }
  return state;
}

State read_file_of_state(const std::string& path) {
  if (!std::ifstream(path)) throw Error("{}", std::strerror(errno));
  if (H5Fis_hdf5(path.c_str()) <= 0) {
    throw Error(
        "Scree did not write it. To bring over a LIGGGHTS restart, read it in LIGGGHTS, "
        "'write_data' there, and 'read_data' here");
  }
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  if (checked(H5Aexists(*file, version_attribute)) == 0) throw Error("it is not a restart file");
  const Handle attribute(H5Aopen(*file, version_attribute, H5P_DEFAULT));
  checked(H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute))) == 1 ? 0 : -1);
  int version = 0;
  checked(H5Aread(*attribute, H5T_NATIVE_INT, &version));
  if (version > restart_format_version) {
    throw Error("it has format {}, and this Scree reads up to format {}; use a newer one", version,
                restart_format_version);
  }
  return read_group(*file, 0);
}

}  // namespace

void write_restart_file(const std::string& path, const State& state) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  replace_file(path, [&](const std::string& draft) {
    errno = 0;
    try {
      write_file(draft, state);
    } catch (const Error&) {
      throw Error("cannot write '{}': {}", path, errno != 0 ? std::strerror(errno) : "HDF5 failed");
    }
  });
}

State read_restart_file(const std::string& path) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  try {
    return read_file_of_state(path);
  } catch (const Error& error) {
    throw Error("cannot read the restart file '{}': {}", path, error.what());
  }
}

}  // namespace scree
