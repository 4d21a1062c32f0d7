#include <cerrno>
#include <fstream>

#include <sys/stat.h>

#include "base/context.hpp"
#include "base/files.hpp"
#include "base/gzip_output.hpp"
#include "base/late_failure.hpp"
#include "base/output_claims.hpp"

namespace scree {
namespace {

struct OpenFiles {
  std::set<OutputFile::Stream*> streams;
  std::int64_t shell_commands = 0;
  std::optional<std::string> failure_in_destructor;
};

OpenFiles& open_files() { return context().local<OpenFiles>(); }

bool starts_like_gzip(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return file.get() == 0x1f && file.get() == 0x8b;
}

}  // namespace

class OutputFile::Stream {
 public:
  Stream(const std::string& path, bool append, bool compressed)
      : path_(path), compressed_(compressed) {
    const bool goes_on = compressed && append && holds_output(path);
    if (goes_on && !starts_like_gzip(path)) {
      throw Error("cannot append to '{}': it is not a gzip file; rename or remove it", path);
    }
    create_folders_for(path);
    // With "e", the commands of `shell` do not inherit it.
    file_.reset(std::fopen(path.c_str(), append ? "abe" : "wbe"));
    if (!file_) fail_to_write(path);
    is_unwanted_ = has_no_name();
    needs_member_ = compressed && !goes_on;
    open_files().streams.insert(this);
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { open_files().streams.erase(this); }

  void write(std::string_view bytes) {
    if (!file_) return;
    if (!compressed_) {
      put(bytes);
      return;
    }
    // Members of one size give the same file however the ranks have cut the text into parts.
    constexpr std::size_t member_size = 1U << 20U;
    while (!bytes.empty()) {
      const std::string_view part = bytes.substr(0, member_size - text_.size());
      text_ += part;
      bytes.remove_prefix(part.size());
      if (text_.size() == member_size) put_member();
    }
  }

  void flush() {
    if (!file_) return;
    hand_over();
    const std::int64_t shell_commands = open_files().shell_commands;
    const bool after_shell = std::exchange(shell_commands_seen_, shell_commands) != shell_commands;
    if (is_unwanted_ || !has_no_name()) return;
    is_unwanted_ = true;
    if (!after_shell) throw Error("cannot write '{}': it has been removed", path_);
  }

  void close() {
    if (!file_) return;
    hand_over();
    if (std::fclose(file_.release()) != 0) fail_to_write(path_);
  }

  [[nodiscard]] bool has_failed() const { return file_ && std::ferror(file_.get()) != 0; }

 private:
  void put(std::string_view bytes) {
    if (bytes.empty()) return;
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) {
      fail_to_write(path_);
    }
  }

  void put_member() {
    needs_member_ = false;
    const std::string member = gzip_member(text_);
    text_.clear();
    put(member);
  }

  void hand_over() {
    if (needs_member_ || !text_.empty()) put_member();
    if (std::fflush(file_.get()) != 0) fail_to_write(path_);
  }

  [[nodiscard]] bool has_no_name() const {
    struct stat status{};
    return fstat(fileno(file_.get()), &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_nlink == 0;
  }

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{
      nullptr, [](std::FILE* file) { return std::fclose(file); }};
  bool compressed_;
  /// What has not been compressed yet.
  std::string text_;
  /// An empty file is no gzip file.
  bool needs_member_ = false;
  std::int64_t shell_commands_seen_ = open_files().shell_commands;
  bool is_unwanted_ = false;
};

void note_shell_command() { ++open_files().shell_commands; }

OutputFile::OutputFile(const std::string& path, bool append) {
  note_written(path);
  if (is_dry_run()) check_writable(path);
  if (!writes_output()) return;
  (append ? claim_to_append : claim_output)(path);
  stream_.reset(new Stream(path, append, is_gzip_path(path)));
}

OutputFile OutputFile::scratch(const std::string& path, bool append, bool compressed) {
  OutputFile file;
  if (writes_output()) file.stream_.reset(new Stream(path, append, compressed));
  return file;
}

void OutputFile::write(std::string_view bytes) {
  if (stream_) stream_->write(bytes);
}

void OutputFile::flush() {
  if (stream_) stream_->flush();
}

void OutputFile::close() {
  flush();
  if (stream_) stream_->close();
}

void OutputFile::Close::operator()(Stream* stream) const {
  const std::unique_ptr<Stream> owned(stream);
  try {
    if (!owned->has_failed()) owned->close();
  } catch (const std::exception& error) {
    note_late_failure(error.what());
  }
}

void note_late_failure(const std::string& message) {
  // An error that is on its way is the one to report.
  std::optional<std::string>& failure = open_files().failure_in_destructor;
  if (!failure && std::uncaught_exceptions() == 0) failure = message;
}

void check_closed_files() {
  if (const std::optional<std::string> message =
          std::exchange(open_files().failure_in_destructor, {})) {
    throw Error("{}", *message);
  }
}

void close_open_files() {
  check_closed_files();
  for (OutputFile::Stream* stream : open_files().streams) stream->close();
}

void write_whole_file(const std::string& path, std::string_view bytes) {
  note_written(path);
  if (is_dry_run()) check_writable(path);
  if (!writes_output()) return;
  claim_output(path);
  const std::string draft = path + ".tmp";
  OutputFile file = OutputFile::scratch(draft, false, is_gzip_path(path));
  file.write(bytes);
  file.close();
  if (std::rename(draft.c_str(), path.c_str()) != 0) fail_to_write(path);
}

}  // namespace scree
