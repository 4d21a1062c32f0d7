#include "interactions/bonds/bond_record.hpp"

#include <algorithm>
#include <numeric>

#include "base/state.hpp"
#include "parallel/ranks.hpp"

namespace scree {
namespace {

struct SavedFracture {
  Vec3 place, direction;
  double radius, energy, time;

  template <class Self, class Visit>
  static void saved_columns(Self& self, Visit visit) {
    visit(self.place, self.direction, self.radius, self.energy, self.time);
  }
};

/// Numbers that add up to exactly this sum.
std::vector<double> terms_of(ExactSum sum) {
  std::vector<double> terms;
  for (double term = sum.value(); term != 0; term = sum.value()) {
    terms.push_back(term);
    if (!std::isfinite(term)) break;
    sum.add(-term);
  }
  return terms;
}

constexpr const char* break_table = "ids_type_mode_step";
constexpr const char* fracture_table = "place_direction_radius_energy_time";
constexpr const char* bond_table = "ids_type";
constexpr const char* state_table = "axis_length_axis_twist";

}  // namespace

void BondTotals::merge(const BondTotals& other) {
  created += other.created;
  for (std::size_t k = 0; k < broken.size(); ++k) broken[k] += other.broken[k];
  released_energy.merge(other.released_energy);
}

std::int64_t BondTotals::all_broken() const { return std::reduce(broken.begin(), broken.end()); }

void BondRecord::note(const BondBreak& event) {
  ++totals_.broken[static_cast<int>(event.mode) - 1];
  totals_.released_energy.add(event.fracture.energy);
  if (event.fracture.step > horizon_) breaks_.push_back(event);
}

void BondRecord::keep_only_after(Step step) {
  if (std::exchange(horizon_, step) >= step && step != keeps_none) return;
  std::erase_if(breaks_, [&](const BondBreak& event) { return event.fracture.step <= step; });
}

void BondRecord::shift_steps(Step change) {
  for (BondBreak& event : breaks_) event.fracture.step += change;
  if (horizon_ != keeps_none && horizon_ != keeps_all) horizon_ += change;
}

void BondRecord::add_those_of_wall(const BondRecord& wall, int number) {
  totals_.merge(wall.totals_);
  for (const BondBreak& event : wall.breaks_) breaks_.emplace_back(event).ids[1] = -number;
}

BondRecord BondRecord::copy(bool with_breaks) const {
  if (with_breaks) return *this;
  BondRecord result;
  result.totals_ = totals_;
  return result;
}

void BondRecord::save(State& state) const {
  const BondTotals all = ranks::merged(totals_);
  state.put_integer("created", all.created);
  state.put_rows<std::int64_t>("broken", std::vector{all.broken});
  state.put_rows("released_energy", terms_of(all.released_energy));

  const std::vector<BondBreak> sorted = sorted_on_holders(breaks_, [](const BondBreak& event) {
    return std::array{event.ids[0], event.ids[1], event.fracture.step};
  });
  std::vector<std::array<std::int64_t, 5>> labels;
  std::vector<SavedFracture> fractures;
  for (const auto& [ids, type, mode, fracture] : sorted) {
    labels.push_back({ids[0], ids[1], type, static_cast<int>(mode), fracture.step});
    fractures.push_back(
        {fracture.place, fracture.direction, fracture.radius, fracture.energy, fracture.time});
  }
  State& breaks = state.children["breaks"];
  breaks.spread_by(break_table);
  breaks.put_rows<std::int64_t>(break_table, labels);
  breaks.put_rows(fracture_table, fractures);
}

void BondRecord::load(const State& state) {
  *this = {};
  if (ranks::is_root()) {
    totals_.created = state.integer("created");
    totals_.broken = state.rows<decltype(totals_.broken), std::int64_t>("broken", 1)[0];
    for (const double term : state.rows<double>("released_energy"))
      totals_.released_energy.add(term);
  }
  const State& breaks = state.child("breaks");
  const auto labels = breaks.rows<std::array<std::int64_t, 5>, std::int64_t>(break_table);
  const auto fractures = breaks.rows<SavedFracture>(fracture_table, labels.size());
  for (std::size_t k = 0; k < labels.size(); ++k) {
    const auto [first, second, type, mode, step] = labels[k];
    const auto& [place, direction, radius, energy, time] = fractures[k];
    breaks_.push_back({{first, second},
                       type,
                       static_cast<BreakMode>(mode),
                       {place, direction, radius, energy, time, step}});
  }
  horizon_ = keeps_all;
}

std::vector<BondBreak> sorted_on_holders(const std::vector<BondBreak>& breaks,
                                         std::array<std::int64_t, 3> (*key_of)(const BondBreak&)) {
  ranks::PerRank<BondBreak> messages(ranks::count());
  for (const BondBreak& event : breaks)
    messages[ranks::holder_of(key_of(event)[0])].push_back(event);
  std::vector<BondBreak> own = ranks::deliver(std::move(messages));
  std::ranges::sort(own, {}, key_of);
  return own;
}

void save_bonds(std::vector<Bond> bonds, State& state) {
  std::ranges::sort(bonds, {}, &Bond::ids);
  std::vector<std::array<std::int64_t, 3>> labels;
  std::vector<double> lengths;
  std::vector<BondState<double>> states;
  for (const Bond& bond : bonds) {
    labels.push_back({bond.ids[0], bond.ids[1], bond.type});
    lengths.push_back(bond.rest_length);
    states.push_back(bond.state);
  }
  state.spread_by(bond_table);
  state.put_rows<std::int64_t>(bond_table, labels);
  state.put_rows("rest_length", lengths);
  state.put_rows(state_table, states);
}

std::vector<Bond> load_bonds(const State& state) {
  const auto labels = state.rows<std::array<std::int64_t, 3>, std::int64_t>(bond_table);
  const auto lengths = state.rows<double>("rest_length", labels.size());
  const auto states = state.rows<BondState<double>>(state_table, labels.size());
  std::vector<Bond> bonds;
  bonds.reserve(labels.size());
  for (std::size_t k = 0; k < labels.size(); ++k)
    bonds.push_back({{labels[k][0], labels[k][1]}, labels[k][2], lengths[k], states[k]});
  return bonds;
}

}  // namespace scree
