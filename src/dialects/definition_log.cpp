#include "dialects/definition_log.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "script/archive.hpp"

namespace scree {

const DefinitionLog::Entry* DefinitionLog::find(const ObjectId& id) const {
  const auto entry = std::ranges::find(entries_, id, &Entry::id);
  return entry == entries_.end() ? nullptr : &*entry;
}

const DefinitionLog::Entry* DefinitionLog::find_by_label(const std::string& label) const {
  const auto entry =
      std::ranges::find(entries_, label, [](const Entry& e) { return e.id.label(); });
  return entry == entries_.end() ? nullptr : &*entry;
}

DefinitionLog::Entry& DefinitionLog::find_or_add(const ObjectId& id) {
  const auto entry = std::ranges::find(entries_, id, &Entry::id);
  return entry == entries_.end() ? entries_.emplace_back(Entry{id}) : *entry;
}

std::shared_ptr<const DefinitionLog::Recorded> DefinitionLog::record(std::string defines,
                                                                     std::vector<Word> words,
                                                                     Groups group) {
  return std::make_shared<Recorded>(Recorded{++records_, std::move(defines), std::move(words),
                                             used_, group, working_folder(), input_folder()});
}

std::string DefinitionLog::full_text(const Recorded& record) {
  std::string text;
  for (const std::shared_ptr<const Recorded>& need : record.needs) {
    text += text_of(need->words) + '\n';
  }
  return text + text_of(record.words);
}

std::map<std::int64_t, const DefinitionLog::Recorded*> DefinitionLog::needed_records() const {
  std::map<std::int64_t, const Recorded*> needed;
  const std::function<void(const Recorded&)> keep = [&](const Recorded& record) {
    if (!needed.emplace(record.number, &record).second) return;
    for (const std::shared_ptr<const Recorded>& need : record.needs) keep(*need);
  };
  for (const Entry& entry : entries_) {
    if (entry.record) keep(*entry.record);
    for (const auto& [key, change] : entry.changes) keep(*change);
  }
  return needed;
}

void DefinitionLog::note_use(const ObjectId& id) const {
  if (const Entry* entry = find(id); entry != nullptr && entry->record) {
    used_.push_back(entry->record);
  }
}

bool DefinitionLog::define(Definition definition) {
  auto& [id, words, group, forces] = definition;
  return std::exchange(find_or_add(id), {id, record(id.label(), std::move(words), group), forces})
             .forces == Forces::depend_on_it;
}

bool DefinitionLog::remove(const ObjectId& id) {
  const Entry* old = find(id);
  const bool mattered = old != nullptr && old->forces == Forces::depend_on_it;
  std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; });
  return mattered;
}

void DefinitionLog::note_change(const ObjectId& id, const std::string& key,
                                std::vector<Word> words) {
  auto& changes = find_or_add(id).changes;
  std::erase_if(changes, [&](const auto& change) { return change.first == key; });
  changes.emplace_back(key, record("", std::move(words)));
}

const std::vector<Word>* DefinitionLog::words_of(const ObjectId& id) const {
  const Entry* entry = find(id);
  return entry != nullptr && entry->record ? &entry->record->words : nullptr;
}

const Place* DefinitionLog::place_of(const std::string& label) const {
  const Entry* entry = find_by_label(label);
  return entry != nullptr && entry->record ? &entry->record->words.front().place : nullptr;
}

std::string DefinitionLog::definition_of(const ObjectId& id) const {
  return full_text(*find(id)->record);
}

std::vector<std::string> DefinitionLog::fix_ids() const {
  std::vector<std::string> ids;
  for (const Entry& entry : entries_) {
    if (entry.id.kind == ObjectId::Kind::fix) ids.push_back(entry.id.name);
  }
  return ids;
}

Groups DefinitionLog::groups_under_force() const {
  Groups groups = 0;
  for (const Entry& entry : entries_) {
    groups |= entry.forces == Forces::depend_on_it ? entry.record->group : 0;
  }
  return groups;
}

Groups DefinitionLog::groups_named() const {
  Groups groups = 0;
  for (const auto& [number, record] : needed_records()) groups |= record->group;
  return groups;
}

std::vector<std::int64_t> DefinitionLog::force_serials() const {
  std::vector<std::int64_t> serials;
  for (const Entry& entry : entries_) {
    if (entry.forces == Forces::depend_on_it) serials.push_back(entry.record->number);
  }
  return serials;
}

std::string DefinitionLog::force_definitions() const {
  std::string text;
  for (const Entry& entry : entries_) {
    if (entry.forces == Forces::depend_on_it) text += text_of(entry.record->words) + '\n';
  }
  return text;
}

void DefinitionLog::save_fix_changes(State& state) const {
  state.children = restored_;
  for (const Entry& entry : entries_) {
    state.children.erase(entry.id.label());
    if (entry.changes.empty() || entry.forces != Forces::depend_on_it) continue;
    std::map<std::string, std::string>& texts = state.children[entry.id.label()].texts;
    texts["definition"] = full_text(*entry.record);
    for (const auto& [key, change] : entry.changes) {
      texts["changes"] += text_of(change->words) + '\n';
    }
  }
}

std::string DefinitionLog::restored_changes(const ObjectId& id) const {
  const auto saved = restored_.find(id.label());
  if (saved == restored_.end() ||
      saved->second.text("definition") != full_text(*find(id)->record)) {
    return {};
  }
  return saved->second.text("changes");
}

void DefinitionLog::save(State& state, Archive& archive) const {
  std::vector<Word> order;
  order.reserve(entries_.size());
  for (const Entry& entry : entries_) order.push_back({entry.id.label()});
  archive.put(state.children["ids"], order);
  State& commands = state.children["commands"];
  for (const auto& [number, record] : needed_records()) {
    State& saved = commands.add_item();
    saved.texts["defines"] = record->defines;
    saved.texts["folder"] = record->folder;
    archive.put(saved, record->words);
  }
}

void DefinitionLog::save_input_folders(State& state, const std::filesystem::path& from) const {
  State& commands = state.children["commands"];
  for (int item = 0; const auto& [number, record] : needed_records()) {
    commands.children[std::to_string(item++)].texts["input_folder"] =
        std::filesystem::path(record->input_folder).lexically_proximate(from);
  }
}

void DefinitionLog::replay(const State& state, const Archive& archive, const Player& player) {
  for (const State* command : state.child("commands").items()) {
    // The ID is copied, since its entry goes.
    if (const Entry* old = find_by_label(command->text("defines")))
      player.forget(ObjectId(old->id));
    player.execute(archive.words(*command), *command);
  }
  const std::vector<Word> order = archive.words(state.child("ids"));
  const auto position = [&](const ObjectId& id) {
    return std::ranges::find(order, id.label(), &Word::text);
  };
  std::vector<ObjectId> removed;
  for (const Entry& entry : entries_) {
    if (position(entry.id) == order.end()) removed.push_back(entry.id);
  }
  for (const ObjectId& id : removed) player.forget(id);
  std::ranges::sort(entries_, {}, [&](const Entry& entry) { return position(entry.id); });
}

}  // namespace scree
