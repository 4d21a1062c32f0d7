#include "base/output_claims.hpp"

#include <algorithm>
#include <filesystem>
#include <list>
#include <map>

#include "base/context.hpp"
#include "base/earlier_output.hpp"
#include "base/files.hpp"
#include "base/lock_file.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;
using Kind = LockFile::Kind;

constexpr const char* numerals = "0123456789";

/// One spelling of a path, whatever links and working folder lead to it.
struct Location {
  fs::path folder;
  /// With a `*` in the name of a folder, all from there on.
  std::string name;
};

Location locate(const std::string& path) {
  std::error_code error;
  fs::path whole = fs::weakly_canonical(fs::absolute(path), error);
  if (error) whole = fs::absolute(path);
  const std::string text = whole;
  const std::size_t star = path.find('*') == std::string::npos ? text.size() : text.rfind('*');
  const std::size_t slash = text.rfind('/', star);
  return {text.substr(0, std::max<std::size_t>(slash, 1)), text.substr(slash + 1)};
}

/// The series that a name could be a frame of: each has a `*` in place of one of its numbers.
std::vector<std::string> series_of(const std::string& name, bool with_part_of_a_number) {
  std::vector<std::string> series;
  if (name.find('*') != std::string::npos) return series;
  for (std::size_t first = name.find_first_of(numerals); first != std::string::npos;) {
    const std::size_t end = std::min(name.find_first_not_of(numerals, first), name.size());
    series.push_back(name.substr(0, first) + '*' + name.substr(end));
    first = name.find_first_of(numerals, with_part_of_a_number ? first + 1 : end);
  }
  return series;
}

class Folder {
 public:
  explicit Folder(const std::string& path) : locks_(path) {}

  [[nodiscard]] const LockFile& locks() const { return locks_; }

  [[nodiscard]] bool has(const std::string& name, Kind kind) const {
    const auto owns = [&](const std::string& series) { return holds(series, Kind::exclusive); };
    return holds(name, kind) || std::ranges::any_of(series_of(name, true), owns);
  }

  /// A frame takes a shared lock on its series, which keeps off a job that claims all of them.
  bool claim(const std::string& name, Kind kind) {
    const auto share = [&](const std::string& series) { return take(series, Kind::shared); };
    return std::ranges::all_of(series_of(name, false), share) && take(name, kind);
  }

 private:
  [[nodiscard]] bool holds(const std::string& name, Kind kind) const {
    const auto found = held_.find(name);
    return found != held_.end() && found->second >= kind;
  }

  bool take(const std::string& name, Kind kind) {
    // The system looks through all of a file's locks for each new one.
    constexpr std::size_t most_locks = 2000;
    if (holds(name, kind)) return true;
    if (held_.size() >= most_locks) return locks_.could_lock(name, kind);
    if (!locks_.lock(name, kind)) return false;
    held_[name] = kind;
    return true;
  }

  LockFile locks_;
  std::map<std::string, Kind> held_;
};

struct Claims {
  std::list<Folder> folders;
  std::multimap<fs::path, Protection> protected_paths;
};

std::optional<Claims>& own_claims() { return context().local<std::optional<Claims>>(); }

Folder& folder_at(std::list<Folder>& folders, const std::string& path) {
  // Each takes two descriptors. A loop over folders keeps its first ones and its latest.
  constexpr std::size_t most_folders = 100;
  const auto found =
      std::ranges::find(folders, path, [](const Folder& f) { return f.locks().folder(); });
  if (found != folders.end()) {
    if (!found->locks().is_stale()) return *found;
    folders.erase(found);
  }
  if (folders.size() == most_folders) folders.erase(std::next(folders.begin(), most_folders / 2));
  // If this fails, so will the writing, with a better message.
  std::error_code ignored;
  fs::create_directories(path, ignored);
  return folders.emplace_back(path);
}

/// Only files that are there are protected: by their own names, or as frames of a series.
std::optional<std::string> protection_of(const std::multimap<fs::path, Protection>& paths,
                                         const fs::path& folder, const std::string& name) {
  if (paths.empty()) return std::nullopt;
  const std::optional<double> restart = earlier_output().restart_time();
  for (const fs::path file : files_matching(folder / name)) {
    const std::string own_name = file.lexically_relative(folder);
    std::vector<std::string> names = series_of(own_name, true);
    names.push_back(own_name);
    for (const std::string& candidate : names) {
      for (auto [entry, end] = paths.equal_range(folder / candidate); entry != end; ++entry) {
        const Protection& protection = entry->second;
        if (!restart || protection.holds_after_restart(*restart)) return protection.reason;
      }
    }
  }
  return std::nullopt;
}

/// Returns why not, if it is refused.
std::optional<std::string> claim(const std::string& path, Kind kind) {
  std::optional<Claims>& claims = own_claims();
  if (!claims || !writes_output()) return std::nullopt;
  auto& [folders, protected_paths] = *claims;
  std::error_code ignored;
  const bool is_a_device = fs::exists(path, ignored) && !fs::is_regular_file(path, ignored);
  if (is_a_device || is_a_descriptor(path)) return std::nullopt;
  const auto [folder, name] = locate(path);
  Folder& place = folder_at(folders, folder);
  if (place.has(name, kind)) return std::nullopt;
  if (kind == Kind::exclusive) {
    if (auto reason = protection_of(protected_paths, folder, name)) return reason;
  }
  if (place.claim(name, kind)) return std::nullopt;
  return "is being written by another job; wait for it to end, or use another name or folder";
}

void claim_or_fail(const std::string& path, Kind kind) {
  if (const std::optional<std::string> reason = claim(path, kind)) {
    throw Error("'{}' {}", path, *reason);
  }
}

}  // namespace

std::string series_pattern_of(std::string path) {
  const std::size_t last = path.find_last_of(numerals);
  if (last == std::string::npos || path.find('/', last) != std::string::npos) return path;
  const std::size_t first = path.find_last_not_of(numerals, last) + 1;
  return path.substr(0, first) + '*' + path.substr(last + 1);
}

OutputClaims::OutputClaims() { own_claims().emplace(); }
OutputClaims::~OutputClaims() { own_claims().reset(); }

void claim_output(const std::string& path) { claim_or_fail(path, Kind::exclusive); }
void claim_to_append(const std::string& path) { claim_or_fail(path, Kind::shared); }
bool try_to_claim(const std::string& path) { return !claim(path, Kind::exclusive); }

void protect_outputs(const std::vector<std::string>& paths, const Protection& protection) {
  std::optional<Claims>& claims = own_claims();
  if (!claims) return;
  for (const std::string& path : paths) {
    const auto [folder, name] = locate(path);
    claims->protected_paths.emplace(folder / name, protection);
  }
}

void release_empty_folder(const std::string& folder) {
  std::optional<Claims>& claims = own_claims();
  if (!claims) return;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.path().filename() != LockFile::name) return;
  }
  const std::string path = fs::canonical(folder, ignored);
  claims->folders.remove_if([&](const Folder& f) { return f.locks().folder() == path; });
}

}  // namespace scree
