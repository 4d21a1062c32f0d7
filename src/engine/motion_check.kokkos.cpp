#include "engine/motion_check.hpp"

#include "base/prefetch.hpp"
#include "particles/chunk.kokkos.hpp"

namespace scree {
namespace {

unsigned changed_by_wrapping(const Cell& cell) {
  return writes::removal | writes::image |
         (cell.flow != Flow::none ? writes::motion : writes::nothing);
}

/// Returns how far a periodic face has shifted it.
KOKKOS_INLINE_FUNCTION Vec3 wrap_or_remove(const ParticleView& particles, Index i, const Cell& cell,
                                           StepReduction& reduction) {
  Vec3& centre = particles.sphere[i].centre;
  const Vec3 before = centre;
  const Image earlier = particles.image[i];
  if (!cell.wrap(centre, particles.image[i])) {
    remove_particle(particles, i);
    Kokkos::atomic_add(&reduction.lost, std::int64_t{1});
  } else if (cell.flow != Flow::none && !(centre == before)) {
    particles.motion[i].velocity -= cell.flow_between(earlier, particles.image[i]);
  }
  return centre - before;
}

/// Neither number may be negative.
KOKKOS_INLINE_FUNCTION void raise_to(double& greatest, double value) {
#ifdef SCREE_ON_GPU
  // Their bits have the same order, and only integers have an atomic maximum in hardware.
  Kokkos::atomic_fetch_max(reinterpret_cast<long long*>(&greatest), __double_as_longlong(value));
#else
  Kokkos::atomic_fetch_max(&greatest, value);
#endif
}

struct CheckMotion {
  ParticleView particles;
  Cell cell;
  Bounds limits;
  double shrinkage_squared;
  LeapLimit leap_limit;
  Record* built_positions;
  StepReduction* reduction;
  /// In the host loop, each thread has a reduction of its own.
  bool is_shared;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    const double moved = norm_squared(particles.sphere[i].centre - built_positions[i].vector);
    // Written so that a position which is not a number is looked at.
    if (moved <= reduction->furthest_squared &&
        moved + shrinkage_squared < built_positions[i].scalar) [[likely]] {
      return;
    }
    take_note(i, moved);
  }

  SCREE_OUT_OF_LINE KOKKOS_FUNCTION void take_note(Index i, double moved) const {
    if (double& furthest = reduction->furthest_squared; moved > furthest) {
      if (is_shared) {
        raise_to(furthest, moved);
      } else {
        furthest = moved;
      }
    }
    const Vec3 p = particles.sphere[i].centre;
    const Vec3 lean = cell.lean_at(p);
    const Vec3 low = limits.low + lean;
    const Vec3 high = limits.high + lean;
    const bool is_inside =
        p.x > low.x && p.x < high.x && p.y > low.y && p.y < high.y && p.z > low.z && p.z < high.z;
    if (is_inside || !particles.in(i, all_particles)) return;
    if (leap_limit.is_wild(particles, i)) {
      reduction->is_wild = true;
    } else {
      built_positions[i] = {
          built_positions[i].vector + wrap_or_remove(particles, i, cell, *reduction), 0};
    }
  }
};

}  // namespace

SCREE_DEVICE_ARRAYS_OF(StepReduction);

void check_motion(const Chunk& chunk, const Cell& cell, double shrinkage, const LeapLimit& limit,
                  Mirrored<Record>& built_positions, Mirrored<StepReduction>& reductions) {
  if (!chunk.exec.is_device()) {
    // The next chunk is likely to follow this one, but too much comes between for the processor to
    // see that.
    const Index end = std::min(chunk.range.end + chunk.range.size(), built_positions.count());
    const Record* positions = built_positions.data();
    for (Index i = chunk.range.end; i < end; i += 2) prefetch(positions + i);
  }
  for_each(chunk, "check motion",
           CheckMotion{chunk.particles(changed_by_wrapping(cell)), cell, cell.limits(),
                       shrinkage * shrinkage, limit, built_positions.write(chunk.exec),
                       reductions.write(chunk.exec) + chunk.partition, chunk.exec.is_device()});
}

void wrap_all(Particles& particles, const Cell& cell, Mirrored<StepReduction>& reductions) {
  const Executor& exec = particles.executor();
  const ParticleView p = particles.view(exec, changed_by_wrapping(cell));
  StepReduction* reduction = reductions.write(exec);
  for_each(
      exec, "wrap", p.size, KOKKOS_LAMBDA(Index i) {
        if (p.in(i, all_particles)) wrap_or_remove(p, i, cell, *reduction);
      });
}

void clear_loads(const Chunk& chunk) {
  ForceTorque* loads = chunk.owner.load.write(chunk.exec);
  if (!chunk.exec.is_device()) {
    for_each(chunk, "clear loads", KOKKOS_LAMBDA(Index i) { loads[i] = {}; });
    return;
  }
  // A GPU writes fastest where neighbouring threads write neighbouring numbers.
  auto* numbers = reinterpret_cast<double*>(loads);
  const std::size_t threads = chunk.range.end;
  for_each(
      chunk, "clear loads", KOKKOS_LAMBDA(Index i) {
        for (std::size_t k = 0; k < sizeof(ForceTorque) / sizeof(double); ++k)
          numbers[k * threads + i] = 0;
      });
}

void note_positions(const Particles& particles, const Cell& cell,
                    Mirrored<Record>& built_positions) {
  const Executor& exec = particles.executor();
  const Sphere* spheres = particles.sphere.read(exec);
  Record* positions = built_positions.overwrite(exec, particles.size());
  const Bounds limits = cell.limits();
  const double stretch = cell.stretch();
  for_each(
      exec, "note positions", particles.size(), KOKKOS_LAMBDA(Index i) {
        const Vec3 p = cell.upright(spheres[i].centre);
        double clearance = infinity;
        for (int k = 0; k < 3; ++k) {
          clearance = std::min({clearance, p[k] - limits.low[k], limits.high[k] - p[k]});
        }
        clearance /= stretch;
        // Since (a + b)^2 <= 2 (a^2 + b^2), and with room for rounding.
        positions[i] = {spheres[i].centre, clearance > 0 ? 0.49 * clearance * clearance : 0};
      });
}

void forget_motion(const Executor& exec, Mirrored<StepReduction>& reductions) {
  StepReduction* found = reductions.write(exec);
  for_each(
      exec, "forget motion", reductions.count(),
      KOKKOS_LAMBDA(Index k) { found[k].furthest_squared = 0; });
}

void review_step(const Executor& task, Mirrored<StepReduction>& reductions, Mirrored<Skin>& skin,
                 double slippage) {
  StepReduction* all = reductions.write(task);
  const Index count = reductions.count();
  Skin* own_skin = skin.write(task);
  const Halt halt = task.halt();
  once(
      task, "review step", KOKKOS_LAMBDA() {
        StepReduction& found = all[0];
        for (Index k = 1; k < count; ++k) {
          found.merge(all[k]);
          all[k] = {};
        }
        const double closing = std::max(2 * std::sqrt(found.furthest_squared) + slippage,
                                        2 * (found.wall_travel + slippage));
        found.wall_travel = 0;
        if (own_skin->expires(closing) || found.is_wild || found.wants_rebuild ||
            found.passing != StepReduction::nobody)
          halt();
        found.is_wild = found.wants_rebuild = false;
      });
}

}  // namespace scree
