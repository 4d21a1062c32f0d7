#include "engine/drift.hpp"

#include "math/pack.hpp"
#include "particles/particles.hpp"

namespace scree {

[[gnu::flatten]] void Drift::inspect(const Particles& particles, const Record* anchors,
                                     const Bounds& limits, Range chunk) {
  const Sphere* spheres = particles.sphere.data();
  const auto [low, high] = limits;
  Pack furthest = furthest_squared;
  const auto look_at = [&](const auto& index, int count) {
    const Vector<Pack> p = gather([&](int lane) { return spheres + index(lane); }).vector;
    const Pack moved =
        norm_squared(p - gather([&](int lane) { return anchors + index(lane); }).vector);
    furthest = select(moved > furthest, moved, furthest);
    // Written so that a position which is not a number counts as outside.
    const unsigned inside = bits((p.x > low.x) & (p.x < high.x) & (p.y > low.y) & (p.y < high.y) &
                                 (p.z > low.z) & (p.z < high.z));
    for (unsigned rest = ~inside & ((1U << static_cast<unsigned>(count)) - 1); rest != 0;
         rest &= rest - 1) [[unlikely]] {
      const auto i = static_cast<Index>(index(std::countr_zero(rest)));
      if (particles.in(i, all_particles)) outside.push_back(i);
    }
  };
  Index first = chunk.begin;
  for (; first + lanes <= chunk.end; first += lanes) {
    look_at([at = std::ptrdiff_t{first}](int lane) { return at + lane; }, lanes);
  }
  if (first < chunk.end) {
    look_at([&](int lane) { return std::min(first + lane, chunk.end - 1); }, chunk.end - first);
  }
  std::array<double, lanes> values;
  furthest.store_unaligned(values.data());
  furthest_squared = std::ranges::max(values);
}

}  // namespace scree
