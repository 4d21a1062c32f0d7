#include "script/scripts.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>

#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/log.hpp"
#include "base/state.hpp"
#include "base/text.hpp"
#include "parallel/ranks.hpp"
#include "script/archive.hpp"

namespace scree {

namespace {

struct SavedScript {
  std::int64_t source;
  std::size_t lines_read;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.source, self.lines_read);
  }
};

void compare(const Source& saved, const std::shared_ptr<const Source>& present,
             std::size_t lines_read) {
  if (saved.lines == present->lines) return;
  const std::size_t line =
      std::ranges::mismatch(saved.lines, present->lines).in1 - saved.lines.begin();
  if (line >= lines_read) {
    note(
        fmt::format("warning: {} has changed from line {} on, which the run has not reached; "
                    "continuing with the new text",
                    present->name, line + 1));
    return;
  }
  throw LocatedError(
      "{}:{}: error: the script has changed since the checkpoint, where this line was:\n  {}\n"
      "Undo the change to resume, or start again with --fresh.",
      present->name, line + 1, saved.lines[line]);
}

}  // namespace

std::shared_ptr<const Source> read_script(const std::optional<std::string>& path) {
  std::string text;
  ranks::on_root([&] {
    std::ifstream file = path ? open_to_read(*path) : std::ifstream();
    const std::string name = path.value_or("standard input");
    text = read_stream(path ? file : std::cin, name, limits::script_bytes);
    check_is_text(text, name);
  });
  ranks::broadcast(text);
  return Source::from_text(path ? from_first_folder(*path) : "(standard input)", std::move(text));
}

std::shared_ptr<const Source> Scripts::open(const std::string& path) {
  std::shared_ptr<const Source> source = read_script(path);
  for (const Entry& entry : entries_) {
    if (entry.source->name == source->name && entry.source->lines == source->lines) {
      return entry.source;
    }
  }
  return source;
}

void Scripts::note_read(const std::shared_ptr<const Source>& source, std::size_t lines) {
  auto entry =
      std::ranges::find(entries_, source->name, [](const Entry& e) { return e.source->name; });
  if (entry == entries_.end()) entry = entries_.insert(entry, {source});
  *entry = {source, entry->source == source ? std::max(entry->lines_read, lines) : lines};
}

void Scripts::save(State& state, Archive& archive, const OutputFileRegistry& output_files) const {
  std::vector<SavedScript> rows;
  for (const auto& [source, lines_read] : entries_) {
    if (rows.empty() || !output_files.lists(source->name)) {
      rows.push_back({archive.number_of(source), lines_read});
    }
  }
  state.put_rows<std::int64_t>("source_lines_read", rows);
}

void Scripts::load(const State& state, Archive& archive,
                   const std::shared_ptr<const Source>& main) {
  for (const auto& [number, lines_read] :
       state.rows<SavedScript, std::int64_t>("source_lines_read")) {
    const std::shared_ptr<const Source> saved = archive.source(number);
    std::shared_ptr<const Source> present = main;
    if (!entries_.empty()) {
      const bool exists = ranks::any(ranks::is_root() && std::filesystem::exists(saved->name));
      if (!exists) {
        note(fmt::format(
            "warning: {} no longer exists; continuing with its text as saved in the checkpoint",
            saved->name));
      }
      present = exists ? read_script(saved->name) : saved;
    }
    compare(*saved, present, lines_read);
    archive.replace(number, present);
    entries_.push_back({present, lines_read});
  }
}

}  // namespace scree
