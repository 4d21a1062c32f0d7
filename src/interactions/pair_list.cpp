#include "interactions/pair_list.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "base/text.hpp"
#include "interactions/history_map.hpp"
#include "parallel/ranks.hpp"

namespace scree {

void PairList::set_history_names(const std::vector<std::string>& names) {
  if (join(names) == history_names_) return;
  const HistoryMap map(history_names_, join(names));
  if (!carrying_) carry_contacts();
  if (width_ == 0 || names.empty()) drop_carried();
  const std::vector<Record> earlier(carried_memory_.span().begin(), carried_memory_.span().end());
  carried_memory_.reset(carried_.size() * names.size());
  for (const Range& run : carried_runs_) {
    for (Index k = run.begin; k < run.end; ++k) {
      std::copy_n(map(earlier.data() + k * width_).begin(), names.size(),
                  carried_memory_.data() + k * names.size());
    }
  }
  for (Loose& contact : loose_) contact.history = map(contact.history.data());
  history_names_ = join(names);
  width_ = names.size();
  partitions_.clear();
}

template <class Visit>
void PairList::for_each_contact(const Partition& partition, const Visit& visit) const {
  partition.for_each_touching([&](std::size_t slot) {
    const Pair& pair = partition.pairs[slot];
    if (partition.particles.contains(pair.first) || is_ghost(pair.first)) {
      visit(pair, partition.history.data() + slot * width_);
    }
  });
}

void PairList::carry_contacts() {
  carried_runs_.clear();
  Index room = 0;
  for (const Partition& partition : partitions_) {
    carried_runs_.push_back({room, room});
    room += partition.touching_count();
  }
  carried_.reset(room);
  carried_memory_.reset(room * width_);
  for_each_partition("carry contacts", static_cast<int>(partitions_.size()), [&](int k) {
    Index end = carried_runs_[k].end;
    for_each_contact(partitions_[k], [&](const Pair& pair, const Record* history) {
      for (std::size_t r = 0; r < width_; ++r) carried_memory_[end * width_ + r] = history[r];
      carried_[end++].pair = pair;
    });
    carried_runs_[k].end = end;
  });
  carrying_ = true;
}

PairList::Contacts PairList::contacts() const {
  Contacts all;
  for (const Partition& partition : partitions_) {
    for_each_contact(partition, [&](const Pair& pair, const Record* history) {
      all.pairs.push_back(pair);
      all.history.insert(all.history.end(), history, history + width_);
    });
  }
  return all;
}

void PairList::replace_contacts(const Contacts& contacts) {
  carried_.reset(contacts.pairs.size());
  for (std::size_t k = 0; k < contacts.pairs.size(); ++k) carried_[k].pair = contacts.pairs[k];
  carried_memory_.reset(contacts.history.size());
  std::ranges::copy(contacts.history, carried_memory_.data());
  carried_runs_ = {{0, static_cast<Index>(contacts.pairs.size())}};
  carrying_ = true;
}

void PairList::index_carried(Index particle_count, std::span<const Index> new_index) {
  latest_carried_.assign(particle_count, -1);
  for_each_partition("index contacts", static_cast<int>(carried_runs_.size()), [&](int run) {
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

PairList::Loose PairList::loosened(const Particles& particles, const Pair& pair,
                                   const Record* history) const {
  const auto id_of = [&](Index i) {
    return is_ghost(i) ? ghost_ids_[i - listed_particles_] : particles.id[i];
  };
  Loose contact{.history = {}, .ids = {id_of(pair.first), id_of(pair.second)}};
  std::copy_n(history, width_, contact.history.begin());
  return contact;
}

const Record* PairList::find_loose(const Pair& pair) const {
  const IdPair ids{ids_[pair.first], ids_[pair.second]};
  const auto found = std::ranges::lower_bound(loose_, ids, {}, &Loose::ids);
  return found != loose_.end() && found->ids == ids ? found->history.data() : nullptr;
}

void PairList::sort_loose() {
  std::ranges::sort(loose_, {}, &Loose::ids);
  loose_.erase(std::ranges::unique(loose_, {}, &Loose::ids).begin(), loose_.end());
}

void PairList::address_loose(const Particles& particles, const Migration& migration,
                             std::vector<std::vector<Loose>>& messages) const {
  if (loose_.empty()) return;
  const auto indices = particles.index_by_id();
  for (const Loose& contact : loose_) {
    for (const ParticleId id : contact.ids) {
      const auto found = indices.find(id);
      if (found != indices.end()) messages[migration.destination(found->second)].push_back(contact);
    }
  }
}

// Each rank answers for the ends that it owns. A ghost's owner has its own copy of the contact.
void PairList::pack(const Particles& particles, Migration& migration) {
  ranks::PerRank<Loose> messages(ranks::count());
  address_loose(particles, migration, messages);
  if (!carrying_ && width_ > 0) carry_contacts();
  const auto stays = [&](Index i) { return !is_ghost(i) && !migration.leaves(i); };
  for (std::size_t run = 0; carrying_ && run < carried_runs_.size(); ++run) {
    for (Index k = carried_runs_[run].begin; k < carried_runs_[run].end; ++k) {
      Pair& pair = carried_[k].pair;
      if (pair.first < 0 || (stays(pair.first) && stays(pair.second))) continue;
      const Loose contact = loosened(particles, pair, &carried_memory_[k * width_]);
      for (const Index i : {pair.first, pair.second}) {
        if (!is_ghost(i)) messages[migration.destination(i)].push_back(contact);
      }
      pair.first = -1;
    }
  }
  migration.pack(messages);
  loose_ = std::move(messages[ranks::own()]);
}

void PairList::unpack(std::vector<Migration::Arrival>& arrivals) {
  for (Migration::Arrival& arrival : arrivals) {
    std::ranges::copy(arrival.attachments.take_list<Loose>(), std::back_inserter(loose_));
  }
  sort_loose();
}

void PairList::make_way(PairSearch& search) {
  if (!carrying_ && width_ > 0) carry_contacts();
  for (int k = 0; k < std::ssize(partitions_); ++k) {
    search.recycle(k, std::move(partitions_[k].pairs));
    partitions_[k].touching.reset(0);
  }
}

void PairList::rebuild(PairSearch& search, const ThreadPartitions& partitions,
                       const Particles& particles, std::span<const Index> new_index) {
  if (carrying_) index_carried(particles.size_with_ghosts(), new_index);
  listed_particles_ = particles.size();
  ids_ = particles.id.data();
  ghost_ids_.assign(ids_ + particles.size(), ids_ + particles.size_with_ghosts());

  partitions_.resize(partitions.count());
  for (int k = 0; k < partitions.count(); ++k) {
    constexpr int word = octet * word_bytes;
    const std::size_t octets = (search.count(k) + word - 1) / word * word_bytes;
    if (octets * octet > std::numeric_limits<Index>::max()) {
      throw Error("{} pairs of neighbours are too many for one thread", search.count(k));
    }
    Partition& partition = partitions_[k];
    partition.particles = partitions[k];

    partition.touching.assign(octets, 0);
    partition.history.reset(octets * octet * width_);
  }
  for_each_partition("fill pair list", partitions.count(), [&](int k) {
    Partition& partition = partitions_[k];
    partition.pairs = search.take(k);
    partition.pairs.resize(partition.touching.size() * octet,
                           {partition.particles.begin, partition.particles.begin});
    schedule_chunks(partition, particles.size());
  });
}

void PairList::schedule_chunks(Partition& partition, Index first_ghost) {
  const Range own = partition.particles;
  const Index chunks = (own.size() + chunk_size - 1) / chunk_size;
  std::vector<Index> slots(chunks);
  std::vector<bool> is_read_by_others(chunks);
  const auto chunk_of = [&](Index i) {
    return static_cast<std::uint32_t>(i - own.begin) / chunk_size;
  };
  Index done = 0;
  for (const auto [i, j] : partition.pairs) {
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

std::vector<PairList::Loose> PairList::own_contacts(const Particles& particles) const {
  std::vector<Loose> contacts = loose_;
  if (!contacts.empty()) {
    const auto indices = particles.index_by_id();
    std::erase_if(contacts,
                  [&](const Loose& contact) { return !indices.contains(contact.ids[0]); });
  }
  const auto note = [&](const Pair& pair, const Record* history) {
    if (pair.first >= 0 && !is_ghost(pair.first) && particles.in(pair.first, all_particles)) {
      contacts.push_back(loosened(particles, pair, history));
    }
  };
  if (carrying_) {
    for (const Range& run : carried_runs_) {
      for (Index k = run.begin; k < run.end; ++k) {
        note(carried_[k].pair, carried_memory_.data() + k * width_);
      }
    }
  } else {
    for (const Partition& partition : partitions_) for_each_contact(partition, note);
  }
  return contacts;
}

std::vector<FrictionState> PairList::friction_states(const Particles& particles) const {
  const FrictionReader read = friction_reader();
  std::vector<FrictionState> states;
  for (const Loose& contact : own_contacts(particles)) {
    states.push_back(read(contact.history.data()));
  }
  return states;
}

void PairList::renumber(const Renumbering& new_id) {
  std::ranges::transform(ghost_ids_, ghost_ids_.begin(), new_id);
  for (Loose& contact : loose_) contact.ids = {new_id(contact.ids[0]), new_id(contact.ids[1])};
  sort_loose();
}

void PairList::save(State& state, const Particles& particles) const {
  std::vector<Loose> contacts = own_contacts(particles);
  std::ranges::sort(contacts, {}, &Loose::ids);

  std::vector<IdPair> ids;
  ids.reserve(contacts.size());
  for (const auto& contact : contacts) ids.push_back(contact.ids);
  state.spread_by("ids");
  state.put_rows<std::int64_t>("ids", ids);
  state.texts["memories"] = history_names_;
  std::size_t r = 0;
  for (const std::string_view name : split_words(history_names_)) {
    std::vector<Record> column;
    column.reserve(contacts.size());
    for (const auto& contact : contacts) column.push_back(contact.history[r]);
    state.put_rows(std::string(name), column);
    ++r;
  }
}

void PairList::load(const State& state) {
  history_names_ = state.text("memories");
  const std::vector<std::string_view> names = split_words(history_names_);
  if (names.size() > ContactModel::most_records) {
    throw Error("the saved contacts remember too much");
  }
  width_ = names.size();
  const auto ids = state.rows<IdPair, std::int64_t>("ids");
  loose_.assign(ids.size(), {});
  for (std::size_t k = 0; k < ids.size(); ++k) loose_[k].ids = ids[k];
  for (std::size_t r = 0; r < width_; ++r) {
    const auto column = state.rows<Record>(std::string(names[r]), ids.size());
    for (std::size_t k = 0; k < ids.size(); ++k) loose_[k].history[r] = column[k];
  }
  ranks::PerRank<Loose> copies(ranks::count());
  for (const Loose& contact : loose_) {
    const int partner = ranks::holder_of(contact.ids[1]);
    if (partner != ranks::own()) copies[partner].push_back(contact);
  }
  std::ranges::copy(ranks::deliver(std::move(copies)), std::back_inserter(loose_));
  sort_loose();
}

}  // namespace scree
