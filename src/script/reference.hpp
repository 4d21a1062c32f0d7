#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "script/command_table.hpp"

namespace scree {

/// What the manual gives a page: a command, or one of its styles, with all its forms.
struct ReferenceEntry {
  Dialect dialect;
  /// Such as "fix wall/gran".
  std::string name;
  /// The other names that its forms offer as a choice.
  std::vector<std::string> other_names;
  std::string chapter;
  std::vector<const Command*> forms;

  /// Such as "fix_wall_gran", for its page and its example.
  [[nodiscard]] std::string stem() const;
  /// In examples/commands.
  [[nodiscard]] std::string example_file() const;
};

/// The supported commands, in the order of their declarations.
std::vector<ReferenceEntry> reference_entries(const CommandTable& table);

/// The text of a file in examples/commands, or nothing. The build copies them into the program.
std::string_view example_script(std::string_view file);

}  // namespace scree
