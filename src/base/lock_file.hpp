#pragma once

#include <cstdint>
#include <string>

namespace scree {

/// Locks on the names in a folder. Each is a byte-range lock on the empty file `.scree.lock`
/// there, which NFS passes on to other nodes, and which the system drops when a process ends.
/// The output itself is never locked, so it can be read, replaced and closed freely.
///
/// Where the file cannot be made or locked, every lock is granted.
class LockFile {
 public:
  static constexpr const char* name = ".scree.lock";

  enum class Kind : std::uint8_t { shared, exclusive };

  explicit LockFile(std::string folder);
  LockFile(const LockFile&) = delete;
  LockFile& operator=(const LockFile&) = delete;
  /// The last job to leave removes the file.
  ~LockFile();

  [[nodiscard]] const std::string& folder() const { return folder_; }
  /// The file, or its folder, has been moved or removed.
  [[nodiscard]] bool is_stale() const;

  /// False if another job's lock is in the way.
  [[nodiscard]] bool lock(const std::string& file_name, Kind kind) const;
  [[nodiscard]] bool could_lock(const std::string& file_name, Kind kind) const;

 private:
  /// Returns false if that is worth another try.
  bool try_to_join();
  [[nodiscard]] bool is_at(int folder, const std::string& path) const;

  std::string folder_;
  int folder_descriptor_;
  int descriptor_ = -1;
};

}  // namespace scree
