#include "analysis/fragments.hpp"

#include <unordered_map>

#include "engine/engine.hpp"
#include "interactions/bonds/bonds.hpp"
#include "parallel/ranks.hpp"
#include "particles/disjoint_sets.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

/// A bond whose other end may be on another rank, and the label of its own end there.
struct LooseEnd {
  BondIds bond;
  ParticleId label;
};

/// The final label for each that has a bond to another rank.
std::unordered_map<ParticleId, ParticleId> joined_labels(std::vector<LooseEnd> ends) {
  ends = ranks::pool(ends);
  std::ranges::sort(ends, {}, &LooseEnd::bond);
  std::vector<ParticleId> labels(ends.size());
  std::ranges::transform(ends, labels.begin(), &LooseEnd::label);
  DisjointSets sets(labels);
  std::unordered_map<ParticleId, Index> first_of_label;
  for (Index k = 0; k < std::ssize(ends); ++k) {
    sets.join(first_of_label.try_emplace(labels[k], k).first->second, k);
    if (k > 0 && ends[k].bond == ends[k - 1].bond) sets.join(k - 1, k);
  }
  std::unordered_map<ParticleId, ParticleId> joined;
  for (const auto& [label, k] : first_of_label) joined[label] = sets.label_of(k);
  return joined;
}

std::vector<ParticleId> labels_of(const Engine& simulation, Groups group) {
  const Particles& particles = simulation.particles();
  DisjointSets sets(particles.id.span().first(particles.size()));
  std::vector<std::pair<BondIds, Index>> loose;
  simulation.bonds().for_each(particles, [&](const Bond& bond, const Pair& ends) {
    const auto [low, high] = std::minmax(ends.first, ends.second);
    if (bond.type == separator_bond || !particles.in(high, group)) return;
    if (low < 0) loose.emplace_back(bond.ids, high);
    if (low >= 0 && particles.in(low, group)) sets.join(low, high);
  });
  std::unordered_map<ParticleId, Index> bodies;
  for (Index i = 0; i < particles.size(); ++i) {
    if (particles.in(i, group) && particles.in(i, in_a_body))
      sets.join(bodies.try_emplace(particles.body_id(i), i).first->second, i);
  }

  std::vector<LooseEnd> ends;
  ends.reserve(loose.size());
  for (const auto& [bond, i] : loose) ends.push_back({bond, sets.label_of(i)});
  const auto joined = joined_labels(std::move(ends));
  std::vector<ParticleId> labels(particles.size());
  for (Index i = 0; i < particles.size(); ++i) {
    if (!particles.in(i, group)) continue;
    const auto found = joined.find(labels[i] = sets.label_of(i));
    if (found != joined.end()) labels[i] = found->second;
  }
  return labels;
}

struct FragmentMember {
  ParticleId label, id;
  double mass, volume;
};

}  // namespace

Fragments::Fragments(const Engine& simulation, Groups group)
    : labels_(labels_of(simulation, group)) {
  const Particles& particles = simulation.particles();
  // One rank adds up each fragment, in the order of the IDs.
  ranks::PerRank<FragmentMember> messages(ranks::count());
  for (Index i = 0; i < particles.size(); ++i) {
    if (labels_[i] == 0) continue;
    messages[ranks::holder_of(labels_[i])].push_back(
        {labels_[i], particles.id[i], particles.mass[i], particles.solid_volume(i)});
  }
  std::vector<FragmentMember> members = ranks::deliver(std::move(messages));
  std::ranges::sort(members, {},
                    [](const FragmentMember& one) { return std::pair(one.label, one.id); });
  for (const auto& [label, id, mass, volume] : members) {
    if (all_.empty() || all_.back().label != label) all_.push_back({label, 0, 0, 0});
    ++all_.back().particles;
    all_.back().mass += mass;
    all_.back().diameter += volume;
  }
  for (Fragment& one : all_) {
    const double in_unit_spheres = one.diameter / particles.volume_for(0.5);
    one.diameter = particles.are_discs ? std::sqrt(in_unit_spheres) : std::cbrt(in_unit_spheres);
  }
  all_ = ranks::pool(all_);
  std::ranges::sort(all_, {},
                    [](const Fragment& one) { return std::pair(one.diameter, one.label); });
}

std::vector<Vec3> Fragments::of_particles() const {
  std::unordered_map<ParticleId, Vec3> values{{0, {}}};
  for (const Fragment& one : all_) {
    values[one.label] = {static_cast<double>(one.label), static_cast<double>(one.particles),
                         one.mass};
  }
  std::vector<Vec3> result(labels_.size());
  std::ranges::transform(labels_, result.begin(),
                         [&](ParticleId label) { return values.at(label); });
  return result;
}

std::vector<double> Fragments::table() const {
  std::vector<double> table;
  const double total = mass();
  double passing = 0;
  for (const auto& [label, particles, own_mass, diameter] : all_) {
    passing += own_mass;
    table.insert(table.end(), {static_cast<double>(label), static_cast<double>(particles), own_mass,
                               diameter, passing / total});
  }
  return table;
}

double Fragments::mass() const {
  double sum = 0;
  for (const Fragment& one : all_) sum += one.mass;
  return sum;
}

double Fragments::diameter_passing(double share) const {
  const double wanted = share * mass();
  double sum = 0;
  for (const Fragment& one : all_) {
    sum += one.mass;
    if (sum >= wanted) return one.diameter;
  }
  return 0;
}

}  // namespace scree
