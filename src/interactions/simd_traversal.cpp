#include "interactions/contact_block.hpp"
#include "interactions/liquid_film.hpp"
#include "interactions/look_ahead.hpp"
#include "interactions/pair_forces.hpp"

namespace scree {
namespace {

constexpr int octet = LookAhead::octet;
constexpr int word_bytes = NeighbourList::word / octet;

/// A pair, counted in numbers and not in records. An address can then be formed with no instruction
/// of its own.
struct Ends {
  std::uint32_t first, second;

  Ends() = default;
  explicit Ends(const Pair& pair) : first(4U * pair.first), second(4U * pair.second) {}
};

template <RecordShaped T>
const T* at(const T* field, std::uint32_t end) {
  return reinterpret_cast<const T*>(numbers_of(field) + end);
}

}  // namespace

/// One thread's pass over its pairs: keep those that touch, and take them a block at a time through
/// geometry, motion, the laws and the sums.
template <bool periodic>
class PairForces::Loop {
 public:
  Loop(const PairForces& owner, const Pass& pass, const ParticleView& particles,
       const PairContacts& contacts)
      : owner_(owner),
        pass_(pass),
        contacts_(contacts),
        source_(pass.history.source(Executor(), pass.particles)),
        spheres_(particles.sphere),
        motions_(particles.motion),
        spins_(particles.spin),
        loads_(particles.load),
        ids_(particles.id),
        groups_(particles.groups),
        look_ahead_(particles, contacts) {}

  void run(std::span<const NeighbourList::Closing> closings, OutlierLoads& outliers,
           StepReduction& reduction, const Finisher& finish) {
    const Evaluation& evaluation = pass_.evaluation;
    outliers_ = &outliers;
    reduction_ = &reduction;
    for_each_block(
        [&] {
          evaluate(evaluation);
          add_loads(evaluation.elapsed());
          if (owner_.model_.is_wet() && evaluation.advances)
            pass_liquid(pass_.liquid->on(Executor()));
        },
        [&](Index slots_done) {
          for (; !closings.empty() && closings[0].slots <= slots_done;
               closings = closings.subspan(1)) {
            finish(closings[0].chunk);
          }
        });
  }

  void find_contacts() {
    for_each_block([] {});
  }

  void report(std::vector<ContactReport>& reports) {
    const Evaluation& evaluation = pass_.evaluation;
    const FrictionReader friction = pass_.history.friction_reader();
    for_each_block([&] {
      evaluate(evaluation);
      for (int k = 0; k < block_.size; ++k) {
        const auto [i, j] = pairs_[k];
        const auto own = [lane = k % lanes](const Vector<Pack>& v) {
          return Vec3{v.x.get(lane), v.y.get(lane), v.z.get(lane)};
        };
        const Contact<Pack>& c = block_.contacts[k / lanes];
        const Response<Pack>& r = block_.responses[k / lanes];
        const Vec3& centre = spheres_[i].centre;
        const PairLoads<Pack> loads(c, r);
        const Vec3 force = own(loads.force[0]);
        const double gap =
            owner_.model_.is_wet() ? block_.wettings[k / lanes].gap.get(k % lanes) : 0;
        if (gap > 0 && force == Vec3{}) continue;
        reports.push_back(
            {.first = ids_[i],
             .second = ids_[j],
             .wall = 0,
             .groups = groups_[i] & groups_[j],
             .from = centre,
             .to = centre - pass_.periods.nearest_image(centre - spheres_[j].centre),
             .normal = own(c.normal),
             .force = force,
             .overlap = c.overlap.get(k % lanes) - gap,
             .smaller_radius = std::min(spheres_[i].radius, spheres_[j].radius),
             .friction = friction(block_.history[k]),
             .torque = own(loads.torque[0]),
             .index = {i, j},
             .owned = {contacts_.particles.contains(i), contacts_.particles.contains(j)},
             .history = block_.history[k],
             .history_names = pass_.history.names()});
      }
    });
  }

 private:
  static constexpr Index octets_per_pass = 32;

  void evaluate(const Evaluation& evaluation) {
    find_kinematics(evaluation.elapsed());
    if (owner_.model_.is_wet()) find_wetting(pass_.liquid->contents(Executor()));
    owner_.model_.evaluate(block_, evaluation);
  }

