#include "base/lock_file.hpp"

#include <cerrno>
#include <chrono>
#include <thread>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.hpp"

// The locks belong to the open file (F_OFD_*). Those of a process would all be dropped whenever
// it closed any descriptor of that file.

namespace scree {
namespace {

/// Every job that uses the file has a shared lock on this byte.
constexpr off_t presence = 0;
constexpr off_t whole_file = 0;

struct flock range(int type, off_t start, off_t length) {
  struct flock bytes{};
  bytes.l_type = static_cast<short>(type);
  bytes.l_whence = SEEK_SET;
  bytes.l_start = start;
  bytes.l_len = length;
  return bytes;
}

struct flock range_of(const std::string& name, LockFile::Kind kind) {
  return range(kind == LockFile::Kind::shared ? F_RDLCK : F_WRLCK, 1 + hash_of(name) / 2, 1);
}

bool set(int descriptor, struct flock bytes) { return fcntl(descriptor, F_OFD_SETLK, &bytes) == 0; }

/// Any other failure means that there are no locks here.
bool failed_for_another_lock() { return errno == EAGAIN || errno == EACCES; }

}  // namespace

LockFile::LockFile(std::string folder)
    : folder_(std::move(folder)),
      folder_descriptor_(open(folder_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
  constexpr int most_tries = 1000;
  for (int tries = 0; tries < most_tries && !try_to_join(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

bool LockFile::try_to_join() {
  // Other jobs may hold locks on a file that is there, whatever happens to this one's.
  const bool is_new = faccessat(folder_descriptor_, name, F_OK, 0) != 0;
  descriptor_ = openat(folder_descriptor_, name, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor_ < 0) return true;
  const bool is_locked = set(descriptor_, range(F_RDLCK, presence, 1));
  const bool has_locks = is_locked || failed_for_another_lock();
  // A job that is leaving may be removing the file, or have done so.
  if (is_locked && is_at(folder_descriptor_, name)) return true;
  close(std::exchange(descriptor_, -1));
  if (!has_locks && is_new) unlinkat(folder_descriptor_, name, 0);
  return !has_locks;
}

LockFile::~LockFile() {
  if (descriptor_ >= 0) {
    // Two jobs that leave together would otherwise each leave the file to the other.
    set(descriptor_, range(F_UNLCK, 0, whole_file));
    if (set(descriptor_, range(F_WRLCK, 0, whole_file)) && is_at(folder_descriptor_, name)) {
      unlinkat(folder_descriptor_, name, 0);
    }
    close(descriptor_);
  }
  if (folder_descriptor_ >= 0) close(folder_descriptor_);
}

bool LockFile::is_at(int folder, const std::string& path) const {
  struct stat own{};
  struct stat named{};
  return fstat(descriptor_, &own) == 0 && fstatat(folder, path.c_str(), &named, 0) == 0 &&
         own.st_dev == named.st_dev && own.st_ino == named.st_ino;
}

bool LockFile::is_stale() const {
  return descriptor_ >= 0 && !is_at(AT_FDCWD, folder_ + '/' + name);
}

bool LockFile::lock(const std::string& file_name, Kind kind) const {
  return descriptor_ < 0 || set(descriptor_, range_of(file_name, kind)) ||
         !failed_for_another_lock();
}

bool LockFile::could_lock(const std::string& file_name, Kind kind) const {
  struct flock bytes = range_of(file_name, kind);
  return descriptor_ < 0 || fcntl(descriptor_, F_OFD_GETLK, &bytes) != 0 || bytes.l_type == F_UNLCK;
}

}  // namespace scree
