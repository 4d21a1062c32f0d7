#include "analysis/total_virial.hpp"

#include "engine/engine.hpp"
#include "exec/loops.hpp"
#include "interactions/virial_in_packs.hpp"
#include "parallel/ranks.hpp"
#include "particles/particles.hpp"

namespace scree {
namespace {

struct Scales {
  double radius = 0;
  /// Twice the kinetic energy.
  double energy = 0;

  void merge(const Scales& other) {
    radius = std::max(radius, other.radius);
    energy = std::max(energy, other.energy);
  }
};

VirialSum virial_of_motion(const ParticleView& p, Range range, const std::uint8_t* selected,
                           double scale) {
  VirialInPacks sum(scale);
  for (Index first = range.begin; first < range.end; first += lanes_of<Pack>) {
    const auto index = [&](int lane) { return std::min(first + lane, range.end - 1); };
    const Pack counts = pack_of<Pack>(
        [&](int lane) { return first + lane < range.end ? selected[first + lane] : 0; });
    // A particle that is not selected may have any velocity.
    const auto kept = [&](const Pack& x) { return select(counts > Pack(0), x, Pack(0)); };
    const auto [x, y, z] = gather<Pack>([&](int lane) { return p.motion + index(lane); }).vector;
    const Vector<Pack> velocity{kept(x), kept(y), kept(z)};
    sum.add(-pack_of<Pack>([&](int lane) { return p.mass[index(lane)]; }) * velocity, velocity,
            counts);
  }
  return sum.total();
}

}  // namespace

Virial total_virial(const Engine& simulation, const Selection& selection, Groups group,
                    VirialTerms terms) {
  const Particles& particles = simulation.particles();
  const ParticleView p = particles.view(Executor());
  const Selection::View chosen = selection.on(Executor());
  const bool is_everywhere = !selection.region;
  const ThreadPartitions partitions(p.size);
  std::vector<std::uint8_t> selected(p.size);
  const Scales scales =
      ranks::merged(reduce<Scales>("select", partitions, [&](Scales& own, Index i) {
        const bool counts =
            p.in(i, group) && (is_everywhere ? p.in(i, chosen.group) : chosen.holds(p, i));
        selected[i] = counts ? 1 : 0;
        own.merge({p.sphere[i].radius,
                   counts && terms.motion ? p.mass[i] * norm_squared(p.motion[i].velocity) : 0});
      }));

  VirialSum total =
      terms.pairs ? simulation.pair_virial(selected.data(), scales.radius) : VirialSum{};
  std::vector<VirialSum> sums(terms.motion ? partitions.count() : 0);
  for_each_partition("virial of motion", static_cast<int>(sums.size()), [&](int k) {
    sums[k] = virial_of_motion(p, partitions[k], selected.data(), scales.energy);
  });
  for (const VirialSum& sum : sums) total.merge(sum);
  Virial result{};
  std::ranges::transform(ranks::merged(total).components, result.begin(), &ExactSum::value);
  return result;
}

}  // namespace scree
