#include "particles/capacity.hpp"

#include "base/error.hpp"
#include "base/memory_limit.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {

void require_room_for(double particles) {
  // Its fields, its anchor, and its place in the grid.
  constexpr double least_bytes = 280;
  const double own = particles / ranks::count();
  require_memory(own * least_bytes, fmt::format("{:.6g} particles on a rank", own));
  if (own > Particles::most) throw Error("one rank holds at most {} particles", Particles::most);
}

double expected_memory_bytes(double particles, double triangles) {
  // From measured peaks; see docs/reference/performance.md.
  constexpr double program = 40e6;
  constexpr double for_a_particle = 600;
  constexpr double for_a_triangle = 300;
  return program + for_a_particle * particles / ranks::count() + for_a_triangle * triangles;
}

}  // namespace scree
