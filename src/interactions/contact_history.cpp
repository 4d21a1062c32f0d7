#include "interactions/contact_history.hpp"

#include "base/text.hpp"
#include "interactions/history_map.hpp"
#include "parallel/ranks.hpp"

namespace scree {

PairContacts ContactHistory::contacts(const Executor& exec, int partition) {
  partitions_[partition].touching.write(exec);
  partitions_[partition].records.write(exec);
  return std::as_const(*this).contacts(exec, partition);
}

PairContacts ContactHistory::contacts(const Executor& exec, int partition) const {
  const NeighbourList::Partition& listed = list_.partitions()[partition];
  const auto& [touching, records] = partitions_[partition];
  return {listed.particles,
          listed.pairs.read(exec),
          listed.pairs.count(),
          const_cast<std::uint64_t*>(touching.read(exec)),
          const_cast<Record*>(records.read(exec)),
          width_};
}

ContactHistory::Source ContactHistory::source(const Executor& exec,
                                              const Particles& particles) const {
  // On the host, a device's carried contacts are of no use.
  if (!exec.is_device() && is_listed())
    return {.is_carrying = is_carrying_.data(), .width = width_};
  return {is_carrying_.read(exec),
          latest_.read(exec),
          carried_.read(exec),
          carried_records_.read(exec),
          width_,
          particles.id.read(exec),
          first_ghost_};
}

void ContactHistory::drop_carried() {
  is_carrying_.assign(1, 0);
  carried_.reset(0);
  carried_records_.reset(0);
}

void ContactHistory::set_names(const std::vector<std::string>& names, const Particles& particles) {
  if (join(names) == names_) return;
  carry(particles);
  if (width_ == 0 || names.empty()) drop_carried();
  const HistoryMap map(names_, join(names));
  const std::vector<Record> earlier(carried_records_.span().begin(), carried_records_.span().end());
  carried_records_.reset(0);
  for (std::size_t k = 0; k < carried_.size(); ++k) {
    carried_records_.append(std::span<const Record>(map(&earlier[k * width_])).first(names.size()));
  }
  names_ = join(names);
  width_ = names.size();
  partitions_.clear();
}

std::vector<ContactHistory::Saved> ContactHistory::own_contacts(const Particles& particles) const {
  std::vector<Saved> found;
  const auto note = [&](Index first, ParticleId second, const Record* history) {
    if (particles.in(first, all_particles) && particles.id[first] < second) {
      found.push_back({{particles.id[first], second}, history});
    }
  };
  if (!is_listed()) {
    for (std::size_t k = 0; k < carried_.size(); ++k) {
      const Carried& entry = carried_[k];
      if (entry.particle >= 0)
        note(entry.particle, entry.partner, carried_records_.data() + k * width_);
    }
    return found;
  }
  for (int partition = 0; partition < partition_count(); ++partition) {
    const PairContacts listed = contacts(Executor(), partition);
    listed.for_each_touching([&](Index slot) {
      const auto [first, second] = listed.pairs[slot];
      if (!listed.particles.contains(first)) return;
      note(first, second < first_ghost_ ? particles.id[second] : ghost_ids_[second - first_ghost_],
           listed.history(slot));
    });
  }
  return found;
}

void ContactHistory::renumber(const Renumbering& new_id) {
  for (std::size_t k = 0; k < ghost_ids_.size(); ++k) ghost_ids_[k] = new_id(ghost_ids_[k]);
  for (std::size_t k = 0; !is_listed() && k < carried_.size(); ++k) {
    carried_[k].partner = new_id(carried_[k].partner);
  }
}

using IdPair = std::array<ParticleId, 2>;

void ContactHistory::save(State& state, const Particles& particles) const {
  std::vector<Saved> saved = own_contacts(particles);
  std::ranges::sort(saved, {}, &Saved::ids);
  std::vector<IdPair> ids(saved.size());
  std::ranges::transform(saved, ids.begin(), &Saved::ids);
  state.spread_by("ids");
  state.put_rows<std::int64_t>("ids", ids);
  state.texts["memories"] = names_;
  std::size_t r = 0;
  for (const std::string_view name : split_words(names_)) {
    std::vector<Record> column;
    column.reserve(saved.size());
    for (const Saved& contact : saved) column.push_back(contact.history[r]);
    state.put_rows(std::string(name), column);
    ++r;
  }
}

void ContactHistory::load(const State& state, const Particles& particles) {
  names_ = state.text("memories");
  const std::vector<std::string_view> names = split_words(names_);
  if (names.size() > ContactModel::most_records)
    throw Error("the saved contacts remember too much");
  width_ = names.size();

  // The ID of the particle that is to carry it comes first.
  struct Loaded {
    HistoryMap::Records history;
    IdPair ids;
  };
  const auto ids = state.rows<IdPair, std::int64_t>("ids");
  std::vector<Loaded> loaded(ids.size());
  for (std::size_t r = 0; r < width_; ++r) {
    const auto column = state.rows<Record>(std::string(names[r]), ids.size());
    for (std::size_t k = 0; k < ids.size(); ++k) loaded[k].history[r] = column[k];
  }
  ranks::PerRank<Loaded> second_ends(ranks::count());
  for (std::size_t k = 0; k < ids.size(); ++k) {
    loaded[k].ids = ids[k];
    if (ranks::count() == 1) continue;
    second_ends[ranks::holder_of(ids[k][1])].push_back({loaded[k].history, {ids[k][1], ids[k][0]}});
  }
  std::ranges::copy(ranks::deliver(std::move(second_ends)), std::back_inserter(loaded));

  drop_carried();
  const auto indices = particles.index_by_id();
  for (const auto& [history, ends] : loaded) {
    const auto own = indices.find(ends[0]);
    if (own == indices.end()) continue;
    carried_.append(std::array{Carried{ends[1], own->second, -1}});
    carried_records_.append(std::span(history).first(width_));
  }
  is_carrying_.assign(1, 1);
}

}  // namespace scree
