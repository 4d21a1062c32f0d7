#include "commands/journal.hpp"

#include <algorithm>

namespace scree {

std::optional<Journal::Entry> Journal::define(Entry entry) {
  const auto old = std::ranges::find(entries_, entry.id, &Entry::id);
  if (old != entries_.end()) return std::exchange(*old, std::move(entry));
  entries_.push_back(std::move(entry));
  return std::nullopt;
}

std::optional<Journal::Entry> Journal::remove(const std::string& id) {
  const auto old = std::ranges::find(entries_, id, &Entry::id);
  if (old == entries_.end()) return std::nullopt;
  Entry removed = std::move(*old);
  entries_.erase(old);
  return removed;
}

void Journal::note_change(const std::string& id, const std::string& command) {
  const auto entry = std::ranges::find(entries_, id, &Entry::id);
  if (entry != entries_.end()) entry->changes += command + '\n';
}

const Place* Journal::place_of(const std::string& id) const {
  const auto entry = std::ranges::find(entries_, id, &Entry::id);
  return entry == entries_.end() ? nullptr : &entry->place;
}

Groups Journal::groups_under_force() const {
  Groups groups = 0;
  for (const Entry& entry : entries_)
    groups |= entry.forces == Forces::depend_on_it ? entry.group : 0;
  return groups;
}

Groups Journal::groups_named() const {
  Groups groups = 0;
  for (const Entry& entry : entries_) groups |= entry.group;
  return groups;
}

std::string Journal::force_definitions() const {
  std::string text;
  for (const Entry& entry : entries_) {
    if (entry.forces == Forces::depend_on_it) text += entry.text + '\n';
  }
  return text;
}

void Journal::save(State& state) const {
  state.children = restored_;
  for (const Entry& entry : entries_) {
    state.children.erase(entry.id);
    if (entry.changes.empty()) continue;
    state.children[entry.id].texts = {{"definition", entry.text}, {"changes", entry.changes}};
  }
}

std::string Journal::restored_changes(const std::string& id, const std::string& text) const {
  const auto saved = restored_.find(id);
  if (saved == restored_.end() || saved->second.text("definition") != text) return {};
  return saved->second.text("changes");
}

}  // namespace scree
