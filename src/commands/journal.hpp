#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/state.hpp"
#include "particles/groups.hpp"
#include "script/source.hpp"

namespace scree {

enum class Forces : std::uint8_t { depend_on_it, do_not_depend_on_it };

/// The commands that still define something, after substitution.
class Journal {
 public:
  struct Entry {
    /// The ID that errors are laid at.
    std::string id;
    std::string text;
    Place place;
    Groups group = 0;
    Forces forces = Forces::do_not_depend_on_it;
    /// The `fix_modify` commands since, a line each.
    std::string changes;
  };

  /// Returns the entry that it replaces.
  std::optional<Entry> define(Entry entry);
  std::optional<Entry> remove(const std::string& id);
  void note_change(const std::string& id, const std::string& command);

  [[nodiscard]] const Place* place_of(const std::string& id) const;
  [[nodiscard]] Groups groups_named() const;
  [[nodiscard]] Groups groups_under_force() const;
  [[nodiscard]] std::string force_definitions() const;

  void save(State& state) const;
  void load(const State& state) { restored_ = state.children; }
  void forget_restored() { restored_.clear(); }
  /// The changes that a restart file holds for this definition, if it has been restated unaltered.
  [[nodiscard]] std::string restored_changes(const std::string& id, const std::string& text) const;

 private:
  std::vector<Entry> entries_;
  std::map<std::string, State> restored_;
};

}  // namespace scree
