#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "script/source.hpp"

namespace scree {

class Archive;
class OutputFileRegistry;
struct State;

/// The root reads a script, and all ranks get the same text. With no path, it is standard input.
std::shared_ptr<const Source> read_script(const std::optional<std::string>& path);

/// The scripts that have been read, and how far, so that a resumed run can tell if they changed.
class Scripts {
 public:
  /// A file that has not changed gives the source that it gave before.
  std::shared_ptr<const Source> open(const std::string& path);
  /// The first source to be noted is the main script.
  void note_read(const std::shared_ptr<const Source>& source, std::size_t lines);

  /// Scripts that the run itself wrote, by the ledger, are not held against their files later.
  void save(State& state, Archive& archive, const OutputFileRegistry& output_files) const;
  /// A change below the last line read is taken over, into `archive`. Any other is an error.
  void load(const State& state, Archive& archive, const std::shared_ptr<const Source>& main);

 private:
  struct Entry {
    std::shared_ptr<const Source> source;
    std::size_t lines_read = 0;
  };

  std::vector<Entry> entries_;
};

}  // namespace scree
