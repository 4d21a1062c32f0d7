#pragma once

#include <string>

#include "core/state.hpp"

// A `State` as an HDF5 file. The layout is in docs/restart.md.
namespace scree {

inline constexpr int restart_format_version = 1;

/// An older file of the same name stays whole until the new one is safely on the disk.
void write_restart_file(const std::string& path, const State& state);
State read_restart_file(const std::string& path);

}  // namespace scree
