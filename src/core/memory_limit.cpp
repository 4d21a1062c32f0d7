#include "core/memory_limit.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

#include <sys/resource.h>
#include <unistd.h>

#include "core/error.hpp"

namespace scree {
namespace {

namespace fs = std::filesystem;

/// A scheduler puts a job into a control group. The groups above that bind it too.
double limit_of_control_groups() {
  double least = std::numeric_limits<double>::infinity();
  std::ifstream memberships("/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const bool is_version_2 = line.starts_with("0::");
    if (!is_version_2 && line.find(":memory:") == std::string::npos) continue;
    const fs::path root = is_version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (fs::path group = fs::path(line.substr(line.rfind(':') + 1)).relative_path();;
         group = group.parent_path()) {
      std::ifstream file(root / group / (is_version_2 ? "memory.max" : "memory.limit_in_bytes"));
      if (double bytes = 0; file >> bytes) least = std::min(least, bytes);
      if (group.empty()) break;
    }
  }
  return least;
}

double limit_of_system() {
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min({static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
                   static_cast<double>(address_space.rlim_cur), limit_of_control_groups()});
}

double& limit() {
  static double bytes = limit_of_system();
  return bytes;
}

}  // namespace

double memory_limit() { return limit(); }

void set_memory_limit(double bytes) { limit() = bytes; }

void require_memory(double bytes, std::string_view what) {
  if (bytes <= limit()) return;
  throw Error("{} would need {} of memory, but the limit on this machine is {}", what,
              readable_size(bytes), readable_size(limit()));
}

std::string readable_size(double bytes) {
  for (const char* unit : {"bytes", "kB", "MB", "GB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.3g} TB", bytes);
}

}  // namespace scree
