#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include <hdf5.h>

#include "base/error.hpp"

namespace scree::hdf5 {

/// Call before any other use of the library.
void start();

inline void require(bool holds) {
  if (!holds) throw Error("it is incomplete or damaged");
}

template <class Status>
Status checked(Status status) {
  require(status >= 0);
  return status;
}

/// Closes an object of any kind, and returns whether that went well.
bool release(hid_t id);

/// Owns an HDF5 object of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (id_ >= 0) release(id_);
  }

  /// For what has been written to: NFS may tell of a full disk or quota only now.
  void close() { require(release(std::exchange(id_, -1))); }

  hid_t operator*() const { return id_; }

 private:
  hid_t id_;
};

/// For a file that HDF5 1.10 can read, with checksums on its structure, and with no locks.
hid_t file_access();

/// Options of creation without time stamps, so that the same content gives the same bytes.
inline Handle untimed(hid_t kind) {
  const hid_t options = checked(H5Pcreate(kind));
  checked(H5Pset_obj_track_times(options, false));
  return Handle(options);
}

inline void create_group(hid_t file, const std::string& path) {
  const Handle created(
      H5Gcreate2(file, path.c_str(), H5P_DEFAULT, *untimed(H5P_GROUP_CREATE), H5P_DEFAULT));
}

/// Runs something that writes a file, and words any failure of it.
void writing(const std::string& path, const std::function<void()>& action);
/// The same, where all ranks call it but only the root acts. An error strikes them all.
void write_on_root(const std::string& path, const std::function<void()>& action);

template <class Scalar>
hid_t type_of() {
  if constexpr (std::is_same_v<Scalar, double>) return H5T_NATIVE_DOUBLE;
  return std::is_same_v<Scalar, char> ? H5T_NATIVE_UCHAR : H5T_NATIVE_INT64;
}

inline void write_attribute(hid_t object, const char* name, std::int64_t value) {
  const Handle scalar(H5Screate(H5S_SCALAR));
  const Handle attribute(
      checked(H5Aexists(object, name)) > 0
          ? H5Aopen(object, name, H5P_DEFAULT)
          : H5Acreate2(object, name, H5T_NATIVE_INT64, *scalar, H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(*attribute, H5T_NATIVE_INT64, &value));
}

inline std::int64_t read_attribute(hid_t object, const char* name) {
  const Handle attribute(H5Aopen(object, name, H5P_DEFAULT));
  require(H5Sget_simple_extent_npoints(*Handle(H5Aget_space(*attribute))) == 1);
  std::int64_t value = 0;
  checked(H5Aread(*attribute, H5T_NATIVE_INT64, &value));
  return value;
}

}  // namespace scree::hdf5
