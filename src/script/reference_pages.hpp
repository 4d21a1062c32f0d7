#pragma once

#include <map>
#include <string>

#include "script/command_table.hpp"

namespace scree {

/// The command reference in Markdown, by path below docs/commands: an index, and a page for each
/// command.
std::map<std::string, std::string> reference_pages(const CommandTable& table);

}  // namespace scree
