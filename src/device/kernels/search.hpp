#pragma once

#include "device/kernels/common.hpp"
#include "neighbours/exclusions.hpp"

// The search for pairs, with a thread for each particle. It needs no sort, no scan and no clearing.
namespace scree::device {

/// The cells of one level. Each axis is a ring: a period, or as many cells as a key can tell apart.
class Cells {
 public:
  using Place = std::array<std::int64_t, 3>;

  KOKKOS_INLINE_FUNCTION Cells(const Scene& scene, int level)
      : level_(level), origin_(scene.box.bounds.low) {
    // The allowance is for the rounding of a cell's number.
    const double width = 1.001 * scene.grid.widest / (1 << level);
    for (int k = 0; k < 3; ++k) {
      const double period = scene.periods.length[k];
      const double ring =
          period > 0 ? min(max(std::floor(period / width), 1), longest_ring) : longest_ring;
      rings_[k] = static_cast<std::int64_t>(ring);
      per_length_[k] = period > 0 ? ring / period : 1 / width;
    }
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION Place place_of(const Vec3& point) const {
    Place place{};
    for (int k = 0; k < 3; ++k) {
      const double cell =
          std::floor(min(max((point[k] - origin_[k]) * per_length_[k], -0x1p40), 0x1p40));
      place[k] = (static_cast<std::int64_t>(cell) % rings_[k] + rings_[k]) % rings_[k];
    }
    return place;
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION std::uint64_t key_of(const Place& place) const {
    std::uint64_t key = level_;
    for (int k = 2; k >= 0; --k) key = key << axis_bits | static_cast<std::uint64_t>(place[k]);
    return key;
  }

  /// Calls `visit(key)` for a cell and those around it, each once.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_around(const Place& place, const Visit& visit) const {
    // Own cell, next, previous: a short ring has only the first one or two.
    const auto along = [&](int k, int turn) {
      if (turn == 1) return place[k] + 1 == rings_[k] ? 0 : place[k] + 1;
      return turn == 0 ? place[k] : (place[k] == 0 ? rings_[k] : place[k]) - 1;
    };
    for (int z = 0; z < 3 && z < rings_[2]; ++z) {
      for (int y = 0; y < 3 && y < rings_[1]; ++y) {
        for (int x = 0; x < 3 && x < rings_[0]; ++x) {
          visit(key_of({along(0, x), along(1, y), along(2, z)}));
        }
      }
    }
  }

  /// Cells that follow each other along x get buckets that do, since their row alone is hashed.
  KOKKOS_INLINE_FUNCTION static std::size_t bucket_of(std::uint64_t key, const Grid& grid) {
    return (key + ((key >> axis_bits) * 0x9E3779B97F4A7C15ULL >> 32U)) & (grid.buckets.size() - 1);
  }

 private:
  static constexpr unsigned axis_bits = 20;
  static constexpr double longest_ring = 1U << axis_bits;

  int level_;
  Vec3 origin_;
  Vec3 per_length_{};
  Place rings_{};
};

KOKKOS_INLINE_FUNCTION unsigned long long stamp_of(std::int64_t step) {
  return static_cast<std::uint32_t>(step + 1);
}

/// The particle in a bucket's entry, or -1 if that is from another step.
KOKKOS_INLINE_FUNCTION Index particle_in(unsigned long long entry, std::int64_t step) {
  return entry >> 32U == stamp_of(step) ? static_cast<Index>(entry & 0xFFFFFFFFU) : -1;
}

KOKKOS_INLINE_FUNCTION void put_into_grid(Scene& scene, Index i, std::int64_t step) {
  const Grid& grid = scene.grid;
  const Sphere& sphere = scene.particles.spheres[i];
  scene.particles.anchors[i] = sphere.centre;
  if (scene.particles.groups[i] == 0) return;
  const Cells cells(scene, grid.level_of(sphere.radius));
  grid.cells[i] = cells.key_of(cells.place_of(sphere.centre));
  const unsigned long long entry = stamp_of(step) << 32U | static_cast<std::uint32_t>(i);
  grid.earlier[i] = particle_in(
      Kokkos::atomic_exchange(&grid.buckets[Cells::bucket_of(grid.cells[i], grid)], entry), step);
}

/// Calls `visit(j)` for the particles within a skin whose pair with `i` is that one's to list.
template <class Visit>
KOKKOS_INLINE_FUNCTION void for_each_neighbour(const Scene& scene, Index i, std::int64_t step,
                                               const Visit& visit) {
  const Grid& grid = scene.grid;
  const ParticleArrays& particles = scene.particles;
  const Sphere own = particles.spheres[i];
  const int own_level = grid.level_of(own.radius);
  const auto kind = [&](Index k) {
    return std::pair(particles.groups[k], static_cast<int>(particles.spins[k].type));
  };
  const auto is_near = [&](Index j) {
    const Sphere& other = particles.spheres[j];
    const double reach = own.radius + other.radius + grid.skin;
    return norm_squared(scene.periods.nearest_image(own.centre - other.centre)) <= reach * reach &&
           !is_excluded(scene.excluded_groups, scene.excluded_types, kind(i), kind(j));
  };
  for (int level = 0; level <= own_level; ++level) {
    if ((grid.levels >> level & 1U) == 0) continue;
    const Cells cells(scene, level);
    const Index least = level == own_level ? i + 1 : 0;
    cells.for_each_around(cells.place_of(own.centre), [&](std::uint64_t key) {
      for (Index j = particle_in(grid.buckets[Cells::bucket_of(key, grid)], step); j >= 0;
           j = grid.earlier[j]) {
        if (j >= least && grid.cells[j] == key && is_near(j)) visit(j);
      }
    });
  }
}

/// Counts a particle's pairs, takes room for them, and fills that, with the memories from the other
/// list.
KOKKOS_INLINE_FUNCTION void list_pairs(Scene& scene, Index i, std::int64_t step) {
  Pairs& list = scene.lists[scene.status.list];
  const Pairs& old = scene.lists[1 - scene.status.list];
  unsigned long long count = 0;
  if (scene.particles.groups[i] != 0) {
    for_each_neighbour(scene, i, step, [&](Index /*j*/) { ++count; });
  }
  list.found_by[i] = {};
  if (count == 0) return;
  const unsigned long long first = Kokkos::atomic_fetch_add(&list.count, count);
  if (first + count > list.pairs.size()) {
    give_up(scene, Trouble::too_many_pairs);
    return;
  }
  list.found_by[i] = {static_cast<Index>(first), static_cast<Index>(first + count)};
  const std::size_t width = scene.pair_model.width;
  const Range before = old.found_by[i];
  std::size_t slot = first;
  for_each_neighbour(scene, i, step, [&](Index j) {
    const Pair pair = scene.particles.ids[i] < scene.particles.ids[j] ? Pair{i, j} : Pair{j, i};
    Index k = before.begin;
    while (k < before.end && old.pairs[k].first != j && old.pairs[k].second != j) ++k;
    const bool touches = k < before.end && old.touching[k] != 0;
    list.pairs[slot] = pair;
    list.touching[slot] = touches ? 1 : 0;
    for (std::size_t r = 0; touches && r < width; ++r) {
      list.memory[slot * width + r] = old.memory[k * width + r];
    }
    ++slot;
  });
}

}  // namespace scree::device
