#pragma once

#include <optional>
#include <set>
#include <string>

#include "core/files.hpp"

namespace scree {

struct State;

/// The files that output is added to over time. A checkpoint records how long they are, so that a
/// resumed run can cut off what came later and write it again.
class Ledger {
 public:
  OutputFile open(const std::string& path, bool append);
  [[nodiscard]] bool lists(const std::string& path) const { return paths_.contains(path); }

  /// From now on, notes in this file the length of any other that is about to be added to. A
  /// checkpoint cannot know of those.
  void keep_notes_in(std::string path) { notes_ = std::move(path); }

  /// Waits until the files are on the disk. They must have been flushed.
  void save(State& state) const;
  /// Cuts the files back. Returns those that are shorter than they were.
  std::vector<std::string> restore(const State& state);

 private:
  std::set<std::string> paths_;
  std::optional<std::string> notes_;
};

}  // namespace scree