  [[gnu::noinline]] void find_wetting(const double* contents) {
    for (int pack = 0; pack < block_.packs(); ++pack) {
      const Pair* pairs = &pairs_[pack * lanes];
      const auto [one, two] = gather_both(spheres_, pack);
      block_.wettings[pack] = {
          .gap = gap_between(separation(one, two, pass_.periods), one.scalar + two.scalar),
          .content1 = pack_of([&](int lane) { return contents[pairs[lane].first]; }),
          .content2 = pack_of([&](int lane) { return contents[pairs[lane].second]; })};
    }
  }

  [[gnu::noinline]] void pass_liquid(const LiquidView& liquid) {
    for (int k = 0; k < block_.size; ++k) {
      const double volume = block_.wettings[k / lanes].transfer.get(k % lanes);
      const auto [i, j] = pairs_[k];
      if (volume != 0 && contacts_.particles.contains(i)) liquid.add(i, spheres_[i].radius, volume);
      if (volume != 0 && contacts_.particles.contains(j))
        liquid.add(j, spheres_[j].radius, -volume);
    }
  }

  template <class Action>
  void for_each_block(const Action& action) {
    for_each_block(action, [](Index /*slots_done*/) {});
  }

  /// Between blocks, `note_progress` is told how many slots are done with.
  template <class Action, class Note>
  void for_each_block(const Action& action, const Note& note_progress) {
    const Index octets = contacts_.slots / octet;
    int waiting = 0;
    for (Index first = 0; first < octets; first += octets_per_pass) {
      const Index last = std::min(octets, first + octets_per_pass);
      look_ahead_.aim(last * octet);
      waiting = keep_touching({first, last}, waiting);
      const int ready = last == octets ? waiting : waiting - waiting % ContactBlock::capacity;
      for (int start = 0; start < ready; start += ContactBlock::capacity) {
        fill_block(&slots_[start], std::min(ContactBlock::capacity, ready - start));
        action();
      }
      std::copy(&slots_[ready], &slots_[waiting], slots_.begin());
      waiting -= ready;
      note_progress(waiting > 0 ? slots_[0] : last * octet);
    }
    note_progress(octets * octet);
  }

  template <class T>
  std::pair<RecordPack, RecordPack> gather_both(const T* field, int pack) const {
    const Ends* ends = &ends_[pack * lanes];
    return {gather([&](int lane) { return at(field, ends[lane].first); }),
            gather([&](int lane) { return at(field, ends[lane].second); })};
  }

  static Vector<Pack> separation(const RecordPack& one, const RecordPack& two,
                                 const Periods& periods) {
    const Vector<Pack> apart = one.vector - two.vector;
    return periodic ? periods.nearest_image(apart) : apart;
  }

  /// Appends the slots of the touching pairs to the `count` that are waiting. Only a contact that
  /// has just begun costs a branch.
  [[gnu::flatten, gnu::noinline]] int keep_touching(Range octets, int count) {
    const Periods periods = pass_.periods;
    const Sphere* spheres = spheres_;
    const Pack range = owner_.model_.range();
    const Pair* pairs = contacts_.pairs;
    // The tests come first, by themselves: a store whose address waits for one would hold up the
    // next.
    std::array<std::uint8_t, octets_per_pass> touching{};
    std::array<Ends, std::size_t{octets_per_pass} * octet> ends;
    for (Index k = 0; k < octets.size() * octet; ++k) {
      ends[k] = Ends(pairs[octets.begin * octet + k]);
    }
    for (Index k = 0; k < octets.size(); ++k) {
      unsigned mask = 0;
      for (int lane = 0; lane < octet; lane += lanes) {
        const Ends* own = &ends[k * octet + lane];
        const auto [apart, radii] = gather_apart([&](int n) { return at(spheres, own[n].first); },
                                                 [&](int n) { return at(spheres, own[n].second); });
        mask |= bits(within_reach(periodic ? periods.nearest_image(apart) : apart, range * radii))
                << static_cast<unsigned>(lane);
      }
      touching[k] = static_cast<std::uint8_t>(mask);
    }
    for (Index k = 0; k < octets.size(); k += word_bytes) {
      const Index first = (octets.begin + k) * octet;
      std::uint64_t now = 0;
      std::memcpy(&now, &touching[k], word_bytes);
      const std::uint64_t before =
          std::exchange(contacts_.touching[first / NeighbourList::word], now);
      for (std::uint64_t begun = now & ~before; begun != 0; begun &= begun - 1) {
        const Index slot = first + std::countr_zero(begun);
        source_.begin_contact(pairs[slot], contacts_.history(slot));
      }
      for (int byte = 0; byte < word_bytes; ++byte, now >>= 8U) {
        count += list_set_bits(now & 0xFFU, first + byte * octet, &slots_[count]);
      }
    }
    return count;
  }

