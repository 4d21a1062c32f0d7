#pragma once

#include <cstdint>

namespace scree {

/// The first level suits lines that are in the second already. A core has few requests open for it,
/// and may drop the rest, so lines from further away go to the second.
enum class Cache : std::uint8_t { first_level = 3, second_level = 2 };

/// Asks the host's processor for a line that will soon be needed.
template <Cache cache>
[[gnu::always_inline]] inline void prefetch(const void* address) {
  __builtin_prefetch(address, 0, static_cast<int>(cache));
  // GCC takes a function that only prefetches to have no effect, and deletes the calls to it.
  asm volatile("");
}

}  // namespace scree
