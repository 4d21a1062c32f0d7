#include "core/ledger.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "core/state.hpp"
#include "core/text.hpp"

namespace scree {

namespace {

namespace fs = std::filesystem;

std::int64_t length_of(const std::string& path) {
  std::error_code error;
  const std::uintmax_t length = fs::file_size(path, error);
  return error ? 0 : static_cast<std::int64_t>(length);
}

/// Of the last bytes before `length`.
std::int64_t fingerprint_of(const std::string& path, std::int64_t length) {
  std::string bytes(std::min<std::int64_t>(length, 4096), '\0');
  if (!bytes.empty()) {
    std::ifstream(path, std::ios::binary)
        .seekg(length - std::ssize(bytes))
        .read(bytes.data(), std::ssize(bytes));
  }
  return hash_of(bytes);
}

}  // namespace

std::string Ledger::entry_for(const std::string& path, bool shared) {
  const std::int64_t length = length_of(path);
  std::ostringstream line;
  line << length << ' ' << fingerprint_of(path, length) << ' ' << shared << ' ' << std::quoted(path)
       << '\n';
  return line.str();
}

std::string Ledger::notes_file() const { return fmt::format("{}/since_{}", notes_, checkpoints_); }

std::string Ledger::copy_of(const std::string& path) const {
  return fmt::format("{}_{}", notes_file(), hash_of(path));
}

OutputFile Ledger::open(const std::string& given_path, bool append) {
  const std::string path = from_first_folder(given_path);
  const FolderVisit visit;
  if (taking_notes_ && writes_output()) take_note(path, append);
  files_.try_emplace(path, File{append}).first->second.shared &= append;
  return OutputFile(path, append);
}

void Ledger::take_note(const std::string& path, bool append) {
  if (append && !lists(path)) {
    OutputFile notes(notes_file(), true);
    notes.write(entry_for(path, true));
    notes.flush();
    sync_to_disk(notes_file());
  } else if (!append && lists(path) && fs::is_regular_file(path) && !fs::exists(copy_of(path))) {
    const std::string draft = notes_ + "/draft";
    fs::copy_file(path, draft, fs::copy_options::overwrite_existing);
    fs::rename(draft, copy_of(path));
  }
}

void Ledger::discard_notes() {
  taking_notes_ = false;
  std::error_code ignored;
  if (writes_output() && !notes_.empty()) fs::remove_all(notes_, ignored);
}

void Ledger::start_notes() {
  taking_notes_ = true;
  OutputFile(notes_file(), true).flush();
}

void Ledger::save(State& state) {
  state.put_integer("checkpoints", ++checkpoints_);
  std::string& entries = state.texts["length_fingerprint_shared_path"];
  if (!writes_output()) return;
  for (const auto& [path, file] : files_) {
    if (fs::is_regular_file(path)) sync_to_disk(path);
    entries += entry_for(path, file.shared);
  }
}

void Ledger::take_entries(std::istream&& lines, bool with_copies) {
  File file{};
  for (std::string path;
       lines >> file.length >> file.fingerprint >> file.shared >> std::quoted(path);) {
    files_.emplace(path, file);
    if (with_copies && fs::exists(copy_of(path))) {
      fs::copy_file(copy_of(path), path, fs::copy_options::overwrite_existing);
    }
  }
}

std::string Ledger::cut_back(const std::string& path, const File& file) const {
  std::string warning;
  if (file.shared) {
    const std::string keepsake = notes_ + ".cut";
    std::ofstream kept(keepsake, std::ios::binary | std::ios::app);
    kept << std::ifstream(path, std::ios::binary).seekg(file.length).rdbuf() << std::flush;
    if (!kept) throw Error("cannot write '{}': {}", keepsake, std::strerror(errno));
    warning = fmt::format("what was added to '{}' after the checkpoint has been moved to '{}'",
                          path, keepsake);
  }
  std::error_code error;
  fs::resize_file(path, file.length, error);
  if (error) throw Error("cannot cut '{}' back to the checkpoint: {}", path, error.message());
  return warning;
}

std::vector<std::string> Ledger::restore(const State& state) {
  checkpoints_ = state.integer("checkpoints");
  const bool went_on = writes_output() && fs::exists(notes_file());
  take_entries(std::istringstream(state.text("length_fingerprint_shared_path")), went_on);
  if (!writes_output()) return {};
  take_entries(std::ifstream(notes_file()), went_on);
  for (const auto& [path, file] : files_) {
    if (length_of(path) < file.length || fingerprint_of(path, file.length) == file.fingerprint) {
      continue;
    }
    throw Error("'{}' has been rewritten since the checkpoint; move it away to resume", path);
  }
  std::vector<std::string> warnings;
  for (const auto& [path, file] : files_) {
    if (length_of(path) < file.length) {
      warnings.push_back(fmt::format("'{}' has lost output from before the checkpoint", path));
    } else if (length_of(path) > file.length && (went_on || !file.shared)) {
      warnings.push_back(cut_back(path, file));
    }
  }
  std::erase(warnings, "");
  return warnings;
}

}  // namespace scree
