#include "interactions/bonds/bond_view.hpp"
#include "interactions/touch_filter.hpp"

namespace scree {
namespace {

constexpr int bond_lanes = lanes_of<Pack>;
constexpr int packs_per_block = 8;

template <class T>
const Record* records_of(const T& item) {
  return reinterpret_cast<const Record*>(&item);
}

ByMode<Pack> by_mode_of(const RecordOf<Pack>& r) {
  return {r.vector.x, r.vector.y, r.vector.z, r.scalar};
}

/// A few packs of bonds. Each loop is short, so that the processor overlaps the roots and divisions
/// of several packs.
class BondBlock {
 public:
  BondBlock(const BondView& bonds, const BondPass& pass)
      : bonds_(bonds), pass_(pass), faces_(bonds.periods) {}

  /// `count` must be a multiple of the lanes.
  void step(Index first, Index count) {
    first_ = first;
    packs_ = count / bond_lanes;
    gather_ends();
    advance_all();
    deform_all();
    respond_all();
  }

 private:
  template <class T>
  using PerPack = std::array<T, packs_per_block>;

  /// Gives `law(member)` for the bonds of a pack.
  struct LawsOfPack {
    const BondLawRow* rows;
    const BondSlot* slots;

    template <class Part>
    [[nodiscard]] RecordOf<Pack> record(Part BondLawRow::* member, int number = 0) const {
      return gather<Pack>(
          [&](int lane) { return records_of(rows[slots[lane].law].*member) + number; });
    }
    template <template <class> class Part>
    Part<Pack> operator()(Part<double> BondLawRow::* member) const {
      const auto [v, last] = record(member);
      return {v.x, v.y, v.z, last};
    }
    BondFriction<Pack> operator()(BondFriction<double> BondLawRow::* member) const {
      const auto [v, last] = record(member, 1);
      return {by_mode_of(record(member)), v.x, v.y, v.z, last};
    }
  };

  [[nodiscard]] Index first_of(int pack) const { return first_ + pack * bond_lanes; }

  [[gnu::flatten, gnu::noinline]] void gather_ends() {
    const PeriodicFaces faces = faces_;
    const ParticleView& p = bonds_.particles;
    for (int pack = 0; pack < packs_; ++pack) {
      const BondSlot* slots = bonds_.slots + first_of(pack);
      const auto of_first = [&](const auto* field) {
        return gather<Pack>([&](int lane) { return field + slots[lane].ends.first; });
      };
      const auto of_second = [&](const auto* field) {
        return gather<Pack>([&](int lane) { return field + slots[lane].ends.second; });
      };
      BondEnds<Pack>& ends = ends_[pack];
      const auto [centre1, radius1] = of_first(p.sphere);
      const auto [centre2, radius2] = of_second(p.sphere);
      const Vector<Pack> apart = centre1 - centre2;
      ends.branch = faces.nearest_image(apart);
      ends.radius1 = radius1;
      ends.radius2 = radius2;
      const auto [velocity1, inverse_mass1] = of_first(p.motion);
      const auto [velocity2, inverse_mass2] = of_second(p.motion);
      ends.velocity = velocity1 - velocity2;
      if (faces.periods().slides) [[unlikely]] {
        ends.velocity -= faces.periods().image_velocity(apart, ends.branch);
      }
      ends.inverse_mass1 = abs(inverse_mass1);
      ends.inverse_mass2 = abs(inverse_mass2);
      ends.omega1 = of_first(p.spin).vector;
      ends.omega2 = of_second(p.spin).vector;
    }
  }

  [[nodiscard]] Record* states_of(int pack) const {
    return reinterpret_cast<Record*>(bonds_.states + first_of(pack));
  }

  [[gnu::flatten, gnu::noinline]] void advance_all() {
    const BondPass pass = pass_;
    for (int pack = 0; pack < packs_; ++pack) {
      const Record* const states = states_of(pack);
      const auto [axis1, length] = gather<Pack>([&](int lane) { return states + 2 * lane; });
      const auto [axis2, twist] = gather<Pack>([&](int lane) { return states + 2 * lane + 1; });
      BondState<Pack> state{axis1, length, axis2, twist};
      if (pass.advances) advance(state, ends_[pack].omega1, ends_[pack].omega2, pass.dt);
      states_[pack] = state;
    }
  }

