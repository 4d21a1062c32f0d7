#include "particles/migration.hpp"

#include "parallel/decomposition.hpp"
#include "particles/particles.hpp"

namespace scree {

Migration::Migration(const Particles& particles, const Decomposition& decomposition)
    : destination_(particles.size(), ranks::own()),
      seat_(particles.size(), -1),
      buffers_(ranks::count()) {
  for_each_index("find owners", particles.size(), [&](Index i) {
    if (particles.in(i, all_particles)) {
      destination_[i] = decomposition.owner(particles.home(i));
    }
  });
  ranks::PerRank<Index> leavers(ranks::count());
  const int own = ranks::own();
  for (Index i = 0; i < particles.size(); ++i) {
    if (destination_[i] == own) continue;
    std::vector<Index>& party = leavers[destination_[i]];
    seat_[i] = static_cast<Index>(party.size());
    party.push_back(i);
  }
  for (int rank = 0; rank < ranks::count(); ++rank) {
    if (!leavers[rank].empty()) particles.pack(leavers[rank], buffers_[rank]);
  }
}

std::vector<Migration::Arrival> Migration::complete(Particles& particles) {
  for (Index i = 0; i < std::ssize(seat_); ++i) {
    if (leaves(i)) particles.remove(i);
  }
  std::vector<Arrival> arrivals;
  for (MessageBuffer& buffer : ranks::exchange(std::move(buffers_))) {
    if (buffer.empty()) continue;
    const Index first = particles.size();
    particles.unpack(buffer);
    arrivals.push_back({first, std::move(buffer)});
  }
  return arrivals;
}

}  // namespace scree
