#pragma once

#include <string>
#include <vector>

namespace scree {

/// Whether `scree WORD ...` is for one of the Python programs, such as `scree-calibrate`.
bool names_tool(const std::string& word);

/// That program, which lies beside this one, takes over the process. It returns only if it fails,
/// with the message.
std::string hand_over_to_tool(std::vector<std::string> arguments);

}  // namespace scree
