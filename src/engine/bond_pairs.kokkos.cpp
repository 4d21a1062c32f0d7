#include "engine/bond_creation.hpp"
#include "engine/neighbours.hpp"
#include "exec/reductions.kokkos.hpp"
#include "interactions/bonds/bond_pairing.hpp"
#include "math/random.hpp"
#include "parallel/ranks.hpp"

// Which pairs of particles a rule bonds.

namespace scree {
namespace {

/// Tells the pairs that are near enough, and have no bond yet.
struct Unbonded {
  BondView bonds;
  const Pair* pairs;
  const double* distances;
  /// Zero if there is one distance for all.
  int type_count;
  bool spans_surfaces;
  bool is_separator;
  Groups group;
  ParticleId after_id;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION double distance_of(const Pair& pair) const {
    const Sphere* spheres = bonds.particles.sphere;
    return norm(
        bonds.periods.nearest_image(spheres[pair.first].centre - spheres[pair.second].centre));
  }

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool holds(const Pair& pair) const {
    const ParticleView& p = bonds.particles;
    const auto [i, j] = pair;
    if (i == j || p.id[j] <= after_id) return false;
    const double radii = p.sphere[i].radius + p.sphere[j].radius;
    const double limit =
        distances[type_count > 0 ? material_row(p.type(i), p.type(j), type_count) : 0];
    // The radius of a ghost that has been removed is not a number.
    if (!(distance_of(pair) < limit + (spans_surfaces ? radii : 0 * radii))) return false;
    if (is_separator && (p.is_shaped(i) || p.is_shaped(j))) return false;
    return p.in(i, group) && p.in(j, group) && bonds.find(pair) < 0;
  }

  KOKKOS_INLINE_FUNCTION void operator()(Count& count, Index slot) const {
    if (holds(pairs[slot])) ++count.value;
  }
};

Unbonded unbonded_in(const Executor& exec, const NeighbourList::Partition& partition,
                     const BondRule& rule, const ConstantTable<double>& distances,
                     const BondCreation::Scene& scene) {
  return {scene.neighbours.bonds().view(exec, scene.particles, scene.cell.periods()),
          partition.pairs.read(exec),
          distances.on(exec).data(),
          rule.distances.size() > 1 ? scene.type_count : 0,
          rule.spans_surfaces,
          rule.type == separator_bond,
          rule.group,
          rule.after_id};
}

struct Candidate {
  Index particle;
  double distance;
  BondIds ids;
  Index end;

  [[nodiscard]] auto key() const { return std::tie(particle, distance, ids); }
};

/// Each particle's are together, the nearest first.
std::vector<Candidate> candidates_of(const BondRule& rule, const BondCreation::Scene& scene) {
  const Executor& exec = scene.particles.executor();
  const ConstantTable<double> distances(rule.distances);
  std::vector<Candidate> found;
  for (const NeighbourList::Partition& partition : scene.neighbours.list().partitions()) {
    if (reduce<Count>(exec, "count pairs to bond", partition.pairs.count(),
                      unbonded_in(exec, partition, rule, distances, scene))
            .value == 0)
      continue;
    const Unbonded unbonded = unbonded_in(Executor(), partition, rule, distances, scene);
    for (const Pair& pair : partition.pairs.span()) {
      if (!unbonded.holds(pair)) continue;
      const BondIds ids{unbonded.bonds.particles.id[pair.first],
                        unbonded.bonds.particles.id[pair.second]};
      if (rule.probability < 1 &&
          Random(rule.seed, Random::Use::bond, scene.step, ids[0], ids[1]).uniform() >
              rule.probability)
        continue;
      for (const Index end : {0, 1}) {
        const Index i = end == 0 ? pair.first : pair.second;
        if (partition.particles.contains(i))
          found.push_back({i, unbonded.distance_of(pair), ids, end});
      }
    }
  }
  std::ranges::sort(found, {}, &Candidate::key);
  // In a thin period, the list has a pair once for each of its images.
  found.erase(std::ranges::unique(found, {}, &Candidate::key).begin(), found.end());
  return found;
}

/// How many more bonds a particle may get in this step.
std::int64_t room_of(Index i, const BondRule& rule, const Bonds& bonds, const BondView& view) {
  std::int64_t room = rule.most_new;
  for (const auto& [material, most] : rule.most_in_all) {
    if (material != view.particles.type(i)) continue;
    std::int64_t left = most;
    for (Index n = view.starts[i]; n < view.starts[i + 1]; ++n) {
      const Index k = view.entries[n] / 2;
      if (view.is_intact(k) && bonds.type_of(k) == bonds.laws().settled_type(rule.type)) --left;
    }
    room = std::min(room, left);
  }
  return room;
}

/// Keeps those whose other ends are candidates too.
void keep_mutual(std::vector<HalfBond>& halves) {
  const std::vector<OtherHalf> others = pair_up(halves);
  std::size_t size = 0;
  for (std::size_t k = 0; k < halves.size(); ++k) {
    if (others[k].rank >= 0) halves[size++] = halves[k];
  }
  halves.resize(size);
}

/// Leaves each particle only its first `room(i)` halves.
template <class Room>
void keep_nearest(std::vector<HalfBond>& halves, const Room& room) {
  Index particle = -1;
  std::int64_t left = 0;
  std::size_t size = 0;
  for (const HalfBond& half : halves) {
    if (std::exchange(particle, half.particle) != half.particle) left = room(particle);
    if (left-- > 0) halves[size++] = half;
  }
  halves.resize(size);
}

}  // namespace

std::int64_t bond_pairs(const BondRule& rule, const BondCreation::Scene& scene) {
  std::vector<HalfBond> halves;
  for (const Candidate& one : candidates_of(rule, scene))
    halves.push_back({{one.ids, rule.type}, one.particle, one.end});
  if (!ranks::any(!halves.empty())) return 0;

  Bonds& bonds = scene.neighbours.bonds();
  if (rule.most_new != BondRule::no_limit || !rule.most_in_all.empty()) {
    const BondView view = bonds.view(Executor(), scene.particles, {});
    const auto room = [&](Index i) { return room_of(i, rule, bonds, view); };
    // No particle is to spend its choice on one that has no room at all.
    std::erase_if(halves, [&](const HalfBond& half) { return room(half.particle) <= 0; });
    keep_mutual(halves);
    keep_nearest(halves, room);
    keep_mutual(halves);
  }
  for (const HalfBond& half : halves) bonds.add(half);
  return ranks::sum(std::ssize(halves)) / 2;
}

}  // namespace scree
