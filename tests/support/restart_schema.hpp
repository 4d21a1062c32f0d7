#pragma once

#include <set>
#include <string>
#include <vector>

namespace scree {

struct State;

/// The tables of docs/reference/restart-format.md that specify the file's datasets.
class RestartSchema {
 public:
  RestartSchema();

  /// A line for each dataset that is not specified, has another type, or is required and absent.
  std::vector<std::string> violations(const State& state);
  /// The names of the entries that no state given to `violations` has had.
  [[nodiscard]] std::set<std::string> unseen() const;

 private:
  struct Entry {
    std::string name;
    std::string type;
    bool is_optional;
    bool was_seen = false;
  };
  /// One table of the manual. It applies to each of its groups that has its first entry.
  struct Section {
    std::vector<std::string> groups;
    std::vector<Entry> entries;
  };

  [[nodiscard]] bool specifies(const std::string& path, const std::string& type);

  std::vector<Section> sections_;
};

}  // namespace scree
