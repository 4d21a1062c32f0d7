#include "device/kernels/pairs.hpp"
#include "device/kernels/particles.hpp"
#include "device/kernels/search.hpp"

// A step is four launches, and the host waits for none. Whether the pairs are listed anew is
// decided on the device, so the two kernels of the search mostly return at once.
namespace scree::device {
namespace {

struct Moment {
  Scene* scene;
  std::int64_t step;
  /// Within the leg.
  int row;
};

struct BeginLeg : Moment {
  KOKKOS_FUNCTION void operator()(Index i) const {
    begin_step(*scene, i, ForceTorque(scene->particles.loads[i]), step);
  }
};

struct MoveWallsAndFillGrid : Moment {
  KOKKOS_FUNCTION void operator()(Index i) const {
    if (static_cast<std::size_t>(i) < scene->walls.size()) {
      if (row > 0) let_servo_respond(*scene, i, row - 1);
      move_wall(*scene, i, row);
    }
    if (scene->status.stale_at != step || static_cast<std::size_t>(i) >= scene->grid.cells.size()) {
      return;
    }
    put_into_grid(*scene, i, step);
    if (i > 0) return;
    scene->status.list = 1 - scene->status.list;
    scene->lists[scene->status.list].count = 0;
  }
};

struct ListPairs : Moment {
  KOKKOS_FUNCTION void operator()(Index i) const {
    if (scene->status.stale_at == step) list_pairs(*scene, i, step);
  }
};

struct AddPairLoads : Moment {
  KOKKOS_FUNCTION void operator()(Index slot) const { add_pair_loads(*scene, slot); }
};

struct EndStepAndBeginNext : Moment {
  bool ends_leg;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const ForceTorque load = end_step(*scene, i, row);
    if (ends_leg) {
      scene->particles.loads[i] = load;
    } else {
      begin_step(*scene, i, load, step + 1);
    }
  }
};

struct EndLeg : Moment {
  KOKKOS_FUNCTION void operator()(Index wall) const { let_servo_respond(*scene, wall, row); }
};

template <class Kernel>
struct UnlessInTrouble {
  Kernel kernel;

  KOKKOS_FUNCTION void operator()(Index i) const {
    if (kernel.scene->status.trouble == 0) kernel(i);
  }
};

template <class Kernel>
void run(const char* label, std::size_t count, const Kernel& kernel) {
  if (count == 0) return;
  // A light kernel goes with its launch, and not by a copy that the host waits for.
  const auto policy = Kokkos::Experimental::require(
      Kokkos::RangePolicy<Kokkos::IndexType<Index>>(0, static_cast<Index>(count)),
      Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  Kokkos::parallel_for(label, policy, UnlessInTrouble<Kernel>{kernel});
}

}  // namespace

void launch(Scene* scene, const Scene& outline, const Leg& leg) {
  const std::size_t particles = outline.particles.spheres.size();
  const std::size_t searchers = outline.grid.cells.size();
  run("begin leg", particles, BeginLeg{{scene, leg.first, 0}});
  for (int row = 0; row < leg.steps; ++row) {
    const Moment now{scene, leg.first + row, row};
    const bool is_last = row + 1 == leg.steps;
    run("move walls and fill grid", std::max(searchers, outline.walls.size()),
        MoveWallsAndFillGrid{now});
    run("list pairs", searchers, ListPairs{now});
    run("add pair loads", outline.lists[0].pairs.size(), AddPairLoads{now});
    run("end step and begin next", particles, EndStepAndBeginNext{now, is_last});
    if (is_last) run("end leg", outline.walls.size(), EndLeg{now});
  }
}

}  // namespace scree::device
