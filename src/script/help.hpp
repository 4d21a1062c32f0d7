#pragma once

#include <string>

#include "script/command_table.hpp"

namespace scree {

/// For a terminal: the commands whose name has all the words of `topic`, or with no topic a list of
/// all names.
std::string help_on(const CommandTable& table, const std::string& topic);

struct ReferenceEntry;
/// All its forms, and its example.
std::string help_on(const ReferenceEntry& entry);

}  // namespace scree
