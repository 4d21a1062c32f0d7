#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "base/fix.hpp"

namespace scree {

/// A fix as one of its interfaces, with the ID that its errors are laid at.
template <class Role>
struct Named {
  std::string id;
  Role* fix;

  /// Calls `action(fix)`.
  template <class Action>
  decltype(auto) operator()(const Action& action) const {
    return on_behalf_of(id, [&]() -> decltype(auto) { return action(*fix); });
  }
};

/// The fixes that are defined, in the order in which they act.
class FixList {
 public:
  struct Entry {
    std::string id;
    /// Saved state goes back only to a fix with the same ID and style.
    std::string style;
    std::unique_ptr<Fix> fix;
  };

  /// A fix with an ID that is in use takes the place of the old one, which must have its style.
  void add(Entry entry);
  void remove(const std::string& id);
  /// Puts the fixes in the order in which `ids` has them.
  void reorder(const std::vector<std::string>& ids);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] bool has(const std::string& id) const {
    return std::ranges::count(entries_, id, &Entry::id) > 0;
  }
  [[nodiscard]] const Entry& find(const std::string& id) const;

  /// `what` names the role for the message, such as "a mesh".
  template <class Role>
  [[nodiscard]] Role& get(const std::string& id, const char* what) const {
    auto* fix = dynamic_cast<Role*>(find(id).fix.get());
    if (fix == nullptr) throw Error("fix {} is not {}", id, what);
    return *fix;
  }

  template <class Role>
  [[nodiscard]] std::vector<Named<Role>> all() const {
    std::vector<Named<Role>> found;
    for (const Entry& entry : entries_) {
      if (auto* fix = dynamic_cast<Role*>(entry.fix.get())) found.push_back({entry.id, fix});
    }
    return found;
  }

 private:
  std::vector<Entry> entries_;
};

}  // namespace scree
