#include "neighbours/neighbour_list.hpp"

#include "exec/lean.hpp"
#include "exec/reductions.kokkos.hpp"
#include "neighbours/pair_images.hpp"

namespace scree {
namespace {

void pad(NeighbourList::Partition& partition) {
  constexpr int word = NeighbourList::word;
  if (partition.pairs.size() > std::numeric_limits<Index>::max() - word) {
    throw Error("{} pairs of neighbours are too many for one thread; use more threads or ranks",
                partition.pairs.size());
  }
  const Pair padding{partition.particles.begin, partition.particles.begin};
  while (partition.pairs.size() % word != 0) partition.pairs.append({&padding, 1});
}

}  // namespace

SCREE_DEVICE_ARRAYS_OF(Pair);

void NeighbourList::spatial_order(const Particles& particles, const Cell& cell, double skin,
                                  Mirrored<Index>& order) {
  if (particles.executor().is_device()) {
    device_search_.spatial_order(particles, cell, skin, order);
  } else {
    order.assign(host_search_.spatial_order(particles, cell, skin));
  }
}

void NeighbourList::rebuild(const Particles& particles, const Cell& cell, double skin,
                            const Exclusions& exclusions, const ThreadPartitions& partitions,
                            bool is_thin) {
  const Executor& exec = particles.executor();
  if (exec.is_device()) {
    partitions_.resize(1);
    device_search_.find(particles, cell, skin, exclusions, partitions_[0].pairs);
  } else {
    for (int k = 0; k < std::ssize(partitions_); ++k) host_search_.recycle(k, partitions_[k].pairs);
    partitions_.resize(partitions.count());
    host_search_.find(particles, cell, skin, exclusions, partitions);
  }
  const auto complete = [&](Partition& partition) {
    if (is_thin) list_each_image(particles, cell, skin, partition.pairs, partition.branches);
    pad(partition);
    while (is_thin && partition.branches.size() < partition.pairs.size()) {
      partition.branches.append(std::array{Record{}});
    }
  };
  for_each_partition("fill neighbour list", partitions.count(), [&](int k) {
    Partition& partition = partitions_[k];
    partition.particles = partitions[k];
    if (!exec.is_device()) host_search_.take_inner(k, partition.pairs);
    partition.branches.reset(0);
    complete(partition);
    if (exec.is_device()) return;
    partition.inner_slots = partition.pairs.count();
    host_search_.take_with_ghosts(k, partition.pairs);
    complete(partition);
    schedule_chunks(partition, particles.size());
  });
  if (is_lean(exec, particles.size())) host_search_ = {};
}

std::int64_t NeighbourList::size() const {
  std::int64_t pairs = 0;
  for (const Partition& partition : partitions_) pairs += partition.pairs.count();
  return pairs;
}

std::int64_t NeighbourList::mark_ghosts(const Particles& particles, Mirrored<Index>& needed) const {
  const Executor& exec = particles.executor();
  const Index first_ghost = particles.size();
  Index* flags = fill(exec, needed, particles.size_with_ghosts() - first_ghost, 0);
  std::int64_t ends = 0;
  for (const Partition& partition : partitions_) {
    const Pair* pairs = partition.pairs.read(exec);
    const Range own = partition.particles;
    const auto add = KOKKOS_LAMBDA(Count & count, Index slot) {
      const Pair pair = pairs[slot];
      count.value += (own.contains(pair.first) ? 1 : 0) + (own.contains(pair.second) ? 1 : 0);
      const Index ghost = std::max(pair.first, pair.second) - first_ghost;
      if (ghost >= 0) Kokkos::atomic_exchange(&flags[ghost], 1);
    };
    ends += reduce<Count>(exec, "mark ghosts", partition.pairs.count(), add).value;
  }
  return ends;
}

void NeighbourList::schedule_chunks(Partition& partition, Index first_ghost) {
  const Range own = partition.particles;
  const Index chunks = (own.size() + chunk_size - 1) / chunk_size;
  std::vector<Index> slots(chunks);
  std::vector<bool> is_read_by_others(chunks);
  const auto chunk_of = [&](Index i) {
    return static_cast<std::uint32_t>(i - own.begin) / chunk_size;
  };
  Index done = 0;
  for (const auto [i, j] : partition.pairs.span()) {
    ++done;
    if (own.contains(i) && own.contains(j)) [[likely]] {
      slots[chunk_of(i)] = slots[chunk_of(j)] = done;
    } else {
      const auto [mine, other] = own.contains(i) ? std::pair(i, j) : std::pair(j, i);
      slots[chunk_of(mine)] = done;
      if (other < first_ghost) is_read_by_others[chunk_of(mine)] = true;
    }
  }
  partition.closings.clear();
  partition.border.clear();
  for_each_chunk(own, [&](Range chunk) {
    if (is_read_by_others[chunk_of(chunk.begin)]) {
      partition.border.push_back(chunk);
    } else {
      partition.closings.push_back({slots[chunk_of(chunk.begin)], chunk});
    }
  });
  std::ranges::stable_sort(partition.closings, {}, &Closing::slots);
}

}  // namespace scree
