#pragma once

#include "exec/kernels.kokkos.hpp"
#include "particles/chunk.hpp"
#include "particles/particles.hpp"

namespace scree {

/// Calls `body(i)` for each particle of a chunk.
template <class Body>
void for_each(const Chunk& chunk, const char* label, const Body& body) {
  if (chunk.exec.is_device()) {
    launch::on_device(chunk.exec, label, {chunk.range.end, nullptr}, body);
    return;
  }
  // A copy, which the body's stores cannot be taken to change.
  const Body own = body;
  for (Index i = chunk.range.begin, end = chunk.range.end; i < end; ++i) own(i);
}

/// The view must have been taken with `writes::removal`.
KOKKOS_INLINE_FUNCTION void remove_particle(const ParticleView& particles, Index i) {
  particles.groups[i] = 0;
  particles.sphere[i].radius = std::numeric_limits<double>::quiet_NaN();
  Kokkos::atomic_add(particles.removed, std::int64_t{1});
}

}  // namespace scree
