#include "support/restart_schema.hpp"

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>

#include <fnmatch.h>

#include "base/state.hpp"
#include "support/sandbox.hpp"

namespace scree {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
  return pieces;
}

/// The names in backticks, with a `*` for each placeholder.
std::vector<std::string> names_in(const std::string& cell) {
  std::vector<std::string> names;
  const std::vector<std::string> pieces = split(cell, '`');
  for (std::size_t k = 1; k < pieces.size(); k += 2) {
    std::string& name = names.emplace_back(pieces[k]);
    while (name.find('<') != std::string::npos) {
      name.replace(name.find('<'), name.find('>') + 1 - name.find('<'), "*");
    }
  }
  return names;
}

bool matches(const std::string& pattern, const std::string& path) {
  return fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME) == 0;
}

struct Outline {
  std::vector<std::string> groups;
  /// By path, in the manual's words.
  std::map<std::string, std::string> types;

  void add(const State& state, const std::string& group) {
    groups.push_back(group);
    for (const auto& [name, text] : state.texts) types[group + name] = "text";
    for (const auto& [name, table] : state.tables) {
      std::string& type = types[group + name];
      type = std::holds_alternative<std::vector<double>>(table.values) ? "real" : "integer";
      if (table.columns != 1) type += fmt::format(" × {}", table.columns);
    }
    for (const auto& [name, child] : state.children) add(child, fmt::format("{}{}/", group, name));
  }
};

}  // namespace

RestartSchema::RestartSchema() {
  std::ifstream manual(in_project("docs/reference/restart-format.md"));
  bool in_section = false;
  for (std::string line; std::getline(manual, line);) {
    const std::vector<std::string> cells = split(line, '|');
    if (line.starts_with("| In `/")) {
      sections_.push_back({names_in(cells.at(1))});
      in_section = true;
    } else if (in_section && line.starts_with("| `")) {
      const std::string type = cells.at(2).substr(1, cells.at(2).size() - 2);
      for (const std::string& name : names_in(cells.at(1))) {
        sections_.back().entries.push_back(
            {name, type.substr(0, type.find(',')), type.ends_with(", optional")});
      }
    } else if (line.empty()) {
      in_section = false;
    }
  }
}

bool RestartSchema::specifies(const std::string& path, const std::string& type) {
  std::vector<Entry*> by_name;
  std::vector<Entry*> by_placeholder;
  for (Section& section : sections_) {
    for (const std::string& group : section.groups) {
      for (Entry& entry : section.entries) {
        if (!matches(group + entry.name, path)) continue;
        (entry.name.ends_with('*') ? by_placeholder : by_name).push_back(&entry);
      }
    }
  }
  bool is_specified = false;
  for (Entry* entry : by_name.empty() ? by_placeholder : by_name) {
    if (entry->type == type) is_specified = entry->was_seen = true;
  }
  return is_specified;
}

std::vector<std::string> RestartSchema::violations(const State& state) {
  Outline outline;
  outline.add(state, "/");
  std::vector<std::string> lines;
  for (const auto& [path, type] : outline.types) {
    if (!specifies(path, type))
      lines.push_back(fmt::format("{} ({}) is not specified", path, type));
  }
  for (const std::string& group : outline.groups) {
    const auto has = [&](const Entry& entry) { return outline.types.contains(group + entry.name); };
    const auto is_group = [&](const std::string& pattern) { return matches(pattern, group); };
    for (const Section& section : sections_) {
      if (std::ranges::none_of(section.groups, is_group) || !has(section.entries.at(0))) continue;
      for (const Entry& entry : section.entries) {
        if (entry.is_optional || has(entry)) continue;
        lines.push_back(fmt::format("{}{} is absent", group, entry.name));
      }
    }
  }
  return lines;
}

std::set<std::string> RestartSchema::unseen() const {
  std::set<std::string> names;
  for (const Section& section : sections_) {
    for (const Entry& entry : section.entries) {
      if (!entry.was_seen) names.insert(entry.name);
    }
  }
  return names;
}

}  // namespace scree
