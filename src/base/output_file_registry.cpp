#include "base/output_file_registry.hpp"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <sstream>
#include <utility>

#include <zlib.h>

#include "base/earlier_output.hpp"
#include "base/gzip_output.hpp"
#include "base/log.hpp"
#include "base/output_claims.hpp"
#include "base/state.hpp"
#include "base/text.hpp"

namespace scree {

namespace {

namespace fs = std::filesystem;

std::int64_t length_of(const std::string& path) {
  std::error_code error;
  const std::uintmax_t length = fs::file_size(path, error);
  return error ? 0 : static_cast<std::int64_t>(length);
}

/// The last bytes before `length`.
std::string tail_of(const std::string& path, std::int64_t length) {
  std::string bytes(std::min<std::int64_t>(length, 4096), '\0');
  if (!bytes.empty()) {
    std::ifstream(path, std::ios::binary)
        .seekg(length - std::ssize(bytes))
        .read(bytes.data(), std::ssize(bytes));
  }
  return bytes;
}

std::int64_t checksum_of(const std::string& bytes) {
  return static_cast<std::int64_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

/// Release 0.1.0 recorded a 63-bit hash, in checkpoints and in the notes beside them. A migration
/// cannot convert that without the file.
bool ends_as_recorded(const std::string& path, std::int64_t length, std::int64_t fingerprint) {
  const std::string tail = tail_of(path, length);
  return fingerprint ==
         (std::in_range<std::uint32_t>(fingerprint) ? checksum_of(tail) : hash_of(tail));
}

void add_note(const std::string& path, const std::string& line) {
  OutputFile notes = OutputFile::scratch(path, true);
  notes.write(line);
  notes.close();
  sync_to_disk(path);
}

/// A server may tell only now that it had no room. Some file systems cannot sync at all.
void sync_or_fail(const std::string& path) {
  if (!fs::is_regular_file(path) || sync_to_disk(path)) return;
  if (errno != ENOSPC && errno != EDQUOT && errno != EIO) return;
  fail_to_write(path);
}

std::string in_quotes(const std::string& text) {
  std::ostringstream stream;
  stream << std::quoted(text);
  return stream.str();
}

/// The lowest from 2 on that gives the name of no file, and of no claim.
std::int64_t claim_free_number(const std::string& usual_path) {
  for (std::int64_t number = 2;; ++number) {
    const std::string path = numbered_path(usual_path, number);
    if (fs::exists(path) || !try_to_claim(path)) continue;
    note(fmt::format("'{}' belongs to another job, so this one writes '{}'", usual_path, path));
    return number;
  }
}

void cut_text(const std::string& path, std::int64_t length) {
  if (is_gzip_path(path) && length > 0) {
    cut_gzip_file(path, length);
    return;
  }
  std::error_code error;
  fs::resize_file(path, length, error);
  if (error) fail_to_write(path, error.value());
}

}  // namespace

std::string OutputFileRegistry::entry_for(const std::string& path, bool shared) {
  const std::int64_t length = length_of(path);
  std::ostringstream line;
  line << length << ' ' << checksum_of(tail_of(path, length)) << ' ' << shared << ' '
       << std::quoted(path) << '\n';
  return line.str();
}

std::string OutputFileRegistry::notes_file() const {
  return fmt::format("{}/since_{}", notes_, checkpoints_);
}

std::string OutputFileRegistry::copy_of(const std::string& path) const {
  return fmt::format("{}_{}", notes_file(), hash_of(path));
}

OutputFile OutputFileRegistry::open(const std::string& given_path, bool append) {
  const std::string path = from_first_folder(given_path);
  const FolderVisit visit;
  if (!append) claim_output(path);
  if (taking_notes_ && writes_output()) take_note(path, append);
  if (!append) make_way_for(path);
  files_.try_emplace(path, File{append}).first->second.shared &= append;
  return OutputFile(path, append);
}

void OutputFileRegistry::make_way_for(const std::string& given_path) {
  const std::string path = from_first_folder(given_path);
  const FolderVisit visit;
  if (earlier_output().may_be_in(path)) note_move(path, set_aside(path).value_or(""));
  earlier_output().take_over(path);
}

std::string OutputFileRegistry::own_name_for(const std::string& usual_path) {
  const auto [entry, is_new] = numbers_.try_emplace(from_first_folder(usual_path), 1);
  if (is_new && !try_to_claim(usual_path)) entry->second = claim_free_number(usual_path);
  return numbered_path(usual_path, entry->second);
}

std::string OutputFileRegistry::present_name(const std::string& path) const {
  const auto found = new_names_.find(path);
  return found == new_names_.end() ? path : found->second;
}

OutputFile OutputFileRegistry::take_over(const std::string& given_path,
                                         std::optional<std::int64_t> length) {
  const std::string path = from_first_folder(given_path);
  const FolderVisit visit;
  claim_output(path);
  if (writes_output() && holds_output(path)) {
    if (taking_notes_) take_note(path, false);
    if (!length) note_move(path, copy_aside(path));
    cut_text(path, length.value_or(0));
  } else {
    note_move(path, "");
  }
  earlier_output().take_over(path);
  files_.insert_or_assign(path, File{false});
  return OutputFile(path, true);
}

/// Without a new name, there was nothing to keep.
void OutputFileRegistry::note_move(const std::string& path, const std::string& new_name) const {
  if (taking_notes_) add_note(moves_file(), in_quotes(path) + ' ' + in_quotes(new_name) + '\n');
}

void OutputFileRegistry::take_note(const std::string& path, bool append) {
  if (append && !lists(path)) {
    add_note(notes_file(), entry_for(path, true));
  } else if (!append && lists(path) && fs::is_regular_file(path) && !fs::exists(copy_of(path))) {
    const std::string draft = notes_ + "/draft";
    fs::copy_file(path, draft, fs::copy_options::overwrite_existing);
    fs::rename(draft, copy_of(path));
  }
}

void OutputFileRegistry::discard_notes() {
  taking_notes_ = false;
  std::error_code ignored;
  if (writes_output() && !notes_.empty()) fs::remove_all(notes_, ignored);
}

void OutputFileRegistry::start_notes() {
  taking_notes_ = true;
  OutputFile::scratch(notes_file(), true).close();
}

void OutputFileRegistry::save(State& state) {
  state.put_integer("checkpoints", ++checkpoints_);
  earlier_output().save(state);
  std::string& numbers = state.texts["usual_path_number"];
  for (const auto& [path, number] : numbers_) {
    numbers += fmt::format("{} {}\n", in_quotes(path), number);
  }
  std::string& entries = state.texts["length_fingerprint_shared_path"];
  if (!writes_output()) return;
  for (const auto& [path, file] : files_) {
    sync_or_fail(path);
    entries += entry_for(path, file.shared);
  }
}

void OutputFileRegistry::take_entries(std::istream&& lines) {
  File file{};
  for (std::string path;
       lines >> file.length >> file.fingerprint >> file.shared >> std::quoted(path);) {
    files_.emplace(path, file);
  }
}

void OutputFileRegistry::leave_unnamed_files_to_others() {
  for (auto& [usual_path, number] : numbers_) {
    const std::string path = numbered_path(usual_path, number);
    const auto file = files_.find(path);
    const bool is_rewritten =
        file != files_.end() && holds_output(path) && !fs::exists(copy_of(path)) &&
        !ends_as_recorded(path, file->second.length, file->second.fingerprint);
    if (!is_rewritten && try_to_claim(path)) continue;
    files_.erase(path);
    number = claim_free_number(usual_path);
    new_names_[path] = numbered_path(usual_path, number);
  }
}

void OutputFileRegistry::undo_openings() {
  std::vector<std::pair<std::string, std::string>> moves;
  std::ifstream lines(moves_file());
  for (std::string path, name; lines >> std::quoted(path) >> std::quoted(name);) {
    claim_output(path);
    moves.emplace_back(path, name);
  }
  for (; !moves.empty(); moves.pop_back()) {
    const auto& [path, name] = moves.back();
    if (name.empty() && holds_output(path)) cut_text(path, 0);
    if (fs::exists(name)) fs::rename(name, fs::weakly_canonical(path));
  }
  fs::remove(moves_file());
  for (const auto& [path, file] : files_) {
    if (fs::exists(copy_of(path))) {
      fs::copy_file(copy_of(path), path, fs::copy_options::overwrite_existing);
    }
  }
}

std::string OutputFileRegistry::cut_back(const std::string& path, const File& file) const {
  std::string warning;
  if (file.shared) {
    const std::string keepsake = notes_ + ".cut";
    std::ofstream kept(keepsake, std::ios::binary | std::ios::app);
    kept << std::ifstream(path, std::ios::binary).seekg(file.length).rdbuf() << std::flush;
    if (!kept) fail_to_write(keepsake);
    warning = fmt::format("what was added to '{}' after the checkpoint has been moved to '{}'",
                          path, keepsake);
  }
  std::error_code error;
  fs::resize_file(path, file.length, error);
  if (error)
    throw Error("cannot truncate '{}' to its length at the checkpoint: {}", path, error.message());
  return warning;
}

std::vector<std::string> OutputFileRegistry::restore(const State& state) {
  checkpoints_ = state.integer("checkpoints");
  const bool went_on = writes_output() && fs::exists(notes_file());
  earlier_output().load(state);
  std::istringstream numbers(state.text("usual_path_number"));
  for (std::string path; numbers >> std::quoted(path);) numbers >> numbers_[path];
  take_entries(std::istringstream(state.text("length_fingerprint_shared_path")));
  if (!writes_output()) return {};
  take_entries(std::ifstream(notes_file()));
  leave_unnamed_files_to_others();
  for (const auto& [path, file] : files_) {
    if (holds_output(path)) (file.shared ? claim_to_append : claim_output)(path);
  }
  if (went_on) undo_openings();
  for (const auto& [path, file] : files_) {
    if (length_of(path) < file.length || ends_as_recorded(path, file.length, file.fingerprint)) {
      continue;
    }
    throw Error("'{}' has been rewritten since the checkpoint; rename or remove it to resume",
                path);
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
