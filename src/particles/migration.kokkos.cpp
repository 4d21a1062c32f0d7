#include "particles/migration.kokkos.hpp"

#include "parallel/decomposition.hpp"
#include "particles/chunk.kokkos.hpp"

namespace scree {
namespace {

void find_leavers(const Particles& particles, const Decomposition& decomposition,
                  Mirrored<std::int64_t>& destinations, Mirrored<Index>& leaving) {
  const Executor& exec = particles.executor();
  const ParticleView p = particles.view(exec);
  const DeviceCopy<Decomposition::Cut> copy;
  const std::span<const Decomposition::Cut> cuts = copy.of(exec, decomposition.cuts());
  const int own = ranks::own();
  std::int64_t* to = destinations.overwrite(exec, p.size);
  for_each(
      exec, "find owners", p.size, KOKKOS_LAMBDA(Index i) {
        const int owner = p.in(i, all_particles) ? Decomposition::owner(cuts, p.home(i)) : own;
        to[i] = owner == own ? -1 : owner;
      });
  select(exec, "list leavers", p.size, KOKKOS_LAMBDA(Index i) { return to[i] >= 0; }, leaving);
}

}  // namespace

Migration::Migration(Particles& particles, const Decomposition& decomposition)
    : particles_(particles), buffers_(ranks::count()) {
  find_leavers(particles, decomposition, destinations_, leaving_);
  const std::vector<std::int64_t> owners =
      fetch_rows(particles.executor(), destinations_, leaving_);
  ranks::PerRank<Index> parties(ranks::count());
  for (std::size_t k = 0; k < owners.size(); ++k) {
    std::vector<Index>& party = parties[owners[k]];
    leavers_.push_back({std::as_const(leaving_)[k], static_cast<int>(owners[k]),
                        static_cast<Index>(party.size())});
    party.push_back(leavers_.back().particle);
  }
  for (int rank = 0; rank < ranks::count(); ++rank) {
    if (!parties[rank].empty()) particles.pack(parties[rank], buffers_[rank]);
  }
}

const Migration::Leaver& Migration::leaver(Index particle) const {
  return *std::ranges::lower_bound(leavers_, particle, {}, &Leaver::particle);
}

void Migration::complete() {
  const Executor& exec = particles_.executor();
  const ParticleView p = particles_.view(exec, writes::removal);
  const Index* leaving = leaving_.read(exec);
  for_each(
      exec, "remove leavers", leaving_.count(),
      KOKKOS_LAMBDA(Index k) { remove_particle(p, leaving[k]); });
  for (MessageBuffer& buffer : ranks::exchange(std::move(buffers_))) {
    if (buffer.empty()) continue;
    const Index first = particles_.size();
    particles_.unpack(buffer);
    arrivals_.push_back({first, std::move(buffer)});
  }
}

}  // namespace scree
