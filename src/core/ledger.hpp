#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace scree {

struct State;

/// The files that output is added to over time. A checkpoint records how they end, so that a
/// resumed run can cut off what came later and write it again.
class Ledger {
 public:
  OutputFile open(const std::string& given_path, bool append);
  [[nodiscard]] bool lists(const std::string& path) const {
    return files_.contains(from_first_folder(path));
  }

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
  void take_entries(std::istream&& lines, bool with_copies);
  void take_note(const std::string& path, bool append);
  [[nodiscard]] std::string notes_file() const;
  [[nodiscard]] std::string copy_of(const std::string& path) const;
  [[nodiscard]] std::string cut_back(const std::string& path, const File& file) const;

  std::map<std::string, File> files_;
  std::string notes_;
  bool taking_notes_ = false;
  /// Checkpoints are numbered, so that notes are never applied to the wrong one.
  std::int64_t checkpoints_ = 0;
};

}  // namespace scree
