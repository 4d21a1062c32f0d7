#include "contact/pair_list.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "core/text.hpp"

namespace scree {
namespace {

using IdPair = std::array<ParticleId, 2>;

}  // namespace

bool PairList::set_memories(const std::vector<std::string>& names) {
  if (join(names) == memory_names_) return true;
  const bool had_none = width_ == 0;
  memory_names_ = join(names);
  width_ = names.size();
  shares_.clear();
  carrying_ = false;
  return had_none;
}

template <class Visit>
void PairList::for_each_contact(const Share& share, const Visit& visit) const {
  constexpr std::size_t word_bytes = sizeof(std::uint64_t);
  for (std::size_t byte = 0; byte < share.touching.size(); byte += word_bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, &share.touching[byte], std::min(word_bytes, share.touching.size() - byte));
    for (; word != 0; word &= word - 1) {
      const std::size_t slot = byte * octet + std::countr_zero(word);
      const Pair& pair = share.pairs[slot];
      if (share.particles.contains(pair.first)) visit(pair, share.memory.data() + slot * width_);
    }
  }
}

void PairList::carry_contacts() {
  carried_runs_.clear();
  Index room = 0;
  for (const Share& share : shares_) {
    carried_runs_.push_back({room, room});
    for (const std::uint8_t byte : share.touching.span()) room += std::popcount(byte);
  }
  carried_.reset(room);
  carried_memory_.reset(room * width_);
  for_each_share("carry contacts", static_cast<int>(shares_.size()), [&](int k) {
    Index end = carried_runs_[k].end;
    for_each_contact(shares_[k], [&](const Pair& pair, const Record* memory) {
      for (std::size_t r = 0; r < width_; ++r) carried_memory_[end * width_ + r] = memory[r];
      carried_[end++].pair = pair;
    });
    carried_runs_[k].end = end;
  });
  carrying_ = true;
}

void PairList::index_carried(Index particle_count, std::span<const Index> new_index) {
  latest_carried_.assign(particle_count, -1);
  for_each_share("index contacts", static_cast<int>(carried_runs_.size()), [&](int run) {
    for (Index k = carried_runs_[run].begin; k < carried_runs_[run].end; ++k) {
      Pair& pair = carried_[k].pair;
      if (pair.first >= 0 && !new_index.empty()) {
        pair = {new_index[pair.first], new_index[pair.second]};
        if (pair.second < 0) pair.first = -1;
      }
      if (pair.first >= 0) carried_[k].earlier = std::exchange(latest_carried_[pair.first], k);
    }
  });
}

void PairList::rebuild(const PairSearch& search, const Shares& shares, Index particle_count,
                       std::span<const Index> new_index) {
  if (!carrying_ && width_ > 0) carry_contacts();
  if (carrying_) index_carried(particle_count, new_index);

  shares_.resize(shares.count());
  for (int k = 0; k < shares.count(); ++k) {
    const std::size_t octets = (search.count(k) + octet - 1) / octet;
    if (octets * octet > std::numeric_limits<Index>::max()) {
      throw Error("{} pairs of neighbours are too many for one thread", search.count(k));
    }
    Share& share = shares_[k];
    share.particles = shares[k];
    share.pairs.reset(octets * octet);
    share.touching.assign(octets, 0);
    share.memory.reset(octets * octet * width_);
  }
  for_each_share("fill pair list", shares.count(), [&](int k) {
    Array<Pair>& pairs = shares_[k].pairs;
    search.copy(k, pairs.data());
    std::fill(pairs.data() + search.count(k), pairs.data() + pairs.size(), Pair{0, 0});
  });
}

void PairList::save(State& state, const Particles& particles) const {
  std::vector<std::pair<IdPair, const Record*>> contacts;
  const auto note = [&](const Pair& pair, const Record* memory) {
    if (pair.first >= 0 && particles.in(pair.first, all_particles) &&
        particles.in(pair.second, all_particles)) {
      contacts.emplace_back(IdPair{particles.id[pair.first], particles.id[pair.second]}, memory);
    }
  };
  if (carrying_) {
    for (const Range& run : carried_runs_) {
      for (Index k = run.begin; k < run.end; ++k) {
        note(carried_[k].pair, carried_memory_.data() + k * width_);
      }
    }
  } else if (width_ > 0) {
    for (const Share& share : shares_) for_each_contact(share, note);
  }
  std::ranges::sort(contacts);

  std::vector<IdPair> ids;
  ids.reserve(contacts.size());
  for (const auto& contact : contacts) ids.push_back(contact.first);
  state.put_rows<std::int64_t>("ids", ids);
  state.texts["memories"] = memory_names_;
  std::size_t r = 0;
  for (const std::string_view name : split_words(memory_names_)) {
    std::vector<Record> column;
    column.reserve(contacts.size());
    for (const auto& contact : contacts) column.push_back(contact.second[r]);
    state.put_rows(std::string(name), column);
    ++r;
  }
}

void PairList::load(const State& state, const Particles& particles) {
  memory_names_ = state.text("memories");
  const std::vector<std::string_view> names = split_words(memory_names_);
  width_ = names.size();
  shares_.clear();

  const auto ids = state.rows<IdPair, std::int64_t>("ids");
  const auto indices = particles.index_by_id();
  carried_.reset(ids.size());
  for (std::size_t k = 0; k < ids.size(); ++k) {
    if (!indices.contains(ids[k][0]) || !indices.contains(ids[k][1])) {
      throw Error("a saved contact names a particle that was not saved");
    }
    carried_[k].pair = {indices.at(ids[k][0]), indices.at(ids[k][1])};
  }
  carried_memory_.reset(ids.size() * width_);
  for (std::size_t r = 0; r < width_; ++r) {
    const auto column = state.rows<Record>(std::string(names[r]), ids.size());
    for (std::size_t k = 0; k < ids.size(); ++k) carried_memory_[k * width_ + r] = column[k];
  }
  carried_runs_ = {Range{0, static_cast<Index>(ids.size())}};
  carrying_ = true;
}

}  // namespace scree
