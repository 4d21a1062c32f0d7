#include "particles/halo.hpp"

#include <numeric>

#include "parallel/ranks.hpp"

namespace scree {
namespace {

/// A box by its centre, in which form the distance to its periodic images is simple.
struct Block {
  Vec3 centre{};
  Vec3 half_size{-infinity, -infinity, -infinity};

  static Block around(const Bounds& bounds) {
    return bounds.empty() ? Block{} : Block{0.5 * (bounds.low + bounds.high), 0.5 * bounds.size()};
  }
  [[nodiscard]] bool is_within(double reach, const Block& other, const Periods& periods) const {
    const Vec3 apart = periods.nearest_image(centre - other.centre);
    Vec3 gap{};
    for (int k = 0; k < 3; ++k) {
      gap[k] = std::max(0.0, std::abs(apart[k]) - half_size[k] - other.half_size[k]);
    }
    return norm_squared(gap) <= reach * reach;
  }
};

/// The particles whose surfaces are within `reach` of each rank's block.
ranks::PerRank<Index> find_wanted(const Particles& particles, const Periods& periods,
                                  double reach) {
  std::vector<std::pair<Range, Block>> chunks;
  Bounds all;
  for_each_chunk({0, particles.size()}, [&](Range chunk) {
    Bounds bounds;
    for (Index i = chunk.begin; i < chunk.end; ++i) {
      const auto& [centre, radius] = particles.sphere[i];
      if (particles.in(i, all_particles)) bounds.merge(Bounds{centre, centre}.grown(radius));
    }
    chunks.emplace_back(chunk, Block::around(bounds));
    all.merge(bounds);
  });
  const std::vector<Block> blocks = ranks::gather(Block::around(all));
  const Block& own = blocks[ranks::own()];

  ranks::PerRank<Index> wanted(ranks::count());
  for (int rank = 0; rank < ranks::count(); ++rank) {
    const Block& other = blocks[rank];
    if (&other == &own || !own.is_within(reach, other, periods)) continue;
    for (const auto& [chunk, block] : chunks) {
      if (!block.is_within(reach, other, periods)) continue;
      for (Index i = chunk.begin; i < chunk.end; ++i) {
        const auto& [centre, radius] = particles.sphere[i];
        if (particles.in(i, all_particles) &&
            Block{centre, {}}.is_within(reach + radius, other, periods)) {
          wanted[rank].push_back(i);
        }
      }
    }
  }
  return wanted;
}

/// Sends lists, and fills lists that already have their sizes.
template <class T>
void trade(const ranks::PerRank<T>& messages, ranks::PerRank<T>& answers) {
  std::vector<ranks::Outgoing> sent;
  std::vector<ranks::Incoming> received;
  for (int rank = 0; rank < ranks::count(); ++rank) {
    sent.push_back({rank, std::as_bytes(std::span(messages[rank]))});
    received.push_back({rank, std::as_writable_bytes(std::span(answers[rank]))});
  }
  ranks::transfer(sent, received);
}

}  // namespace

void Halo::build(Particles& particles, const Box& box, double skin) {
  constexpr double rounding_allowance = 1.001;
  ranks::PerRank<Index> wanted = find_wanted(particles, box.periods(), rounding_allowance * skin);
  ranks::PerRank<Ghost> ghosts(ranks::count());
  outgoing_.clear();
  for (int rank = 0; rank < ranks::count(); ++rank) {
    for (const Index i : wanted[rank]) ghosts[rank].push_back(particles.as_ghost(i));
    if (!wanted[rank].empty()) outgoing_.push_back({rank, std::move(wanted[rank])});
  }
  ghosts = ranks::exchange(std::move(ghosts));
  incoming_.clear();
  for (int rank = 0; rank < ranks::count(); ++rank) {
    if (ghosts[rank].empty()) continue;
    std::vector<Index> indices(ghosts[rank].size());
    std::iota(indices.begin(), indices.end(), particles.size_with_ghosts());
    particles.add_ghosts(ghosts[rank]);
    incoming_.push_back({rank, std::move(indices)});
  }
}

void Halo::keep_only(const Particles& particles, const std::vector<bool>& needed) {
  ranks::PerRank<char> marks(ranks::count());
  ranks::PerRank<char> answers(ranks::count());
  for (const Link& link : incoming_) {
    for (const Index i : link.indices) {
      marks[link.rank].push_back(needed[i - particles.size()] ? 1 : 0);
    }
  }
  for (const Link& link : outgoing_) answers[link.rank].resize(link.indices.size());
  trade(marks, answers);

  const auto thin_out = [](std::vector<Link>& links, const ranks::PerRank<char>& kept) {
    for (Link& link : links) {
      std::size_t size = 0;
      for (std::size_t k = 0; k < link.indices.size(); ++k) {
        if (kept[link.rank][k] != 0) link.indices[size++] = link.indices[k];
      }
      link.indices.resize(size);
      link.buffer.resize(size);
    }
    std::erase_if(links, [](const Link& link) { return link.indices.empty(); });
  };
  thin_out(incoming_, marks);
  thin_out(outgoing_, answers);
}

void Halo::update(Particles& particles) {
  std::vector<ranks::Outgoing> sent;
  std::vector<ranks::Incoming> received;
  for (Link& link : outgoing_) {
    std::ranges::transform(link.indices, link.buffer.begin(), [&](Index i) {
      return Moving{particles.sphere[i], particles.motion[i], particles.spin[i]};
    });
    sent.push_back({link.rank, std::as_bytes(std::span(link.buffer))});
  }
  received.reserve(incoming_.size());
  for (Link& link : incoming_) {
    received.push_back({link.rank, std::as_writable_bytes(std::span(link.buffer))});
  }
  ranks::transfer(sent, received);
  for (const Link& link : incoming_) {
    for (std::size_t k = 0; k < link.indices.size(); ++k) {
      const Index i = link.indices[k];
      particles.sphere[i] = link.buffer[k].sphere;
      particles.motion[i] = link.buffer[k].motion;
      particles.spin[i] = link.buffer[k].spin;
    }
  }
}

void Halo::extend(const Particles& particles, const Field<double>& field,
                  std::vector<double>& values) const {
  values.resize(particles.size_with_ghosts());
  std::copy_n(field.data(), particles.size(), values.begin());
  ranks::PerRank<double> messages(ranks::count());
  ranks::PerRank<double> answers(ranks::count());
  for (const Link& link : outgoing_) {
    for (const Index i : link.indices) messages[link.rank].push_back(field[i]);
  }
  for (const Link& link : incoming_) answers[link.rank].resize(link.indices.size());
  trade(messages, answers);
  for (const Link& link : incoming_) {
    for (std::size_t k = 0; k < link.indices.size(); ++k) {
      values[link.indices[k]] = answers[link.rank][k];
    }
  }
}

std::int64_t Halo::ghost_count() const {
  std::int64_t count = 0;
  for (const Link& link : incoming_) count += std::ssize(link.indices);
  return count;
}

}  // namespace scree