  void fill_block(const Index* slots, int size) {
    block_.size = size;
    const Pair* pairs = contacts_.pairs;
    Record* const history = contacts_.records;
    const auto width = static_cast<std::uint32_t>(contacts_.width);
    std::array<Index, ContactBlock::capacity> padded;
    if (size < ContactBlock::capacity) {
      std::fill(std::copy_n(slots, size, padded.begin()), padded.end(), slots[size - 1]);
      slots = padded.data();
    }
    for (int k = 0; k < ContactBlock::capacity; ++k) pairs_[k] = pairs[slots[k]];
    for (int k = 0; k < ContactBlock::capacity; ++k) {
      block_.history[k] = history + std::size_t{static_cast<std::uint32_t>(slots[k])} * width;
    }
    for (int k = 0; k < ContactBlock::capacity; ++k) ends_[k] = Ends(pairs_[k]);
  }

  [[gnu::flatten, gnu::noinline]] void find_kinematics(double elapsed) {
    const int type_count = owner_.model_.type_count();
    std::array<Pack, ContactBlock::most_packs> materials;
    const Periods periods = pass_.periods;
    for (int pack = 0, packs = block_.packs(); pack < packs; ++pack) {
      const auto [one, two] = gather_both(spheres_, pack);
      const auto [motion1, motion2] = gather_both(motions_, pack);
      const auto [spin1, spin2] = gather_both(spins_, pack);
      for (int lane = 0; lane < lanes; ++lane) {
        __builtin_prefetch(block_.history[pack * lanes + lane]);
      }
      look_ahead_.fetch_second_ends(pairs_, pack);
      const Vector<Pack> velocity = motion1.vector - motion2.vector;
      Contact<Pack>& c = block_.contacts[pack];
      set_geometry(c, separation(one, two, periods), velocity, one.scalar, two.scalar,
                   motion1.scalar, motion2.scalar, elapsed);
      set_pair_motion(c, velocity, spin1.vector, spin2.vector, elapsed);
      materials[pack] = material_row(spin1.scalar, spin2.scalar, type_count);
      look_ahead_.fetch_some();
    }
    block_.set_materials(materials);
  }

  [[gnu::flatten, gnu::noinline]] void add_loads(double elapsed) {
    const Range own = contacts_.particles;
    const int size = block_.size;
    ForceTorque* const loads = loads_;
    ForceTorque discarded{};
    std::array<ForceTorque*, std::size_t{2} * ContactBlock::capacity> sums;
    // Without a sign, the test is one comparison and the address one shift.
    const auto indices =
        std::bit_cast<std::array<std::uint32_t, std::size_t{2} * ContactBlock::capacity>>(pairs_);
    for (std::size_t k = 0; k < sums.size(); ++k) {
      const std::uint64_t i = indices[k];
      sums[k] = i - own.begin < static_cast<std::uint64_t>(own.size()) ? loads + i : &discarded;
    }
    for (int k = size; k % lanes != 0; ++k) sums[2 * k] = sums[2 * k + 1] = &discarded;
    // Outliers are rare, so the loop only notes them.
    std::array<unsigned, ContactBlock::most_packs> outlying{};
    bool has_outliers = false;
    block_.for_each_pack<ForceScales<Pack>>(
        owner_.force_scales_.items().data(), [&](int pack, const ForceScales<Pack>& scales) {
          const Contact<Pack>& c = block_.contacts[pack];
          const PairLoads<Pack> pair(c, block_.responses[pack]);
          const Pack load_size = LoadWindow<Pack>::size_of(c, block_.responses[pack], pair);
          const auto add = [&](int end) {
            const LoadWindow<Pack> window(c, scales, end);
            ForceTorque** own_sums = &sums[2 * pack * lanes + end];
            const unsigned outside =
                bits(window.is_too_weak(load_size) || window.is_too_strong(load_size));
            if (outside != 0) [[unlikely]] {
              for (unsigned rest = outside; rest != 0; rest &= rest - 1) {
                own_sums[2 * std::countr_zero(rest)] = &discarded;
              }
              outlying[pack] |= outside << static_cast<unsigned>(end * lanes);
              has_outliers = true;
            }
            add_to_each(window.rounded_force(pair.force[end]),
                        window.rounded_torque(pair.torque[end]),
                        [&](int lane) { return &own_sums[2 * lane]->force; });
          };
          add(0);
          add(1);
        });
    for (int pack = 0; has_outliers && pack < block_.packs(); ++pack) {
      if (outlying[pack] != 0) set_aside(pack, outlying[pack], elapsed);
    }
  }

