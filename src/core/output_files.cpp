#include <cerrno>
#include <cstring>
#include <filesystem>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/files.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

bool output_is_ours = true;
bool dry_run = false;
std::int64_t shell_commands = 0;

[[noreturn]] void fail_to_write(const std::string& path, int cause = errno) {
  throw Error("cannot write '{}': {}", path, std::strerror(cause));
}

bool has_no_name(std::FILE* file) {
  struct stat status{};
  return fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0;
}

}  // namespace

void leave_output_to_another_process() { output_is_ours = false; }
bool speaks() { return output_is_ours; }
bool writes_output() { return output_is_ours && !dry_run; }
void set_dry_run(bool dry) { dry_run = dry; }
bool is_dry_run() { return dry_run; }
void note_shell_command() { ++shell_commands; }

std::set<std::string>& written_files() {
  static std::set<std::string> paths;
  return paths;
}

void note_written(const std::string& path) { written_files().insert(from_first_folder(path)); }

void check_writable(const std::string& path) {
  if (!output_is_ours) return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) fail_to_write(path, EISDIR);
  if (access(path.c_str(), W_OK) == 0) return;
  if (errno != ENOENT) fail_to_write(path);
  fs::path folder = fs::path(path).parent_path();
  while (folder.has_relative_path() && !fs::exists(folder, ignored)) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  if (access(folder.c_str(), W_OK | X_OK) != 0) fail_to_write(path);
  if (dry_run) return;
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
  close(descriptor);
  return synced;
}

std::string numbered_path(const std::string& path, std::int64_t number) {
  if (number == 1) return path;
  return fmt::format("{}_{}{}", fs::path(path).replace_extension().string(), number,
                     fs::path(path).extension().string());
}

OutputFile::OutputFile(std::string path, bool append)
    : path_(std::move(path)), shell_commands_seen_(shell_commands) {
  note_written(path_);
  if (dry_run) check_writable(path_);
  if (!writes_output()) return;
  create_folders_for(path_);
  file_.reset(std::fopen(path_.c_str(), append ? "ab" : "wb"));
  if (!file_) fail_to_write(path_);
  is_unwanted_ = has_no_name(file_.get());
}

void OutputFile::write(std::string_view bytes) {
  if (!file_ || bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail_to_write(path_);
}

void OutputFile::flush() {
  if (!file_) return;
  if (std::fflush(file_.get()) != 0) fail_to_write(path_);
  const bool after_shell = std::exchange(shell_commands_seen_, shell_commands) != shell_commands;
  if (is_unwanted_ || !has_no_name(file_.get())) return;
  is_unwanted_ = true;
  if (!after_shell) throw Error("cannot write '{}': it has been removed", path_);
}

void OutputFile::close() {
  flush();
  if (file_ && std::fclose(file_.release()) != 0) fail_to_write(path_);
}

void write_whole_file(const std::string& path, std::string_view bytes) {
  note_written(path);
  const std::string draft = path + ".tmp";
  OutputFile file(draft);
  written_files().erase(from_first_folder(draft));
  file.write(bytes);
  file.close();
  if (writes_output() && std::rename(draft.c_str(), path.c_str()) != 0) fail_to_write(path);
}

}  // namespace scree
