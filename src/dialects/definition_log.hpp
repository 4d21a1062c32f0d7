#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/state.hpp"
#include "dialects/object_id.hpp"
#include "particles/groups.hpp"
#include "script/source.hpp"

namespace scree {

class Archive;

enum class Forces : std::uint8_t { depend_on_it, do_not_depend_on_it };

/// The commands that still define something, after substitution. Given again, they rebuild it.
class DefinitionLog {
 public:
  struct Definition {
    ObjectId id;
    std::vector<Word> words;
    Groups group = 0;
    Forces forces = Forces::do_not_depend_on_it;
  };

  /// A command may copy from what it names, so that stays on record even after it is removed.
  void begin_command() { used_.clear(); }
  void note_use(const ObjectId& id) const;

  /// Both return whether the forces depended on what had this ID before.
  bool define(Definition definition);
  bool remove(const ObjectId& id);
  /// A later change with the same `key` makes this one needless.
  void note_change(const ObjectId& id, const std::string& key, std::vector<Word> words);

  /// Both are null for an object without a definition.
  [[nodiscard]] const std::vector<Word>* words_of(const ObjectId& id) const;
  [[nodiscard]] const Place* place_of(const std::string& label) const;
  /// The command that defines this ID, after those that it copies from.
  [[nodiscard]] std::string definition_of(const ObjectId& id) const;
  [[nodiscard]] std::vector<std::string> fix_ids() const;
  [[nodiscard]] Groups groups_named() const;
  [[nodiscard]] Groups groups_under_force() const;
  /// The definitions that forces depend on: numbers that no others have, and their commands.
  [[nodiscard]] std::vector<std::int64_t> force_serials() const;
  [[nodiscard]] std::string force_definitions() const;

  // A restart file has only the changes to fixes, since its script restates the rest.
  void save_fix_changes(State& state) const;
  void load_fix_changes(const State& state) { restored_ = state.children; }
  void forget_restored() { restored_.clear(); }
  /// A line for each change that was saved with this definition, if it is restated unaltered.
  [[nodiscard]] std::string restored_changes(const ObjectId& id) const;

  void save(State& state, Archive& archive) const;
  /// Adds to that where each command has read its files, as seen from a folder.
  void save_input_folders(State& state, const std::filesystem::path& from) const;

  struct Player {
    /// Gets the words, and all that was saved of the command.
    std::function<void(const std::vector<Word>&, const State&)> execute;
    /// Removes what has this ID.
    std::function<void(const ObjectId&)> forget;
  };

  /// Gives the saved commands again, which fills this log as it was.
  void replay(const State& state, const Archive& archive, const Player& player);

 private:
  struct Recorded {
    /// Commands are numbered as they come.
    std::int64_t number;
    /// A label; empty for a change.
    std::string defines;
    std::vector<Word> words;
    std::vector<std::shared_ptr<const Recorded>> needs;
    Groups group;
    std::string folder;
    std::string input_folder;
  };

  struct Entry {
    ObjectId id;
    /// Null for what exists from the start.
    std::shared_ptr<const Recorded> record;
    Forces forces = Forces::do_not_depend_on_it;
    std::vector<std::pair<std::string, std::shared_ptr<const Recorded>>> changes;
  };

  [[nodiscard]] const Entry* find(const ObjectId& id) const;
  [[nodiscard]] const Entry* find_by_label(const std::string& label) const;
  Entry& find_or_add(const ObjectId& id);
  std::shared_ptr<const Recorded> record(std::string defines, std::vector<Word> words,
                                         Groups group = 0);
  /// With the definitions that it copies from.
  static std::string full_text(const Recorded& record);
  [[nodiscard]] std::map<std::int64_t, const Recorded*> needed_records() const;

  std::vector<Entry> entries_;
  std::int64_t records_ = 0;
  mutable std::vector<std::shared_ptr<const Recorded>> used_;
  std::map<std::string, State> restored_;
};

}  // namespace scree
