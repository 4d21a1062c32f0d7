#pragma once

#include "exec/mirrored.hpp"

namespace scree {

/// Arrays that only a part of a rebuild needs are kept for the next, to save the page faults. With
/// more particles than this, memory counts for more, and the host gives them back.
inline bool is_lean(const Executor& exec, Index particles) {
  constexpr Index many = 1'000'000;
  return !exec.is_device() && particles > many;
}

/// Gives back the small blocks that have been freed, such as a reader's table of IDs.
void trim_heap();

template <class T>
void release(Mirrored<T>& array) {
  array = Mirrored<T>(array.label());
}

}  // namespace scree
