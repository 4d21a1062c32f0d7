#include "contact/pair_forces.hpp"

#include "contact/contact_block.hpp"
#include "contact/liquid_film.hpp"

namespace scree {
namespace {

constexpr int octet = PairList::octet;

/// Rounds to the spacing of doubles near `bound`. Sums of such numbers that stay under half of
/// `bound` have no rounding error.
Vector<Pack> quantised(const Vector<Pack>& v, const Pack& bound) {
  return {(v.x + bound) - bound, (v.y + bound) - bound, (v.z + bound) - bound};
}

}  // namespace

/// One thread's pass over its pairs: keep those that touch, and take them a block at a time through
/// geometry, motion, the laws and the sums.
template <bool periodic>
class PairForces::Loop {
 public:
  Loop(const PairForces& owner, Particles& particles, PairList& list, int share)
      : owner_(owner),
        list_(list),
        share_(list.share(share)),
        spheres_(particles.sphere.data()),
        motions_(particles.motion.data()),
        spins_(particles.spin.data()),
        loads_(particles.load.data()) {}

  void run(const Evaluation& evaluation) {
    for_each_block([&] {
      evaluate(evaluation);
      add_loads();
      if (owner_.model_.is_wet() && evaluation.advances) pass_liquid(*evaluation.liquid);
    });
  }

  void find_contacts() {
    for_each_block([] {});
  }

