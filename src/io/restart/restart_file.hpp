#pragma once

#include <string>

#include "base/state.hpp"

namespace scree {

// A `State` as an HDF5 file. The layout is in docs/reference/restart-format.md. All ranks call
// these, and an error strikes them all.

inline constexpr int restart_format_version = 2;
inline constexpr const char* restart_version_attribute = "scree_restart_format";
inline constexpr const char* restart_checksum_attribute = "crc32";

/// An older file of the same name stays whole until the new one is safely on the disk.
void write_restart_file(const std::string& path, State state);

/// In the present format, whichever the file has. Rows about a particle go to the rank that holds
/// it by its ID.
State read_restart_file(const std::string& path);

/// Of any program.
bool looks_like_a_restart_file(const std::string& path);

}  // namespace scree
