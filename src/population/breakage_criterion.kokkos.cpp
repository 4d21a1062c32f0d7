#include "interactions/contact_history.kokkos.hpp"
#include "particles/particles.hpp"
#include "population/breakage.hpp"
#include "walls/wall.kokkos.hpp"

namespace scree {
namespace {

using Loading = BreakageJudge::Loading;
using BreakageMeasure = BreakageCriterion::Measure;

/// Adds a contact to a particle's loading. No result depends on the order.
struct NoteLoading {
  ParticleView particles;
  BreakageCriterion criterion;
  Loading* loadings;
  /// The work of the normal force is this times the force times the overlap.
  double work_factor;
  bool is_shared;
  const WallState* wall = nullptr;

  KOKKOS_INLINE_FUNCTION void raise(double& greatest, double value) const {
    if (is_shared) {
      if (value > 0) Kokkos::atomic_fetch_max(&greatest, value);
    } else {
      greatest = max(greatest, value);
    }
  }

  /// The `normal` points to the particle's centre, and the `force` acts on it.
  KOKKOS_INLINE_FUNCTION void note(Index i, const Vec3& normal, const Vec3& force, double overlap,
                                   double share) const {
    if (overlap <= 0 || !particles.in(i, criterion.group)) return;
    Loading& own = loadings[i];
    raise(own.deepest_overlap, overlap);
    const double push = dot(force, normal);
    if (criterion.measure != BreakageMeasure::von_mises_stress) {
      raise(own.greatest, criterion.measure == BreakageMeasure::force
                              ? push
                              : share * work_factor * push * overlap / particles.mass[i]);
      return;
    }
    // Each term is a multiple of a quantum, so that the sums are exact.
    const double radius = particles.sphere[i].radius;
    const double most = 1e3 * criterion.threshold * sphere_volume(radius);
    const Vec3 arm = -radius * normal;
    for (int k = 0; k < 6; ++k) {
      const int a = k < 3 ? k : Tilt::along(k - 3);
      const int b = k < 3 ? k : Tilt::across(k - 3);
      const double term = min(max((arm[a] * force[b] + arm[b] * force[a]) / 2, -most), most);
      Increase{is_shared}(own.virial[k], (term + 0x1p12 * most) - 0x1p12 * most);
    }
  }

  KOKKOS_INLINE_FUNCTION void operator()(const PairContacts& contacts, Index slot) const {
    const auto [i, j] = contacts.pairs[slot];
    const ContactForces& found = contacts.forces[slot];
    const Vec3 normal = contacts.normal(slot);
    const Vec3 force = found.normal_force() * normal + found.tangential_force.vector;
    if (contacts.particles.contains(i)) note(i, normal, force, found.overlap(), 0.5);
    if (contacts.particles.contains(j)) note(j, -normal, -force, found.overlap(), 0.5);
  }

  KOKKOS_INLINE_FUNCTION void operator()(const WallContact& contact, Index /*k*/) const {
    note(contact.particle, wall->frame.direction_in_lab(contact.geometry.normal),
         contact.force.vector, contact.geometry.overlap, 1);
  }
};

/// From the exponential distribution, and always the same for one particle.
KOKKOS_INLINE_FUNCTION double endurance_of(ParticleId id, std::int64_t seed) {
  // The finaliser of SplitMix64.
  std::uint64_t bits = static_cast<std::uint64_t>(id) * 0x9E3779B97F4A7C15ULL +
                       static_cast<std::uint64_t>(seed) * 0xD1B54A32D192ED03ULL;
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBULL;
  return -logarithm(0x1p-53 * (static_cast<double>((bits ^ bits >> 31U) >> 11U) + 0.5));
}

struct JudgeLoading {
  ParticleView particles;
  BreakageCriterion criterion;
  const Loading* loadings;
  double *damage, *impact, *margin;
  double dt;

  [[nodiscard]] KOKKOS_INLINE_FUNCTION bool breaks(Index i) const {
    const Loading& own = loadings[i];
    const double radius = particles.sphere[i].radius;
    if (criterion.measure == BreakageMeasure::von_mises_stress) {
      const std::array<double, 6>& s = own.virial;
      const double squared = norm_squared(Vec3{s[0] - s[1], s[1] - s[2], s[2] - s[0]}) / 2 +
                             3 * norm_squared(Vec3{s[3], s[4], s[5]});
      return sqrt(squared) > criterion.threshold * sphere_volume(radius);
    }
    if (criterion.weakness == 0) return own.greatest > criterion.threshold;
    impact[i] = max(impact[i], own.greatest - criterion.threshold);
    const double all = damage[i] + impact[i];
    if (own.greatest <= criterion.threshold / 2) {
      damage[i] = all;
      impact[i] = 0;
    }
    return criterion.weakness * 2 * radius * all > endurance_of(particles.id[i], criterion.seed);
  }

  KOKKOS_INLINE_FUNCTION void operator()(Count& count, Index i) const {
    if (!particles.in(i, criterion.group) || particles.in(i, in_a_body)) return;
    const double radius = particles.sphere[i].radius;
    if (radius < criterion.least_radius || !breaks(i)) return;
    // It takes one more step before it is replaced.
    margin[i] =
        min(loadings[i].deepest_overlap + dt * norm(particles.motion[i].velocity) + 1e-3 * radius,
            radius);
    ++count.value;
  }
};

}  // namespace

std::int64_t BreakageJudge::operator()(const ContactReader::Pass& pass,
                                       const BreakageCriterion& criterion,
                                       const BreakageFields& fields) {
  const Executor& exec = pass.particles.executor();
  const ParticleView p = pass.particles.view(exec);
  const auto work_factor = [](bool is_linear) { return is_linear ? 0.5 : 0.4; };
  const NoteLoading in_pairs{
      p, criterion, fill(exec, loadings_, p.size, Loading{}),
      work_factor(pass.pair_model != nullptr && pass.pair_model->is_linear()), exec.is_device()};
  for_each_partition("load particles", pass.particles.partitions().count(), [&](int k) {
    if (pass.pair_model != nullptr)
      for_each_contact(exec, "load particles in pairs", pass.pairs.contacts(exec, k), in_pairs);
    for (const Wall* wall : pass.walls) {
      NoteLoading at_wall = in_pairs;
      at_wall.work_factor = work_factor(wall->is_linear());
      at_wall.wall = wall->surface().state().read(exec);
      for_each_contact(exec, "load particles at a wall", wall->partitions()[k].contacts(exec),
                       at_wall);
    }
  });
  return reduce<Count>(
             exec, "judge loads", p.size,
             JudgeLoading{p, criterion, in_pairs.loadings, fields.damage->write(exec),
                          fields.impact->write(exec), fields.margin->write(exec), pass.clock.dt})
      .value;
}

}  // namespace scree
