#include "base/memory_limit.hpp"

#include <algorithm>

#include <sys/resource.h>
#include <unistd.h>

#include "base/control_groups.hpp"
#include "base/error.hpp"

namespace scree {
namespace {

double limit_of_system() {
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min({static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
                   static_cast<double>(address_space.rlim_cur), memory_quota()});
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
