#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "interactions/bonds/bond_pairing.hpp"
#include "interactions/bonds/bonds.hpp"
#include "neighbours/neighbour_list.hpp"
#include "parallel/ranks.hpp"

// How bonds get from one list to the next.

namespace scree {
namespace {

/// Only then is the nearest image of its second particle sure to be the one that it joins.
void check_fits_period(const Bond& bond, double length, const Cell& cell) {
  if (length < 0.45 * cell.shortest_period()) return;
  throw Error(
      "the bond of particles {} and {} is {:g} long, but a bond must be shorter than 0.45 of the "
      "periodic box, which is {:g} long",
      bond.ids[0], bond.ids[1], length, cell.shortest_period());
}

}  // namespace

void measure(Bond& bond, const Vec3& branch, const Vec3& omega1, const Vec3& omega2,
             double elapsed) {
  bond.rest_length = norm(branch);
  const Vec3 direction = branch / bond.rest_length;
  bond.state = {direction, bond.rest_length, direction, 0};
  advance(bond.state, omega1, omega2, -elapsed);
}

void Bonds::carry(const Particles& particles) {
  if (labels_.empty()) return;
  note_breaks(record_);
  std::vector<Carried> whole;
  std::vector<HalfBond> halves;
  whole.reserve(labels_.size());
  for_each(particles, [&](const Bond& bond, const Pair& ends) {
    if (std::min(ends.first, ends.second) >= 0) {
      whole.push_back({bond, ends});
    } else {
      halves.push_back({bond, std::max(ends.first, ends.second), ends.first >= 0 ? 0 : 1});
    }
  });
  carried_ = std::move(whole);
  halves_.assign(halves);
  labels_.clear();
  slots_.reset(0);
  hidden_.clear();
}

void Bonds::split(const std::function<bool(const Pair&)>& splits) {
  std::erase_if(carried_, [&](const Carried& whole) {
    if (!splits(whole.ends)) return false;
    add({whole.bond, whole.ends.first, 0});
    add({whole.bond, whole.ends.second, 1});
    return true;
  });
}

std::vector<std::vector<Index>> Bonds::join_halves(const Particles& particles,
                                                   const Mirrored<Index>* new_index) {
  const Groups* groups = particles.groups.data();
  const Index* moved_to = new_index != nullptr ? new_index->data() : nullptr;
  const auto is_still_here = [&](Index& i) {
    if (moved_to != nullptr) i = moved_to[i];
    return i >= 0 && (groups[i] & all_particles) != 0;
  };
  std::size_t size = 0;
  for (Carried& whole : carried_) {
    if (is_still_here(whole.ends.first) && is_still_here(whole.ends.second))
      carried_[size++] = whole;
  }
  carried_.resize(size);
  std::vector<HalfBond> halves;
  for (HalfBond half : halves_.span()) {
    if (is_still_here(half.particle)) halves.push_back(half);
  }
  halves_.reset(0);

  std::vector<std::vector<Index>> ghosts(ranks::count());
  const std::vector<OtherHalf> others = pair_up(halves);
  for (std::size_t k = 0; k < halves.size(); ++k) {
    const auto& [bond, particle, end] = halves[k];
    const auto [rank, place] = others[k];
    if (place >= 0) {
      if (end == 0) carried_.push_back({bond, {particle, halves[place].particle}});
    } else if (rank >= 0) {
      carried_.push_back({bond, end == 0 ? Pair{particle, -1} : Pair{-1, particle}});
      ghosts[rank].push_back(particle);
    }
  }
  return ghosts;
}

void Bonds::find_ghosts(const Particles& particles) {
  first_ghost_ = particles.size();
  std::unordered_map<ParticleId, Index> ghosts;
  for (Index i = first_ghost_; i < particles.size_with_ghosts(); ++i) ghosts[particles.id[i]] = i;
  for (auto& [bond, ends] : carried_) {
    if (ends.first < 0) ends.first = ghosts.at(bond.ids[0]);
    if (ends.second < 0) ends.second = ghosts.at(bond.ids[1]);
  }
}

BondLaws::Joint Bonds::joint_of(const ParticleView& p, const Pair& ends, std::int64_t type,
                                double rest_length) {
  const auto [i, j] = ends;
  return {type,
          {p.type(i), p.type(j)},
          {p.sphere[i].radius, p.sphere[j].radius},
          {std::abs(p.motion[i].signed_inverse_mass), std::abs(p.motion[j].signed_inverse_mass)},
          rest_length,
          p.inertia_factor()};
}

void Bonds::begin(Carried& made, const ParticleView& p, const Vec3& branch, double elapsed) {
  auto& [bond, ends] = made;
  if (branch == Vec3{}) {
    throw Error("particles {} and {} have the same centre, so they cannot be bonded", bond.ids[0],
                bond.ids[1]);
  }
  measure(bond, branch, p.spin[ends.first].omega, p.spin[ends.second].omega, elapsed);
  bond.type = laws_.settled_type(bond.type);
  if (ends.first < first_ghost_ && bond.type != separator_bond) record_.note_creation();
}

void Bonds::attach(const Particles& particles, const Cell& cell, double elapsed) {
  find_ghosts(particles);
  const ParticleView p = particles.view(Executor());
  const Periods periods = cell.periods();
  // In the order of their nearer particles, so that a sweep finds those in the cache.
  std::vector<Index> places(p.size + 1);
  const auto owner = [](const Carried& whole) {
    return std::min(whole.ends.first, whole.ends.second);
  };
  for (const Carried& whole : carried_) ++places[owner(whole) + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<Index> order(carried_.size());
  for (Index k = 0; k < std::ssize(carried_); ++k) order[places[owner(carried_[k])]++] = k;

  labels_.clear();
  slots_.reset(order.size());
  states_.reset(order.size());
  springs_.reset(order.size());
  const std::optional<Index> separator_law = laws_.row_of({.type = separator_bond});
  separators_.reset(separator_law ? order.size() : 0);
  ranks::fail_together([&] {
    if (order.size() > Particles::most)
      throw Error("{} bonds are too many for one rank; use more ranks", order.size());
    for (const Index k : order) {
      const auto& [bond, ends] = carried_[k];
      const Vec3 branch =
          periods.nearest_image(p.sphere[ends.first].centre - p.sphere[ends.second].centre);
      if (bond.rest_length == 0) begin(carried_[k], p, branch, elapsed);
      if (periods.any()) check_fits_period(bond, norm(branch), cell);
      const BondLaws::Joint joint = joint_of(p, ends, bond.type, bond.rest_length);
      const std::optional<Index> law = laws_.row_of(joint);
      if (!law) continue;
      slots_[labels_.size()] = {ends, *law};
      states_[labels_.size()] = bond.state;
      springs_[labels_.size()] = laws_.springs_of(joint, *law);
      if (separator_law) {
        const BondSprings<double> later = laws_.springs_of(joint, *separator_law);
        separators_[labels_.size()] = {later.stiffness.axial, later.damping.axial,
                                       laws_[*law].replaces_contact ? *separator_law : -1};
      }
      labels_.push_back({bond.ids, bond.type, bond.rest_length});
    }
  });
  carried_.clear();
  slots_.resize(labels_.size());
  fates_.assign(labels_.size(), BondFate{});
  loads_.overwrite(particles.executor(), labels_.size());
  fractures_.overwrite(particles.executor(), labels_.size());
  list_entries(p.size);
}

void Bonds::list_entries(Index particle_count) {
  const std::span<const BondSlot> slots = slots_.span();
  const auto for_each_end = [&](const auto& visit) {
    for (Index k = 0; k < std::ssize(slots); ++k) {
      if (slots[k].ends.first < particle_count) visit(slots[k].ends.first, 2 * k);
      if (slots[k].ends.second < particle_count) visit(slots[k].ends.second, 2 * k + 1);
    }
  };
  starts_.assign(particle_count + 1, 0);
  Index* const starts = starts_.data();
  for_each_end([&](Index i, Index /*entry*/) { ++starts[i]; });
  std::partial_sum(starts, starts + particle_count + 1, starts);
  std::vector<std::pair<ParticleId, Index>> by_partner(starts[particle_count]);
  for_each_end([&](Index i, Index entry) {
    by_partner[--starts[i]] = {labels_[entry / 2].ids[1 - entry % 2], entry};
  });
  for (Index i = 0; i < particle_count; ++i)
    std::sort(by_partner.begin() + starts[i], by_partner.begin() + starts[i + 1]);
  entries_.reset(by_partner.size());
  std::ranges::transform(by_partner, entries_.data(), [](const auto& own) { return own.second; });
}

void Bonds::mark_ghosts(Mirrored<Index>& needed) const {
  for (const BondSlot& slot : slots_.span()) {
    const Index ghost = std::max(slot.ends.first, slot.ends.second) - first_ghost_;
    if (ghost >= 0) needed[ghost] = 1;
  }
}

void Bonds::hide_contacts(const Particles& particles, NeighbourList& list, bool is_thin) {
  hidden_.clear();
  const auto replaces = [&](const BondSlot& slot) { return laws_[slot.law].replaces_contact; };
  const bool any = std::ranges::any_of(slots_.span(), replaces);
  if (is_thin && !list.partitions().empty() && ranks::any(any)) {
    throw Error(
        "bonded particles and new fragments can do without their contacts only in a periodic box "
        "that is at least two of the largest diameters long");
  }
  if (!any) return;
  const BondView bonds = view(Executor(), particles, {});
  for (int partition = 0; partition < std::ssize(list.partitions()); ++partition) {
    Mirrored<HiddenPair>& hidden = hidden_.emplace_back("pairs without contacts");
    Mirrored<Pair>& pairs = list.edit_pairs(partition);
    const Index padding = list.partitions()[partition].particles.begin;
    for (Index slot = 0; slot < pairs.count(); ++slot) {
      const Pair pair = pairs[slot];
      const Index k = pair.first != pair.second ? bonds.find(pair) : -1;
      if (k < 0 || !replaces(bonds.slots[k])) continue;
      hidden.append(std::array{HiddenPair{pair, slot, k}});
      pairs[slot] = {padding, padding};
    }
  }
}

}  // namespace scree
