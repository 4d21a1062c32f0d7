#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "interactions/contact_model.hpp"
#include "interactions/friction_state.hpp"
#include "neighbours/pair_search.hpp"
#include "particles/migration.hpp"

namespace scree {

/// The pairs that may touch, share by share, with what each contact remembers. A pair that spans
/// two shares or two ranks is in both, and both copies of its memory go through the same
/// arithmetic.
class PairList {
 public:
  /// Pairs come in octets, so that one byte says which of them touch.
  static constexpr int octet = 8;
  /// Those bytes are read by the word.
  static constexpr int word_bytes = sizeof(std::uint64_t);

  /// No pair beyond the first so many slots has an end in the chunk.
  struct Closing {
    Index slots;
    Range chunk;
  };

  struct Partition {
    Range particles;
    /// Padded to whole words with a particle and itself.
    std::vector<Pair> pairs;
    Array<std::uint8_t> touching{"touching pairs"};
    /// `width` records for each pair. They mean something only while the pair touches.
    Array<Record> history{"pair memory"};

    /// The share's particles in chunks: those that no other share reads, in the order in which they
    /// close, and the rest.
    std::vector<Closing> closings;
    std::vector<Range> border;

    [[nodiscard]] Index touching_count() const {
      Index count = 0;
      for (const std::uint8_t byte : touching.span()) count += std::popcount(byte);
      return count;
    }

    /// Calls `visit(slot)` for the pairs that touch.
    template <class Visit>
    void for_each_touching(const Visit& visit) const {
      for (std::size_t byte = 0; byte < touching.size(); byte += word_bytes) {
        std::uint64_t word = 0;
        std::memcpy(&word, &touching[byte], word_bytes);
        for (; word != 0; word &= word - 1) visit(byte * octet + std::countr_zero(word));
      }
    }
  };

  /// Says which records a contact keeps. Those that it kept before too go on. A rebuild must
  /// follow.
  void set_history_names(const std::vector<std::string>& names);
  [[nodiscard]] std::size_t width() const { return width_; }
  [[nodiscard]] const std::string& history_names() const { return history_names_; }

  /// Sends contacts after their particles. With several ranks, each rebuild needs this first.
  void pack(const Particles& particles, Migration& migration);
  void unpack(std::vector<Migration::Arrival>& arrivals);

  /// Before a search: sets the contacts aside, and lends it the memory of the pairs.
  void make_way(PairSearch& search);
  /// Takes the pairs of a new search. If the particles have been reordered since the last one,
  /// `new_index` says where each went, or has -1.
  void rebuild(PairSearch& search, const ThreadPartitions& partitions, const Particles& particles,
               std::span<const Index> new_index);

  Partition& partition(int k) { return partitions_[k]; }

  [[nodiscard]] const std::vector<Partition>& partitions() const { return partitions_; }

  /// Calls `visit(i)` for each end of a pair that is not a ghost.
  template <class Visit>
  void for_each_end(const Visit& visit) const {
    for (const Partition& partition : partitions_) {
      for (const auto& [first, second] : partition.pairs) {
        if (partition.particles.contains(first)) visit(first);
        if (partition.particles.contains(second)) visit(second);
      }
    }
  }

  /// Fills the memory of a pair that is found to touch: as it was before a rebuild, or with zeros.
  void begin_contact(const Pair& pair, Record* history) const {
    Index k = carrying_ ? latest_carried_[pair.first] : -1;
    while (k >= 0 && carried_[k].pair.second != pair.second) k = carried_[k].earlier;
    const Record* earlier = k >= 0 ? &carried_memory_[k * width_] : nullptr;
    if (k < 0 && !loose_.empty()) earlier = find_loose(pair);
    for (std::size_t r = 0; r < width_; ++r)
      history[r] = earlier != nullptr ? earlier[r] : Record{};
  }
  /// Call once every pair of a new list has been tested.
  void drop_carried() {
    carrying_ = false;
    loose_.clear();
  }

  /// Contacts with `width` records each, for a single rank. They are taken from a list that has
  /// been evaluated, and after they are replaced a rebuild must follow.
  struct Contacts {
    std::vector<Pair> pairs;
    std::vector<Record> history;
  };
  [[nodiscard]] Contacts contacts() const;
  void replace_contacts(const Contacts& contacts);

  /// Of the contacts whose first particle this rank owns. It needs no list.
  [[nodiscard]] std::vector<FrictionState> friction_states(const Particles& particles) const;
  [[nodiscard]] FrictionReader friction_reader() const { return FrictionReader(history_names_); }

  void renumber(const Renumbering& new_id);
  void save(State& state, const Particles& particles) const;
  void load(const State& state);

 private:
  /// A contact on its way from one list to the next.
  struct Carried {
    Pair pair;
    /// The previous contact with the same first particle, or -1.
    Index earlier;
  };

  using IdPair = std::array<ParticleId, 2>;

  /// A contact that is known by its IDs, since its particles are not both at their old indices
  /// here: one is a ghost or has changed rank, or it comes from a file.
  struct Loose {
    std::array<Record, ContactModel::most_records> history;
    IdPair ids;
  };

  [[nodiscard]] bool is_ghost(Index i) const { return i >= listed_particles_; }
  [[nodiscard]] Loose loosened(const Particles& particles, const Pair& pair,
                               const Record* history) const;
  [[nodiscard]] const Record* find_loose(const Pair& pair) const;
  void sort_loose();
  /// To the ranks that are to own their ends.
  void address_loose(const Particles& particles, const Migration& migration,
                     std::vector<std::vector<Loose>>& messages) const;
  /// Those whose first particle this rank owns, wherever they are kept.
  [[nodiscard]] std::vector<Loose> own_contacts(const Particles& particles) const;

  /// Calls `visit(pair, history)` for a share's contacts, leaving to another share those whose
  /// first particle it owns.
  template <class Visit>
  void for_each_contact(const Partition& partition, const Visit& visit) const;
  static void schedule_chunks(Partition& partition, Index first_ghost);
  void carry_contacts();
  void index_carried(Index particle_count, std::span<const Index> new_index);

  std::string history_names_;
  std::size_t width_ = 0;
  std::vector<Partition> partitions_;

  /// As they were at the last rebuild.
  Index listed_particles_ = 0;
  std::vector<ParticleId> ghost_ids_;
  const ParticleId* ids_ = nullptr;

  bool carrying_ = false;
  Array<Carried> carried_{"carried contacts"};
  Array<Record> carried_memory_{"carried memory"};
  Array<Index> latest_carried_{"latest carried contact of each particle"};
  /// Runs of `carried_` that have no first particle in common.
  std::vector<Range> carried_runs_;
  /// In the order of their IDs.
  std::vector<Loose> loose_;
};

}  // namespace scree