  [[gnu::flatten, gnu::noinline]] void deform_all() {
    const BondPass pass = pass_;
    for (int pack = 0; pack < packs_; ++pack) {
      const Index first = first_of(pack);
      const auto of_springs = [own = bonds_.springs + first](int number) {
        return gather<Pack>([&](int lane) { return records_of(own[lane]) + number; });
      };
      const auto [section, longest] = of_springs(2);
      springs_[pack] = {by_mode_of(of_springs(0)),
                        by_mode_of(of_springs(1)),
                        section.x,
                        section.y,
                        section.z,
                        longest};
      BondState<Pack>& state = states_[pack];
      shapes_[pack] = deform(state, springs_[pack], ends_[pack], pass,
                             LawsOfPack{bonds_.laws, bonds_.slots + first});
      if (!pass.advances) continue;
      Record* const states = states_of(pack);
      scatter(RecordOf<Pack>{state.axis1, state.length},
              [&](int lane) { return states + 2 * lane; });
      scatter(RecordOf<Pack>{state.axis2, state.twist},
              [&](int lane) { return states + 2 * lane + 1; });
    }
  }

  [[gnu::flatten, gnu::noinline]] void respond_all() {
    const BondPass pass = pass_;
    for (int pack = 0; pack < packs_; ++pack) {
      const Index first = first_of(pack);
      const LawsOfPack law{bonds_.laws, bonds_.slots + first};
      BondSprings<Pack>& springs = springs_[pack];
      const auto [loads, stresses] =
          respond_to(states_[pack], shapes_[pack], springs, ends_[pack], pass, law);
      BondLoadRecords* const kept = bonds_.loads + first;
      scatter(RecordOf<Pack>{loads.force, 0.0}, [&](int lane) { return &kept[lane].force; });
      scatter(RecordOf<Pack>{loads.torque1, 0.0},
              [&](int lane) { return &kept[lane].torque.front(); });
      scatter(RecordOf<Pack>{loads.torque2, 0.0},
              [&](int lane) { return &kept[lane].torque.back(); });

      const BondStrength<Pack> strength = law(&BondLawRow::strength);
      const auto has_both = ends_[pack].radius1 + ends_[pack].radius2 > Pack(0);
      const unsigned suspects = bits(fails_by_normal_stress(stresses, strength) ||
                                     fails_by_shear_stress(stresses, strength) ||
                                     shapes_[pack].length > springs.longest || !has_both) |
                                (bonds_.temperatures != nullptr ? too_hot(first) : 0U);
      if (suspects != 0 && pass.advances) [[unlikely]] {
        end_those_due(first, suspects);
      }
    }
  }

  [[nodiscard, gnu::noinline]] unsigned too_hot(Index first) const {
    unsigned marks = 0;
    for (int lane = 0; lane < bond_lanes; ++lane) {
      const Index k = first + lane;
      if (bonds_.temperature(k) > bonds_.laws[bonds_.slots[k].law].sides.hottest)
        marks |= 1U << static_cast<unsigned>(lane);
    }
    return marks;
  }

  [[gnu::noinline]] void end_those_due(Index first, unsigned marks) const {
    BondPass still = pass_;
    still.advances = false;
    for (; marks != 0; marks &= marks - 1) {
      const Index k = first + std::countr_zero(marks);
      if (bonds_.is_intact(k)) {
        std::ignore = bonds_.end_if_due(k, bonds_.evaluated(k, still), pass_);
      } else {
        // Those of a particle that has been removed are not numbers.
        bonds_.loads[k] = {};
      }
    }
  }

  const BondView& bonds_;
  const BondPass& pass_;
  PeriodicFaces faces_;
  Index first_ = 0;
  int packs_ = 0;
  PerPack<BondEnds<Pack>> ends_;
  PerPack<BondState<Pack>> states_;
  PerPack<BondSprings<Pack>> springs_;
  PerPack<BondShape<Pack>> shapes_;
};

}  // namespace

void step_bonds_in_packs(const BondView& bonds, Range range, const BondPass& pass) {
  BondBlock block(bonds, pass);
  const Index end_of_packs = range.end - range.size() % bond_lanes;
  constexpr Index most = packs_per_block * bond_lanes;
  for (Index first = range.begin; first < end_of_packs; first += most)
    block.step(first, std::min(most, end_of_packs - first));
  for (Index k = end_of_packs; k < range.end; ++k) bonds.step(k, pass);
}

}  // namespace scree