  /// `outlying` has a bit for each lane's first end, and then one for each lane's second.
  [[gnu::flatten, gnu::noinline]] void set_aside(int pack, unsigned outlying, double elapsed) {
    const Contact<Pack>& c = block_.contacts[pack];
    const PairLoads<Pack> pair(c, block_.responses[pack]);
    std::array<std::array<ForceTorque, lanes>, 2> loads;
    for (int end = 0; end < 2; ++end) {
      scatter(pair.force[end], [&](int lane) { return &loads[end][lane].force; });
      scatter(pair.torque[end], [&](int lane) { return &loads[end][lane].torque; });
    }
    // Spheres that press on into so deep an overlap are outliers, so no others need this test.
    const unsigned passed = bits(centres_pass(c, elapsed));
    for (; outlying != 0; outlying &= outlying - 1) {
      const int lane = std::countr_zero(outlying) % lanes;
      const int end = std::countr_zero(outlying) / lanes;
      if (pack * lanes + lane >= block_.size) continue;
      const auto [first, second] = pairs_[pack * lanes + lane];
      const Mobility& mobility = owner_.mobility_;
      if ((passed >> static_cast<unsigned>(lane) & 1U) != 0 &&
          (mobility.responds(groups_[first]) || mobility.responds(groups_[second]))) {
        reduction_->passing = std::min(reduction_->passing, ids_[first]);
      }
      const Index i = end == 0 ? first : second;
      if (!contacts_.particles.contains(i)) continue;
      outliers_->set_aside(i, loads[end][lane].force.vector, loads[end][lane].torque.vector);
    }
  }

  const PairForces& owner_;
  const Pass& pass_;
  PairContacts contacts_;
  ContactHistory::Source source_;
  OutlierLoads* outliers_ = nullptr;
  StepReduction* reduction_ = nullptr;
  const Sphere* spheres_;
  const Motion* motions_;
  const Spin* spins_;
  ForceTorque* loads_;
  const ParticleId* ids_;
  const Groups* groups_;
  LookAhead look_ahead_;

  std::array<Index, ContactBlock::capacity + (octets_per_pass + 1) * octet> slots_;
  std::array<Pair, ContactBlock::capacity> pairs_;
  std::array<Ends, ContactBlock::capacity> ends_;
  ContactBlock block_;
};

// A report changes neither the particles nor the history, so a device's copies stay valid. In the
// host loop there are no such copies.
template <class Action>
void PairForces::with_loop(const Pass& pass, int partition, const Action& action) const {
  const ParticleView particles = pass.particles.view(Executor());
  const PairContacts contacts = std::as_const(pass.history).contacts(Executor(), partition);
  if (pass.periods.any()) {
    action(Loop<true>(*this, pass, particles, contacts));
  } else {
    action(Loop<false>(*this, pass, particles, contacts));
  }
}

void PairForces::add(const Pass& pass, int partition, OutlierLoads& outliers,
                     StepReduction& reduction, const Finisher& finish) const {
  const NeighbourList::Partition& own = pass.list.partitions()[partition];
  outliers.begin_step(own.particles);
  with_loop(pass, partition, [&](auto&& loop) {
    loop.run(finish ? own.closings : std::span<const NeighbourList::Closing>(), outliers, reduction,
             finish);
  });
}

void PairForces::find_contacts(const Pass& pass, int partition) const {
  with_loop(pass, partition, [](auto&& loop) { loop.find_contacts(); });
}

void PairForces::report(const Pass& pass, int partition,
                        std::vector<ContactReport>& reports) const {
  with_loop(pass, partition, [&](auto&& loop) { loop.report(reports); });
}

}  // namespace scree
