#pragma once

#include <string>

#include "script/command_table.hpp"

namespace scree {

/// The reference page of all commands, in Markdown.
std::string reference_page(const CommandTable& table);

/// The commands whose title has all the words of `topic`; with no topic, a list of the titles.
std::string help_on(const CommandTable& table, const std::string& topic);

}  // namespace scree