  void report(const Particles& particles, const Evaluation& evaluation,
              std::vector<ContactReport>& reports) {
    const FrictionReader friction = list_.friction_reader();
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
        const Vec3 force = own(r.normal_force * c.normal + r.tangential_force);
        const double gap =
            owner_.model_.is_wet() ? block_.wettings[k / lanes].gap.get(k % lanes) : 0;
        if (gap > 0 && force == Vec3{}) continue;
        reports.push_back(
            {.first = particles.id[i],
             .second = particles.id[j],
             .wall = 0,
             .groups = particles.groups[i] & particles.groups[j],
             .from = centre,
             .to = centre - owner_.periods_.nearest_image(centre - spheres_[j].centre),
             .normal = own(c.normal),
             .force = force,
             .overlap = c.overlap.get(k % lanes) - gap,
             .smaller_radius = std::min(spheres_[i].radius, spheres_[j].radius),
             .friction = friction(block_.memory[k]),
             .torque = own(lever_arm(c.radius1, c.overlap) * cross(r.tangential_force, c.normal) -
                           r.rolling_torque),
             .index = {i, j},
             .owned = {share_.particles.contains(i), share_.particles.contains(j)},
             .memory = block_.memory[k],
             .memory_names = list_.memory_names()});
      }
    });
  }

 private:
  static constexpr Index octets_per_pass = 32;

  void evaluate(const Evaluation& evaluation) {
    find_geometry();
    find_motion();
    if (owner_.model_.is_wet()) find_wetting(*evaluation.liquid);
    owner_.model_.evaluate(block_, evaluation);
  }

  [[gnu::noinline]] void find_wetting(const LiquidFilm& liquid) {
    for (int pack = 0; pack < block_.packs(); ++pack) {
      const Pair* pairs = &pairs_[pack * lanes];
      const auto [one, two] = gather_both(spheres_, pairs);
      block_.wettings[pack] = {
          .gap = max(norm(separation(one, two, owner_.periods_)) - (one.scalar + two.scalar),
                     Pack(0.0)),
          .content1 = pack_of([&](int lane) { return liquid.content(pairs[lane].first); }),
          .content2 = pack_of([&](int lane) { return liquid.content(pairs[lane].second); })};
    }
  }

  [[gnu::noinline]] void pass_liquid(LiquidFilm& liquid) {
    for (int k = 0; k < block_.size; ++k) {
      const double volume = block_.wettings[k / lanes].transfer.get(k % lanes);
      const auto [i, j] = pairs_[k];
      if (volume != 0 && share_.particles.contains(i)) liquid.add(i, spheres_[i].radius, volume);
      if (volume != 0 && share_.particles.contains(j)) liquid.add(j, spheres_[j].radius, -volume);
    }
  }

  template <class Action>
  void for_each_block(const Action& action) {
    const auto octets = static_cast<Index>(share_.touching.size());
    int waiting = 0;
    for (Index first = 0; first < octets; first += octets_per_pass) {
      const Index last = std::min(octets, first + octets_per_pass);
      waiting = keep_touching({first, last}, waiting);
      const int ready = last == octets ? waiting : waiting - waiting % ContactBlock::capacity;
      for (int start = 0; start < ready; start += ContactBlock::capacity) {
        fill_block(&slots_[start], std::min(ContactBlock::capacity, ready - start));
        action();
      }
      std::copy(&slots_[ready], &slots_[waiting], slots_.begin());
      waiting -= ready;
    }
  }

  template <class T>
  static std::pair<RecordPack, RecordPack> gather_both(const T* field, const Pair* pairs) {
    return {gather([&](int lane) { return field + pairs[lane].first; }),
            gather([&](int lane) { return field + pairs[lane].second; })};
  }

  static Vector<Pack> separation(const RecordPack& one, const RecordPack& two,
                                 const Periods& periods) {
    const Vector<Pack> apart = one.vector - two.vector;
    return periodic ? periods.nearest_image(apart) : apart;
  }

  /// Appends the slots of the touching pairs to the `count` that are waiting. Only a contact that
  /// has just begun costs a branch.
  [[gnu::flatten, gnu::noinline]] int keep_touching(Range octets, int count) {
    const Periods periods = owner_.periods_;
    const Sphere* spheres = spheres_;
    const Pack range = owner_.model_.range();
    const Pair* pairs = share_.pairs.data();
    std::uint8_t* was_touching = share_.touching.data();
    std::array<Index, std::size_t{octets_per_pass + 1} * octet> begun;
    int begun_count = 0;
    for (Index k = octets.begin; k < octets.end; ++k) {
      const Index slot = k * octet;
      unsigned touching = 0;
      for (int lane = 0; lane < octet; lane += lanes) {
        const auto [one, two] = gather_both(spheres, pairs + slot + lane);
        const Pack distance_squared = norm_squared(separation(one, two, periods));
        const Pack reach = range * (one.scalar + two.scalar);
        // Spheres with the same centre have no normal, and so no force.
        touching |= bits((distance_squared < reach * reach) & (distance_squared > Pack(0.0)))
                    << static_cast<unsigned>(lane);
      }
      count += list_set_bits(touching, slot, &slots_[count]);
      begun_count +=
          list_set_bits(touching & ~unsigned{was_touching[k]}, slot, &begun[begun_count]);
      was_touching[k] = static_cast<std::uint8_t>(touching);
    }
    for (int k = 0; k < begun_count; ++k) list_.begin_contact(pairs[begun[k]], memory_at(begun[k]));
    return count;
  }

  Record* memory_at(Index slot) { return share_.memory.data() + slot * list_.width(); }

  void fill_block(const Index* slots, int size) {
    block_.size = size;
    const Pair* pairs = share_.pairs.data();
    Record* const memory = share_.memory.data();
    const std::size_t width = list_.width();
    for (int k = 0; k < size; ++k) {
      pairs_[k] = pairs[slots[k]];
      block_.memory[k] = memory + slots[k] * width;
      __builtin_prefetch(block_.memory[k]);
      __builtin_prefetch(block_.memory[k] + width - 1);
    }
    for (int k = size; k % lanes != 0; ++k) {
      pairs_[k] = pairs_[size - 1];
      block_.memory[k] = block_.memory[size - 1];
    }
  }

  [[gnu::flatten, gnu::noinline]] void find_geometry() {
    const Periods periods = owner_.periods_;
    for (int pack = 0, packs = block_.packs(); pack < packs; ++pack) {
      const auto [one, two] = gather_both(spheres_, &pairs_[pack * lanes]);
      const Vector<Pack> apart = separation(one, two, periods);
      const Pack distance = norm(apart);
      const Pack reach = one.scalar + two.scalar;
      Contact<Pack>& c = block_.contacts[pack];
      c.normal = (1.0 / distance) * apart;
      c.overlap = max(reach - distance, Pack(0.0));
      c.radius = one.scalar * two.scalar / reach;
      c.radius1 = one.scalar;
      c.radius2 = two.scalar;
    }
  }

  [[gnu::flatten, gnu::noinline]] void find_motion() {
    const int type_count = owner_.model_.type_count();
    for (int pack = 0, packs = block_.packs(); pack < packs; ++pack) {
      Contact<Pack>& c = block_.contacts[pack];
      const auto [motion1, motion2] = gather_both(motions_, &pairs_[pack * lanes]);
      const Pack zero(0.0);
      const Pack mobility = max(motion1.scalar, zero) + max(motion2.scalar, zero);
      c.inverse_mass1 = abs(motion1.scalar);
      c.inverse_mass2 = abs(motion2.scalar);
      c.mass = 1.0 / select(mobility > zero, mobility, c.inverse_mass1 + c.inverse_mass2);

      const auto [spin1, spin2] = gather_both(spins_, &pairs_[pack * lanes]);
      c.spin = spin1.vector - spin2.vector;
      set_motion(c, motion1.vector - motion2.vector,
                 lever_arm(c.radius1, c.overlap) * spin1.vector +
                     lever_arm(c.radius2, c.overlap) * spin2.vector);
      block_.set_materials(pack, material_row(spin1.scalar, spin2.scalar, type_count));
    }
  }

  [[gnu::flatten, gnu::noinline]] void add_loads() {
    std::array<Load, ContactBlock::capacity> on_first;
    std::array<Load, ContactBlock::capacity> on_second;
    for (int pack = 0, packs = block_.packs(); pack < packs; ++pack) {
      const Contact<Pack>& c = block_.contacts[pack];
      const Response<Pack>& r = block_.responses[pack];
      const RecordPack scales = block_.look_up(pack, owner_.force_bounds_.data());
      const Vector<Pack> force = r.normal_force * c.normal + r.tangential_force;
      const Vector<Pack> turn = cross(r.tangential_force, c.normal);
      const auto store = [&](Load* loads, const Pack& radius, const Pack& bound,
                             const Vector<Pack>& own_force, const Vector<Pack>& rolling) {
        const Vector<Pack> torque = lever_arm(radius, c.overlap) * turn + rolling;
        scatter(quantised(own_force, bound), [&](int lane) { return &loads[lane].force; });
        scatter(quantised(torque, bound * radius), [&](int lane) { return &loads[lane].torque; });
      };
      const auto [area1, length1, area2] = scales.vector;
      store(&on_first[pack * lanes], c.radius1, (area1 * c.radius1 + length1) * c.radius1, force,
            -r.rolling_torque);
      store(&on_second[pack * lanes], c.radius2, (area2 * c.radius2 + scales.scalar) * c.radius2,
            -force, r.rolling_torque);
    }

    const Range own = share_.particles;
    Load* const loads = loads_;
    Load discarded{};
    const auto add = [&](Index i, const Load& part) {
      Load& sum = own.contains(i) ? loads[i] : discarded;
      add_scaled(sum.force, 1, part.force);
      add_scaled(sum.torque, 1, part.torque);
    };
    for (int k = 0, size = block_.size; k < size; ++k) {
      const auto [first, second] = pairs_[k];
      add(first, on_first[k]);
      add(second, on_second[k]);
    }
  }

  const PairForces& owner_;
  PairList& list_;
  PairList::Share& share_;
  const Sphere* spheres_;
  const Motion* motions_;
  const Spin* spins_;
  Load* loads_;

  std::array<Index, ContactBlock::capacity + (octets_per_pass + 1) * octet> slots_;
  std::array<Pair, ContactBlock::capacity> pairs_;
  ContactBlock block_;
};

