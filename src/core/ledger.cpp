#include "core/ledger.hpp"

#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "core/state.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

std::int64_t length_of(const std::string& path) {
  std::error_code error;
  const std::uintmax_t length = fs::file_size(path, error);
  return error ? 0 : static_cast<std::int64_t>(length);
}

std::string entry_for(const std::string& path) {
  std::ostringstream line;
  line << length_of(path) << ' ' << std::quoted(path) << '\n';
  return line.str();
}

void read_entries(std::istream&& lines, std::map<std::string, std::int64_t>& lengths) {
  std::int64_t length = 0;
  for (std::string path; lines >> length >> std::quoted(path);) lengths.emplace(path, length);
}

}  // namespace

OutputFile Ledger::open(const std::string& path, bool append) {
  if (paths_.insert(path).second && append && notes_ && writes_output()) {
    OutputFile notes(*notes_, true);
    notes.write(entry_for(path));
    notes.flush();
    sync_to_disk(*notes_);
  }
  return OutputFile(path, append);
}

void Ledger::save(State& state) const {
  std::string& entries = state.texts["lengths"];
  if (!writes_output()) return;
  for (const std::string& path : paths_) {
    if (fs::is_regular_file(path)) sync_to_disk(path);
    entries += entry_for(path);
  }
}

std::vector<std::string> Ledger::restore(const State& state) {
  std::map<std::string, std::int64_t> lengths;
  read_entries(std::istringstream(state.text("lengths")), lengths);
  if (notes_) read_entries(std::ifstream(*notes_), lengths);
  std::vector<std::string> short_files;
  for (const auto& [path, length] : lengths) {
    paths_.insert(path);
    if (!writes_output() || length_of(path) == length) continue;
    std::error_code error;
    if (length_of(path) < length) {
      short_files.push_back(path);
    } else if (fs::resize_file(path, length, error); error) {
      throw Error("cannot cut '{}' back to the checkpoint: {}", path, error.message());
    }
  }
  return short_files;
}

}  // namespace scree
