#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"

namespace scree {

std::ifstream open_to_read(const std::string& path);
std::string read_file(const std::string& path);
std::string read_stream(std::istream& stream, const std::string& name, std::size_t most_bytes);
/// By its first bytes.
void check_is_text(std::string_view bytes, const std::string& name);

bool is_utf16(std::string_view bytes);

/// Text as editors save it, made plain: no byte-order mark, UTF-16 or non-breaking spaces, and
/// every line ended by a line feed alone.
std::string plain_text(std::string bytes);

/// Processes that run together all go through the same motions, but only the root writes the
/// output. In the others, output files and the log take everything and keep nothing.
bool is_root();
bool writes_output();
/// In a dry run, no file is written and no shell is started. The screen still gets its output.
void set_dry_run(bool dry);
bool is_dry_run();

/// What has been written, or in a dry run would have been, as seen from the first working folder.
std::set<std::string>& written_files();
void note_written(const std::string& path);

/// The file, if the system's error number says that it does not exist.
Missing missing_if_absent(const std::string& path, int cause);
[[noreturn]] void fail_to_read(const std::string& path, int cause = errno);
[[noreturn]] void fail_to_write(const std::string& path, int cause = errno);
/// Throws unless the file could be written, and its folders created. It changes nothing.
void check_writable(const std::string& path);
/// An open file that is found removed after this is taken to have been removed on purpose.
void note_shell_command();
/// The suffix goes before the ending, which may be a double one such as `.csv.gz`.
std::string with_suffix(const std::string& path, const std::string& suffix);
/// `name.csv` for 1, then `name_2.csv` and so on.
std::string numbered_path(const std::string& path, std::int64_t number);

/// Keeps other jobs off a file until this one ends, and throws if one of them has it. With a `*`
/// for the step, it covers all frames. `OutputFile` and `write_whole_file` do this themselves.
void claim_output(const std::string& path);

/// Such as `/dev/stdout`, which may lead to a file that a shell or a scheduler has opened.
bool is_a_descriptor(const std::string& path);
/// Whether it is a file on a disk, and not empty.
bool holds_output(const std::string& path);
/// The files that are there under this path, with any digits in place of its last `*`.
std::vector<std::string> files_matching(const std::string& path);

/// Creates the folders that `path` lies in.
void create_folders_for(const std::string& path);

/// Waits until a file, or a folder's list of names, is on the disk.
bool sync_to_disk(const std::string& path);

/// Takes the bytes of a file, a part at a time.
using ByteSink = std::function<void(std::string_view)>;

/// A file to write, in a folder that is created if need be. Every failure is an error. If its name
/// ends in `.gz`, it is a whole gzip file after every flush.
class OutputFile {
 public:
  /// Other jobs may append to a file at the same time.
  explicit OutputFile(const std::string& path, bool append = false);
  /// For drafts and notes, which are covered by the claim on another file and are not output.
  static OutputFile scratch(const std::string& path, bool append, bool compressed = false);

  void write(std::string_view bytes);
  /// Hands everything to the system.
  void flush();
  /// A network's file system may tell of a full disk only now. The destructor does it too, but
  /// leaves its error to `check_closed_files`.
  void close();

  class Stream;

 private:
  struct Close {
    void operator()(Stream* stream) const;
  };

  OutputFile() = default;

  std::unique_ptr<Stream, Close> stream_;
};

/// Throws if a destructor has failed to close a file since the last call.
void check_closed_files();
/// Closes every `OutputFile`, and throws if that fails. They discard what they get afterwards.
void close_open_files();

/// A reader sees the old file or the new one, never a part.
void write_whole_file(const std::string& path, std::string_view bytes);

/// A script may change the working folder. This is the present one, as seen from the first.
const std::string& working_folder();
void set_working_folder(const std::string& from_first);
/// A path as it is seen from the first working folder.
std::string from_first_folder(const std::string& path);

/// Until the scope ends, the files that commands read lie in another folder than those they write.
class InputFolder {
 public:
  explicit InputFolder(std::string absolute_path);
  InputFolder(const InputFolder&) = delete;
  InputFolder& operator=(const InputFolder&) = delete;
  ~InputFolder();
};
/// Where an input file of this name is.
std::string input_path(const std::string& path);
/// As an absolute path.
std::string input_folder();

/// Works in another folder until the scope ends.
class FolderVisit {
 public:
  /// By default, the first working folder.
  explicit FolderVisit(const std::string& from_first = "") : earlier_(working_folder()) {
    set_working_folder(from_first);
  }
  FolderVisit(const FolderVisit&) = delete;
  FolderVisit& operator=(const FolderVisit&) = delete;
  ~FolderVisit();

 private:
  std::string earlier_;
};

}  // namespace scree
