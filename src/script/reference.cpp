#include "script/reference.hpp"

#include <algorithm>
#include <set>

namespace scree {
namespace {

struct Form {
  const CommandTable::Chapter* chapter;
  const Command* command;
};

std::vector<Form> supported_forms(const CommandTable& table) {
  std::vector<Form> forms;
  for (const CommandTable::Chapter& chapter : table.chapters()) {
    for (const Command& command : chapter.commands) {
      if (!command.help.starts_with(not_supported)) forms.push_back({&chapter, &command});
    }
  }
  return forms;
}

/// As `fix` has. `run` has not, since `run until` is only a second form of a plain `run`.
bool has_styles(const std::vector<Form>& forms, const Form& form) {
  std::set<std::string> styles;
  for (const auto& [chapter, command] : forms) {
    if (chapter->dialect != form.chapter->dialect) continue;
    if (command->pattern.key() != form.command->pattern.key()) continue;
    if (command->pattern.styles().empty()) return false;
    styles.insert(command->pattern.styles()[0]);
  }
  return styles.size() > 1;
}

std::vector<std::string> names_of(const Pattern& pattern, bool with_styles) {
  if (!with_styles) return pattern.first_words();
  std::vector<std::string> names;
  for (const std::string& style : pattern.styles()) names.push_back(pattern.key() + ' ' + style);
  return names;
}

}  // namespace

std::string ReferenceEntry::stem() const {
  std::string text = name;
  std::ranges::replace(text, ' ', '_');
  std::ranges::replace(text, '/', '_');
  return text;
}

std::string ReferenceEntry::example_file() const {
  return stem() + (dialect == Dialect::keyword ? ".asx" : ".in");
}

std::vector<ReferenceEntry> reference_entries(const CommandTable& table) {
  const std::vector<Form> forms = supported_forms(table);
  std::vector<ReferenceEntry> entries;
  for (const Form& form : forms) {
    const Dialect dialect = form.chapter->dialect;
    const std::vector<std::string> names = names_of(form.command->pattern, has_styles(forms, form));
    auto entry = std::ranges::find_if(entries, [&](const ReferenceEntry& other) {
      return other.dialect == dialect && other.name == names[0];
    });
    if (entry == entries.end()) {
      entry = entries.insert(entry, {dialect, names[0], {}, form.chapter->title, {}});
    }
    entry->forms.push_back(form.command);
    for (const std::string& name : names) {
      if (name != entry->name && std::ranges::count(entry->other_names, name) == 0) {
        entry->other_names.push_back(name);
      }
    }
  }
  for (ReferenceEntry& entry : entries) {
    // The plain form comes first, as the index quotes it.
    std::ranges::stable_partition(
        entry.forms, [](const Command* form) { return form->pattern.styles().empty(); });
    // A name leads to one page only, its own if it has one.
    std::erase_if(entry.other_names, [&](const std::string& name) {
      return std::ranges::any_of(entries, [&](const ReferenceEntry& other) {
        return other.dialect == entry.dialect && other.name == name;
      });
    });
  }
  return entries;
}

}  // namespace scree
