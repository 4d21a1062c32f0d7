#include "particles/halo.hpp"

#include <numeric>

#include "exec/reductions.kokkos.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

/// A box by its centre, in which form the distance to its periodic images is simple.
struct Block {
  Vec3 centre{};
  Vec3 half_size{-infinity, -infinity, -infinity};

  KOKKOS_INLINE_FUNCTION static Block around(const Bounds& bounds) {
    return bounds.empty() ? Block{} : Block{0.5 * (bounds.low + bounds.high), 0.5 * bounds.size()};
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool is_within(double reach, const Block& other,
                                                      const Periods& periods) const {
    const Vec3 apart = periods.nearest_image(centre - other.centre);
    Vec3 gap{};
    for (int k = 0; k < 3; ++k) {
      gap[k] = std::max(0.0, std::abs(apart[k]) - half_size[k] - other.half_size[k]);
    }
    return norm_squared(gap) <= reach * reach;
  }
};

/// The particles whose surfaces are within `skin` of each rank's block. The blocks are those of the
/// cell with its tilts taken away.
ranks::PerRank<Index> find_wanted(const Particles& particles, const Cell& cell, double skin) {
  Periods periods = cell.periods();
  periods.is_tilted = false;
  const double stretch = cell.stretch();
  const double reach = stretch * skin;
  const Executor& exec = particles.executor();
  const ParticleView p = particles.view(exec);
  const Index chunks = (p.size + chunk_size - 1) / chunk_size;
  Mirrored<Block> chunk_blocks("bounds of chunks");
  Block* of_chunk = chunk_blocks.overwrite(exec, chunks);
  const Block own = Block::around(reduce<Bounds>(
      exec, "bound chunks", chunks, KOKKOS_LAMBDA(Bounds & all, Index chunk) {
        Bounds bounds;
        for (Index i = chunk * chunk_size; i < p.size && i < (chunk + 1) * chunk_size; ++i) {
          const Sphere sphere = p.bounding_sphere(i);
          if (!p.in(i, all_particles)) continue;
          const Vec3 centre = cell.upright(sphere.centre);
          bounds.merge(Bounds{centre, centre}.grown(stretch * sphere.radius));
        }
        of_chunk[chunk] = Block::around(bounds);
        all.merge(bounds);
      }));
  const std::vector<Block> blocks = ranks::gather(own);
  ranks::PerRank<Index> wanted(ranks::count());
  Mirrored<Index> near_chunks("chunks near a rank");
  Mirrored<Index> chosen("particles near a rank");
  for (int rank = 0; rank < ranks::count(); ++rank) {
    const Block other = blocks[rank];
    if (rank == ranks::own() || !own.is_within(reach, other, periods)) continue;
    Index* is_near = near_chunks.overwrite(exec, chunks);
    for_each(
        exec, "find chunks near a rank", chunks, KOKKOS_LAMBDA(Index chunk) {
          is_near[chunk] = of_chunk[chunk].is_within(reach, other, periods) ? 1 : 0;
        });
    const auto is_wanted = KOKKOS_LAMBDA(Index i) {
      return is_near[i / chunk_size] != 0 && p.in(i, all_particles) &&
             Block{cell.upright(p.sphere[i].centre), {}}.is_within(
                 reach + stretch * p.outer_radius(i), other, periods);
    };
    select(exec, "find particles near a rank", p.size, is_wanted, chosen);
    wanted[rank].assign(chosen.span().begin(), chosen.span().end());
  }
  return wanted;
}

/// A ghost's update is its sphere, motion and spin, a record with any further fields, and its
/// orientation if any particle has a shape.
constexpr std::size_t most_scalars = 4;

std::size_t records_of_an_update(const Particles& particles) {
  const std::size_t scalars = particles.ghost_scalars().size();
  if (scalars > most_scalars) throw std::logic_error("ghosts have too many fields");
  return 3 + records_for(scalars) + (particles.has_shapes() ? 1 : 0);
}

}  // namespace

void Halo::build(Particles& particles, const Cell& cell, double skin,
                 const ranks::PerRank<Index>& owed) {
  constexpr double rounding_allowance = 1.001;
  ranks::PerRank<Index> wanted = find_wanted(particles, cell, rounding_allowance * skin);
  for (std::size_t rank = 0; rank < owed.size(); ++rank) {
    std::vector<Index>& own = wanted[rank];
    own.insert(own.end(), owed[rank].begin(), owed[rank].end());
    std::ranges::sort(own);
    own.erase(std::ranges::unique(own).begin(), own.end());
  }
  std::vector<MessageBuffer> ghosts(ranks::count());
  outgoing_.links.clear();
  for (int rank = 0; rank < ranks::count(); ++rank) {
    if (wanted[rank].empty()) continue;
    particles.pack_ghosts(wanted[rank], ghosts[rank]);
    outgoing_.links.push_back({rank, std::move(wanted[rank])});
  }
  ghosts = ranks::exchange(std::move(ghosts));
  incoming_.links.clear();
  for (int rank = 0; rank < ranks::count(); ++rank) {
    if (ghosts[rank].empty()) continue;
    const Index first = particles.size_with_ghosts();
    particles.unpack_ghosts(ghosts[rank]);
    std::vector<Index> indices(particles.size_with_ghosts() - first);
    std::iota(indices.begin(), indices.end(), first);
    incoming_.links.push_back({rank, std::move(indices)});
  }
}