PairForces::PairForces(const ModelSettings& settings, const Materials& materials,
                       const Periods& periods)
    : model_(settings), periods_(periods) {
  model_.prepare(materials);
  // Each particle has its own bound, so a grain on a boulder keeps its precision.
  const auto bound_for = [&](int type) {
    constexpr double headroom = 8;
    ForceScale bound;
    for (int partner = 1; partner <= materials.type_count(); ++partner) {
      const ForceScale scale = model_.force_scale({materials, type, partner});
      bound.per_area = std::max(bound.per_area, headroom * scale.per_area);
      bound.per_length = std::max(bound.per_length, headroom * scale.per_length);
    }
    return bound;
  };
  std::vector<ForceScale> by_type(materials.type_count() + 1);
  for (int type = 1; type <= materials.type_count(); ++type) by_type[type] = bound_for(type);
  force_bounds_ = tabulate(materials, [&](const MaterialPair& pair) {
    return std::bit_cast<Record>(std::array{by_type[pair.type1], by_type[pair.type2]});
  });
}

template <class Action>
void PairForces::with_loop(Particles& particles, PairList& list, int share,
                           const Action& action) const {
  if (periods_.any()) {
    action(Loop<true>(*this, particles, list, share));
  } else {
    action(Loop<false>(*this, particles, list, share));
  }
}

void PairForces::add(Particles& particles, PairList& list, int share,
                     const Evaluation& evaluation) const {
  with_loop(particles, list, share, [&](auto&& loop) { loop.run(evaluation); });
}

void PairForces::find_contacts(Particles& particles, PairList& list, int share) const {
  with_loop(particles, list, share, [](auto&& loop) { loop.find_contacts(); });
}

void PairForces::report(Particles& particles, PairList& list, int share,
                        const Evaluation& evaluation, std::vector<ContactReport>& reports) const {
  with_loop(particles, list, share,
            [&](auto&& loop) { loop.report(particles, evaluation, reports); });
}

}  // namespace scree
