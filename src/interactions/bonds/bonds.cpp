#include "interactions/bonds/bonds.hpp"

#include <algorithm>

#include "base/state.hpp"
#include "interactions/bonds/bond_pairing.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

// What is asked of the bonds, and done to them, outside a step.

namespace scree {

BondReport report_of(const EvaluatedBond& bond, const BondLawRow& law, const Vec3& first_centre,
                     const Vec3& branch) {
  const ByMode<double>& stress = bond.response.stresses;
  const BondStrength<double>& limit = law.strength;
  const auto share = [](double value, double most) { return value > 0 ? value / most : 0; };
  const double normal = std::abs(stress.axial) + stress.bending;
  return {.from = first_centre,
          .to = first_centre - branch,
          .loads = bond.response.loads,
          .stresses = stress,
          .utilisation = std::max(
              {share(stress.bending + stress.axial, limit.tension),
               share(stress.bending - stress.axial, limit.compression),
               share(stress.shear + stress.twist, limit.shear + limit.internal_friction * normal)}),
          .energy = bond.energy()};
}

std::vector<BondReport> Bonds::report(const Particles& particles, const Periods& periods,
                                      double dt) const {
  std::vector<BondReport> reports;
  const BondView bonds = view(Executor(), particles, periods);
  const ParticleView& p = bonds.particles;
  reports.reserve(bonds.count);
  for (Index k = 0; k < bonds.count; ++k) {
    if (!bonds.is_intact(k)) continue;
    const auto [ends, law] = bonds.slots[k];
    const Label& label = labels_[k];
    BondReport& report =
        reports.emplace_back(report_of(bonds.evaluated(k, {laws_.features(), dt}), bonds.laws[law],
                                       p.sphere[ends.first].centre, bonds.ends(k).branch));
    report.ids = label.ids;
    report.type = type_of(k);
    report.groups = p.groups[ends.first] & p.groups[ends.second];
    report.index = {ends.first, ends.second};
    report.rest_length = label.rest_length;
    report.radius = laws_.radius_of(joint_of(p, ends, label.type, label.rest_length), law);
  }
  return reports;
}

void Bonds::for_each(const Particles& particles,
                     const std::function<void(const Bond&, const Pair&)>& visit) const {
  const Groups* groups = particles.groups.data();
  const auto is_gone = [&](Index i) { return i >= 0 && (groups[i] & all_particles) == 0; };
  const auto offer = [&](const Bond& bond, const Pair& ends) {
    if (!is_gone(ends.first) && !is_gone(ends.second)) visit(bond, ends);
  };
  const auto own = [&](Index i) { return i < first_ghost_ ? i : -1; };
  const BondSlot* slots = slots_.data();
  const BondFate* fates = fates_.data();
  const BondState<double>* states = states_.data();
  for (Index k = 0; k < slots_.count(); ++k) {
    if (fates[k].has_ended) continue;
    offer({labels_[k].ids, type_of(k), labels_[k].rest_length, states[k]},
          {own(slots[k].ends.first), own(slots[k].ends.second)});
  }
  for (const auto& [bond, ends] : carried_) offer(bond, ends);
  for (const auto& [bond, particle, end] : halves_.span())
    offer(bond, end == 0 ? Pair{particle, -1} : Pair{-1, particle});
}

void Bonds::for_each_own(const Particles& particles,
                         const std::function<void(const Bond&)>& visit) const {
  if (!are_used_) return;
  std::vector<HalfBond> halves;
  for_each(particles, [&](const Bond& bond, const Pair& ends) {
    if (std::min(ends.first, ends.second) >= 0) {
      visit(bond);
    } else {
      halves.push_back({bond, std::max(ends.first, ends.second), ends.first >= 0 ? 0 : 1});
    }
  });
  const std::vector<OtherHalf> others = pair_up(halves);
  for (std::size_t k = 0; k < halves.size(); ++k) {
    if (halves[k].end == 0 && others[k].rank >= 0) visit(halves[k].bond);
  }
}

std::int64_t Bonds::count(const Particles& particles) const {
  if (!are_used_) return 0;
  std::int64_t own = 0;
  for_each_own(particles, [&](const Bond& bond) { own += bond.type != separator_bond ? 1 : 0; });
  return ranks::sum(own);
}

std::int64_t Bonds::separator_count(const Particles& particles) const {
  if (!has_separators_) return 0;
  std::int64_t own = 0;
  for_each_own(particles, [&](const Bond& bond) { own += bond.type == separator_bond ? 1 : 0; });
  return ranks::sum(own);
}

void Bonds::keep_breaks_after(Step step) {
  record_.keep_only_after(step);
  former_walls.keep_only_after(step);
}

void Bonds::shift_steps(Step change) {
  record_.shift_steps(change);
  former_walls.shift_steps(change);
  for (Index k = 0; k < slots_.count(); ++k) {
    if (fates_[k].broken != BreakMode::none) fractures_[k].step += change;
  }
}

void Bonds::note_breaks(BondRecord& record) const {
  const BondFate* fates = fates_.data();
  for (Index k = 0; k < slots_.count(); ++k) {
    if (fates[k].broken != BreakMode::none && slots_[k].ends.first < first_ghost_)
      record.note({labels_[k].ids, labels_[k].type, fates[k].broken, fractures_[k]});
  }
}

BondRecord Bonds::record(bool with_breaks) const {
  BondRecord result = record_.copy(with_breaks);
  note_breaks(result);
  return result;
}

void Bonds::add_by_ids(const std::vector<Bond>& bonds, const Particles& particles) {
  allow();
  ranks::PerRank<HalfBond> halves(ranks::count());
  for (const Bond& bond : bonds) {
    for (const Index end : {0, 1})
      halves[ranks::holder_of(bond.ids[end])].push_back({bond, -1, end});
  }
  const auto indices = particles.index_by_id();
  for (HalfBond& half : ranks::deliver(std::move(halves))) {
    const auto found = indices.find(half.bond.ids[half.end]);
    if (found == indices.end()) continue;
    half.particle = found->second;
    add(half);
  }
}

void Bonds::edit_within(const Particles& particles, const std::function<bool(Index)>& chosen,
                        const std::function<bool(Bond&)>& edit) {
  if (!are_used_) return;
  carry(particles);
  split([](const Pair& /*ends*/) { return true; });
  std::vector<HalfBond> within;
  std::vector<HalfBond> kept;
  for (const HalfBond& half : halves_.span())
    (chosen(half.particle) ? within : kept).push_back(half);
  const std::vector<OtherHalf> others = pair_up(within);
  for (std::size_t k = 0; k < within.size(); ++k) {
    if (others[k].rank < 0 || edit(within[k].bond)) kept.push_back(within[k]);
  }
  halves_.assign(kept);
}

void Bonds::renumber(const Particles& particles, const Renumbering& new_id) {
  carry(particles);
  const auto lasts = [&](Bond& bond) {
    for (ParticleId& id : bond.ids) id = new_id(id);
    return bond.ids[0] != 0 && bond.ids[1] != 0;
  };
  for (Carried& whole : carried_) lasts(whole.bond);
  std::vector<HalfBond> kept;
  for (HalfBond half : halves_.span()) {
    if (lasts(half.bond)) kept.push_back(half);
  }
  halves_.assign(kept);
  for (BondRule& request : requests) {
    ParticleId first = request.after_id + 1;
    while (first < particles.last_id() && new_id(first) == 0) ++first;
    request.after_id = new_id(first) > 0 ? new_id(first) - 1 : particles.last_id();
  }
}

void Bonds::save(State& state, const Particles& particles) const {
  std::vector<Bond> own;
  for_each_own(particles, [&](const Bond& bond) { own.push_back(bond); });
  save_bonds(std::move(own), state.children["intact"]);
  record(true).save(state);
  state.put_integer("has_separators", has_separators_ ? 1 : 0);
  state.put_integer("step_of_model", model_turn.step);
  state.put_integer("model_is_spent", model_turn.is_spent ? 1 : 0);
  former_walls.save(state.children["former_walls"]);
}

void Bonds::load(const State& state, const Particles& particles) {
  const std::vector<Bond> bonds = load_bonds(state.child("intact"));
  ranks::fail_together([&] {
    for (const Bond& bond : bonds) {
      if (bond.ids[0] >= bond.ids[1] || !(bond.rest_length >= 0))
        throw Error("the saved bond of particles {} and {} is not valid", bond.ids[0], bond.ids[1]);
    }
  });
  add_by_ids(bonds, particles);
  record_.load(state);
  has_separators_ = state.integer("has_separators") != 0;
  model_turn = {state.integer("step_of_model"), state.integer("model_is_spent") != 0};
  former_walls.load(state.child("former_walls"));
}

}  // namespace scree
