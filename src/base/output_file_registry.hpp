#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace scree {

struct State;

/// The files that output is added to over time. A checkpoint records how they end, so that a
/// resumed run can cut off what came later and write it again.
class OutputFileRegistry {
 public:
  /// Output from before a restart is set aside first, unless it is appended to.
  OutputFile open(const std::string& given_path, bool append);
  [[nodiscard]] bool lists(const std::string& path) const {
    return files_.contains(from_first_folder(path));
  }

  /// For a file that the user has not named, such as the default log: that name, or a numbered one
  /// if another job has it.
  std::string own_name_for(const std::string& usual_path);
  /// The same path, unless `restore` has had to leave such a file to another job.
  [[nodiscard]] std::string present_name(const std::string& path) const;

  /// Sets aside what a file may hold from before a restart.
  void make_way_for(const std::string& given_path);
  /// Goes on after so many bytes of the file's text. With none given, the text is kept under
  /// another name, and the file starts anew. It stays the same file for whoever has it open.
  OutputFile take_over(const std::string& given_path, std::optional<std::int64_t> length);

  /// Between checkpoints, this folder gets what it takes to undo the opening of a file.
  void keep_notes_in(std::string folder) { notes_ = std::move(folder); }
  /// Call when a run goes on past the checkpoint that was last saved or restored.
  void start_notes();
  void discard_notes();

  /// Waits until the files are on the disk. They must have been flushed.
  void save(State& state);
  /// Puts the files back as they were, and returns warnings. If somebody else has rewritten one, it
  /// throws before it cuts any.
  std::vector<std::string> restore(const State& state);

 private:
  struct File {
    /// It was there before, so other jobs may be adding to it too.
    bool shared;
    std::int64_t length = 0;
    std::int64_t fingerprint = 0;
  };

  static std::string entry_for(const std::string& path, bool shared);
  void take_entries(std::istream&& lines);
  void leave_unnamed_files_to_others();
  void undo_openings();
  void note_move(const std::string& path, const std::string& new_name) const;
  void take_note(const std::string& path, bool append);
  [[nodiscard]] std::string notes_file() const;
  [[nodiscard]] std::string moves_file() const { return notes_file() + "_moves"; }
  [[nodiscard]] std::string copy_of(const std::string& path) const;
  [[nodiscard]] std::string cut_back(const std::string& path, const File& file) const;

  std::map<std::string, File> files_;
  /// The number that each unnamed file has got, by its usual path.
  std::map<std::string, std::int64_t> numbers_;
  std::map<std::string, std::string> new_names_;
  std::string notes_;
  bool taking_notes_ = false;
  /// Checkpoints are numbered, so that notes are never applied to the wrong one.
  std::int64_t checkpoints_ = 0;
};

}  // namespace scree
