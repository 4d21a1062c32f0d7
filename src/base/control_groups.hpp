#pragma once

#include <string>

// A scheduler or a container puts a job into a control group. The groups above that bind it too.
// Each limit is infinite where there is none. `root` is the folder that holds `proc` and `sys`.

namespace scree {

/// In bytes.
double memory_quota(const std::string& root = "/");
/// In cores.
double cpu_quota(const std::string& root = "/");

}  // namespace scree