void Halo::keep_only(const Particles& particles, std::span<const Index> needed) {
  ranks::PerRank<char> marks(ranks::count());
  ranks::PerRank<char> answers(ranks::count());
  std::vector<ranks::Outgoing> sent;
  std::vector<ranks::Incoming> received;
  for (const auto& [rank, indices] : incoming_.links) {
    for (const Index i : indices) marks[rank].push_back(needed[i - particles.size()] != 0 ? 1 : 0);
    sent.push_back({rank, std::as_bytes(std::span(marks[rank]))});
  }
  for (const auto& [rank, indices] : outgoing_.links) {
    answers[rank].resize(indices.size());
    received.push_back({rank, std::as_writable_bytes(std::span(answers[rank]))});
  }
  ranks::transfer(sent, received);
  const auto thin_out = [](Side& side, const ranks::PerRank<char>& kept) {
    side.indices.reset(0);
    for (Link& link : side.links) {
      std::size_t size = 0;
      for (std::size_t k = 0; k < link.indices.size(); ++k) {
        if (kept[link.rank][k] != 0) link.indices[size++] = link.indices[k];
      }
      link.indices.resize(size);
      side.indices.append(link.indices);
    }
    std::erase_if(side.links, [](const Link& link) { return link.indices.empty(); });
  };
  thin_out(incoming_, marks);
  thin_out(outgoing_, answers);
}

std::vector<int> Halo::owners_of_ghosts(const Particles& particles) const {
  std::vector<int> owners(particles.size_with_ghosts() - particles.size(), -1);
  for (const auto& [rank, indices] : incoming_.links) {
    for (const Index i : indices) owners[i - particles.size()] = rank;
  }
  return owners;
}

void Halo::pack(const Particles& particles) {
  if (outgoing_.links.empty()) return;
  particles.executor().submit([this, &particles](const Executor& exec) {
    const ParticleView p = particles.view(exec);
    std::array<const double*, most_scalars> scalars{};
    std::ranges::transform(particles.ghost_scalars(), scalars.begin(),
                           [&](const Field<double>* field) { return field->read(exec); });
    const std::size_t width = records_of_an_update(particles);
    const Index* indices = outgoing_.indices.read(exec);
    Record* rows = outgoing_.buffer.overwrite(exec, width * outgoing_.indices.size());
    for_each(
        exec, "pack halo", outgoing_.indices.count(), KOKKOS_LAMBDA(Index k) {
          const Index i = indices[k];
          Record* row = rows + k * width;
          row[0] = std::bit_cast<Record>(p.sphere[i]);
          row[1] = std::bit_cast<Record>(p.motion[i]);
          row[2] = std::bit_cast<Record>(p.spin[i]);
          std::array<double, most_scalars> more{};
          for (std::size_t n = 0; n < most_scalars; ++n) {
            if (scalars[n] != nullptr) more[n] = scalars[n][i];
          }
          if (scalars[0] != nullptr) row[3] = std::bit_cast<Record>(more);
          if (p.shapes != nullptr)
            row[width - 1] = std::bit_cast<Record>(p.body_state(i).orientation);
        });
  });
}

void Halo::send(const Particles& particles) {
  if (outgoing_.links.empty() && incoming_.links.empty()) return;
  const std::size_t width = records_of_an_update(particles);
  particles.executor().wait();
  // Otherwise the buffers pass through the host.
  const Executor place = particles.executor().host_unless(ranks::accepts_device_memory());
  const Record* from = outgoing_.buffer.read(place);
  Record* to = incoming_.buffer.overwrite(place, width * incoming_.indices.size());
  std::vector<ranks::Outgoing> sent;
  std::vector<ranks::Incoming> received;
  sent.reserve(outgoing_.links.size());
  received.reserve(incoming_.links.size());
  for (const auto& [rank, indices] : outgoing_.links) {
    sent.push_back({rank, std::as_bytes(std::span(from, width * indices.size()))});
    from += width * indices.size();
  }
  for (const auto& [rank, indices] : incoming_.links) {
    received.push_back({rank, std::as_writable_bytes(std::span(to, width * indices.size()))});
    to += width * indices.size();
  }
  transfer_ = std::make_shared<ranks::Transfer>(sent, received);
}

void Halo::receive(Particles& particles) {
  if (!transfer_) return;
  std::exchange(transfer_, nullptr)->complete();
  const std::size_t width = records_of_an_update(particles);
  particles.executor().submit([this, &particles, width](const Executor& exec) {
    const unsigned turned = particles.has_shapes() ? writes::member : writes::nothing;
    const ParticleView p =
        particles.view(exec, writes::sphere | writes::motion | writes::spin | turned);
    std::array<double*, most_scalars> scalars{};
    std::ranges::transform(particles.ghost_scalars(), scalars.begin(),
                           [&](Field<double>* field) { return field->write(exec); });
    const Index* indices = incoming_.indices.read(exec);
    const Record* rows = incoming_.buffer.read(exec);
    for_each(
        exec, "unpack halo", incoming_.indices.count(), KOKKOS_LAMBDA(Index k) {
          const Index i = indices[k];
          const Record* row = rows + k * width;
          p.sphere[i] = std::bit_cast<Sphere>(row[0]);
          p.motion[i] = std::bit_cast<Motion>(row[1]);
          p.spin[i] = std::bit_cast<Spin>(row[2]);
          if (p.shapes != nullptr)
            p.body_state(i).orientation = std::bit_cast<Rotation>(row[width - 1]);
          for (std::size_t n = 0; n < most_scalars; ++n) {
            if (scalars[n] == nullptr) continue;
            scalars[n][i] = std::bit_cast<std::array<double, most_scalars>>(row[3])[n];
          }
        });
  });
}

}  // namespace scree
