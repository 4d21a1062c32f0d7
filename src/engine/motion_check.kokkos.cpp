#include "engine/motion_check.hpp"

#include "particles/chunk.kokkos.hpp"

namespace scree {
namespace {

constexpr unsigned wrapped_or_removed = writes::removal | writes::image;

/// Returns how far a periodic face has shifted it.
KOKKOS_INLINE_FUNCTION Vec3 wrap_or_remove(const ParticleView& particles, Index i, const Box& box,
                                           StepReduction& reduction) {
  Vec3& centre = particles.sphere[i].centre;
  const Vec3 before = centre;
  if (!box.wrap(centre, particles.image[i])) {
    remove_particle(particles, i);
    Kokkos::atomic_add(&reduction.lost, std::int64_t{1});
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
  Box box;
  Bounds limits;
  LeapLimit leap_limit;
  Record* built_positions;
  StepReduction* reduction;
  /// In the host loop, each thread has a reduction of its own.
  bool is_shared;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    const Vec3 p = particles.sphere[i].centre;
    const double moved = norm_squared(p - built_positions[i].vector);
    // Written so that a position which is not a number counts as outside.
    const bool is_inside = p.x > limits.low.x && p.x < limits.high.x && p.y > limits.low.y &&
                           p.y < limits.high.y && p.z > limits.low.z && p.z < limits.high.z;
    if (moved > reduction->furthest_squared || !is_inside) [[unlikely]] {
      take_note(i, moved, is_inside);
    }
  }

  SCREE_OUT_OF_LINE KOKKOS_FUNCTION void take_note(Index i, double moved, bool is_inside) const {
    if (double& furthest = reduction->furthest_squared; moved > furthest) {
      if (is_shared) {
        raise_to(furthest, moved);
      } else {
        furthest = moved;
      }
    }
    if (is_inside || !particles.in(i, all_particles)) return;
    if (leap_limit.is_wild(particles, i)) {
      reduction->is_wild = true;
    } else {
      built_positions[i].vector += wrap_or_remove(particles, i, box, *reduction);
    }
  }
};

}  // namespace

SCREE_DEVICE_ARRAYS_OF(StepReduction);

void check_motion(const Chunk& chunk, const Box& box, const LeapLimit& limit,
                  Mirrored<Record>& built_positions, Mirrored<StepReduction>& reductions) {
  for_each(chunk, "check motion",
           CheckMotion{chunk.particles(wrapped_or_removed), box, box.limits(), limit,
                       built_positions.write(chunk.exec),
                       reductions.write(chunk.exec) + chunk.partition, chunk.exec.is_device()});
}

void wrap_all(Particles& particles, const Box& box, Mirrored<StepReduction>& reductions) {
  const Executor& exec = particles.executor();
  const ParticleView p = particles.view(exec, wrapped_or_removed);
  StepReduction* reduction = reductions.write(exec);
  for_each(
      exec, "wrap", p.size, KOKKOS_LAMBDA(Index i) {
        if (p.in(i, all_particles)) wrap_or_remove(p, i, box, *reduction);
      });
}

void clear_loads(const Chunk& chunk) {
  ForceTorque* loads = chunk.owner.load.write(chunk.exec);
  for_each(chunk, "clear loads", KOKKOS_LAMBDA(Index i) { loads[i] = {}; });
}

void note_positions(const Particles& particles, Mirrored<Record>& built_positions) {
  const Executor& exec = particles.executor();
  const Sphere* spheres = particles.sphere.read(exec);
  Record* positions = built_positions.overwrite(exec, particles.size());
  for_each(
      exec, "note positions", particles.size(),
      KOKKOS_LAMBDA(Index i) { positions[i] = {spheres[i].centre, 0}; });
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
        found.furthest_squared = found.wall_travel = 0;
        if (own_skin->expires(closing) || found.is_wild || found.passing != StepReduction::nobody)
          halt();
        found.is_wild = false;
      });
}

}  // namespace scree
