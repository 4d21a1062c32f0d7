#include "base/control_groups.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <vector>

namespace scree {
namespace {

namespace fs = std::filesystem;

/// Of this process's groups and those above them, in either version of control groups.
std::vector<fs::path> folders_of(const std::string& controller, const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream memberships(root / "proc/self/cgroup");
  // A line is NUMBER:CONTROLLER,...:GROUP, and version 2 names no controller.
  for (std::string number, controllers, path; std::getline(memberships, number, ':') &&
                                              std::getline(memberships, controllers, ':') &&
                                              std::getline(memberships, path);) {
    const bool has_it = (',' + controllers + ',').find(',' + controller + ',') != std::string::npos;
    if (!controllers.empty() && !has_it) continue;
    const fs::path top = root / "sys/fs/cgroup" / (has_it ? controller : "");
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      folders.push_back(top / group);
      if (group.empty()) break;
    }
  }
  return folders;
}

}  // namespace

double memory_quota(const std::string& root) {
  double least = std::numeric_limits<double>::infinity();
  for (const fs::path& folder : folders_of("memory", root)) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (double bytes = 0; std::ifstream(folder / name) >> bytes) least = std::min(least, bytes);
    }
  }
  return least;
}

double cpu_quota(const std::string& root) {
  double least = std::numeric_limits<double>::infinity();
  for (const fs::path& folder : folders_of("cpu", root)) {
    // For no limit, the quota is "max" or -1.
    double quota = 0;
    double period = 0;
    if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
      std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
      std::ifstream(folder / "cpu.cfs_period_us") >> period;
    }
    if (quota > 0 && period > 0) least = std::min(least, quota / period);
  }
  return least;
}

}  // namespace scree
