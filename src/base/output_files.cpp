#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include <fcntl.h>
#include <unistd.h>

#include "base/context.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/gzip_output.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

struct WrittenFiles {
  std::set<std::string> paths;
};

}  // namespace

bool is_root() { return context().is_root; }
bool writes_output() { return is_root() && !is_dry_run(); }
void set_dry_run(bool dry) { context().is_dry_run = dry; }
bool is_dry_run() { return context().is_dry_run; }

std::set<std::string>& written_files() { return context().local<WrittenFiles>().paths; }

void note_written(const std::string& path) { written_files().insert(from_first_folder(path)); }

Missing missing_if_absent(const std::string& path, int cause) {
  return cause == ENOENT ? Missing::file(path) : Missing{};
}

void fail_to_read(const std::string& path, int cause) {
  throw Error(missing_if_absent(path, cause), "cannot read '{}': {}", path, std::strerror(cause));
}

void fail_to_write(const std::string& path, int cause) {
  throw Error(missing_if_absent(path, cause), "cannot write '{}': {}", path, std::strerror(cause));
}

void check_writable(const std::string& path) {
  if (!is_root()) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail_to_write(path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return;
  if (errno != ENOENT) fail_to_write(path);
  fs::path folder = fs::path(path).parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, ignored)) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  if (access(folder.c_str(), W_OK | X_OK) != 0) fail_to_write(path);
  if (is_dry_run()) return;
  // Permissions do not tell of quotas, or of what a server refuses.
  std::string trial = folder / ".scree-XXXXXX";
  const int descriptor = mkstemp(trial.data());
  if (descriptor < 0) fail_to_write(path);
  close(descriptor);
  unlink(trial.c_str());
}

void create_folders_for(const std::string& path) {
  if (!writes_output()) return;
  const fs::path folder = fs::path(path).parent_path();
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (error) throw Error("cannot create the folder '{}': {}", folder.string(), error.message());
}

bool sync_to_disk(const std::string& path) {
  const int descriptor = open(path.c_str(), O_RDONLY);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0;
  return close(descriptor) == 0 && synced;
}

std::string with_suffix(const std::string& path, const std::string& suffix) {
  fs::path stem = fs::path(path).replace_extension();
  if (is_gzip_path(path)) stem.replace_extension();
  return stem.string() + suffix + path.substr(stem.string().size());
}

std::string numbered_path(const std::string& path, std::int64_t number) {
  return number == 1 ? path : with_suffix(path, fmt::format("_{}", number));
}

bool is_a_descriptor(const std::string& path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

bool holds_output(const std::string& path) {
  if (is_a_descriptor(path)) return false;
  std::error_code error;
  return fs::file_size(path, error) > 0 && !error;
}

std::vector<std::string> files_matching(const std::string& path) {
  std::vector<std::string> files;
  std::error_code ignored;
  const std::size_t star = path.rfind('*');
  if (star == std::string::npos) {
    if (fs::exists(path, ignored)) files.push_back(path);
    return files;
  }
  // The `*` may be in the name of a folder.
  const std::size_t first = path.rfind('/', star) + 1;
  const std::size_t last = std::min(path.find('/', star), path.size());
  const std::string folder = path.substr(0, first);
  const std::string before = path.substr(first, star - first);
  const std::string after = path.substr(star + 1, last - star - 1);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder + '.', ignored)) {
    const std::string name = entry.path().filename();
    if (name.size() <= before.size() + after.size()) continue;
    if (!name.starts_with(before) || !name.ends_with(after)) continue;
    if (name.find_first_not_of("0123456789", before.size()) < name.size() - after.size()) continue;
    const std::string file = folder + name + path.substr(last);
    if (last == path.size() || fs::exists(file, ignored)) files.push_back(file);
  }
  return files;
}

}  // namespace scree
