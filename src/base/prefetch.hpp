#pragma once

#include <cstdint>

namespace scree {

/// A core can wait for only a few first-level prefetches at once, and may drop any more. So use
/// that level only for lines that are already in the second.
enum class Cache : std::uint8_t { first_level = 3, second_level = 2 };

/// Asks the host's processor for a line that will soon be needed.
template <Cache cache = Cache::second_level>
[[gnu::always_inline]] inline void prefetch(const void* address) {
  __builtin_prefetch(address, 0, static_cast<int>(cache));
  // GCC takes a function that only prefetches to have no effect, and deletes the calls to it.
  asm volatile("");
}

}  // namespace scree
