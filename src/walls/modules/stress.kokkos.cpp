#include "walls/modules/stress.hpp"

#include <algorithm>

#include "exec/accumulator.kokkos.hpp"
#include "exec/publish.hpp"
#include "parallel/ranks.hpp"
#include "walls/wall.kokkos.hpp"

namespace scree {

namespace {

struct AddLoad {
  const WallState* wall;
  LoadRequest request;
  std::optional<Cylinder> cylinder;
  Accumulator<WallLoadSum>::Lanes lanes;

  /// What a contact or a bond does to a particle, and at most how it resists a move of the wall.
  struct Push {
    /// Of the wall, in its own frame; and the particle's centre in the laboratory's.
    Vec3 point, centre;
    Vec3 force, torque;
    double stiffness, damping;
  };

  KOKKOS_INLINE_FUNCTION void operator()(const WallContact& contact, Index k) const {
    add({contact.point, wall->body.pose.to_lab(contact.centre()), contact.force.vector,
         contact.torque.vector, contact.force.scalar, contact.torque.scalar},
        lanes[k]);
  }

  KOKKOS_INLINE_FUNCTION void add(const Push& push, WallLoadSum& sum) const {
    sum.force.add(-push.force, lanes.increase);
    sum.torque.add(reaction_torque(push.centre - wall->reference, push.force, push.torque),
                   lanes.increase);
    lanes.increase(sum.contacts, std::int64_t{1});
    if (cylinder) {
      const Vec3 outwards = wall->frame.direction_in_lab(cylinder->outwards_at(push.point));
      sum.radial.add(-dot(push.force, outwards), lanes.increase);
    }
    if (!request.wants_resistance) return;
    const Vec3 arm = wall->body.pose.to_lab(push.point) - wall->reference;
    const double weight =
        request.turning_axis ? norm_squared(across(arm, *request.turning_axis)) : 1;
    sum.stiffness.add(weight * push.stiffness, lanes.increase);
    sum.damping.add(weight * push.damping, lanes.increase);
    if (request.further_axes == Vec3{}) return;
    double longest = 0;
    for (int axis = 0; axis < 3; ++axis) {
      longest = std::max(longest,
                         request.further_axes[axis] * norm_squared(across(arm, unit_along(axis))));
    }
    sum.turning_stiffness.add(longest * push.stiffness, lanes.increase);
    sum.turning_damping.add(longest * push.damping, lanes.increase);
  }
};

struct AddLoadOfBond {
  AddLoad load;
  WallBondView view;

  KOKKOS_INLINE_FUNCTION void operator()(Index k) const {
    const WallBond& own = view.bonds[k];
    if (!own.is_intact()) return;
    const BondSprings<double>& springs = own.springs;
    load.add({own.anchor, view.point_of(own) + own.branch, own.force, own.torque,
              max(springs.stiffness.axial, springs.stiffness.shear),
              max(springs.damping.axial, springs.damping.shear)},
             load.lanes[k]);
  }
};

void copy_component(const Executor& task, const WallLoadSum* load, int component, double* result) {
  once(task, "publish wall load", KOKKOS_LAMBDA() { *result = load->component(component); });
}

}  // namespace

LoadMeter::LoadMeter() = default;
LoadMeter::~LoadMeter() = default;

void LoadMeter::measure(const Executor& exec, const Wall& wall, const LoadRequest& request) {
  // Each thread's sum has to be folded, which pays only for a wall with many contacts.
  constexpr Index contacts_per_thread = 32;
  const std::span<const WallPartition> partitions = wall.partitions();
  Index contacts = 0;
  for (const WallPartition& own : partitions)
    contacts += exec.is_device() ? 0 : own.counts.value().contacts;
  const int threads = std::clamp<int>(contacts / contacts_per_thread, 1,
                                      std::max<int>(1, static_cast<int>(partitions.size())));
  if (!sums_ || device_ != exec.device() || threads > threads_) {
    sums_ = std::make_unique<Accumulator<WallLoadSum>>();
    sums_->prepare(exec, threads_ = threads);
    device_ = exec.device();
  }
  exec.submit([this, &wall, request, threads](const Executor& task) {
    const WallState* state = wall.surface().state().read(task);
    for_each_partition("sum wall load", threads, [&](int thread) {
      if (!request.wants_sum) return;
      const AddLoad add{state, request, wall.surface().cylinder(), sums_->lanes(task, thread)};
      for (std::size_t k = thread; k < wall.partitions().size(); k += threads) {
        for_each_contact(task, "sum wall load", wall.partitions()[k].contacts(task), add);
      }
    });
    if (request.wants_sum && !wall.bonds().is_empty()) {
      const AddLoadOfBond add{{state, request, wall.surface().cylinder(), sums_->lanes(task, 0)},
                              wall.bonds().view(task)};
      // On the host, the sum is one thread's.
      const Index count = add.view.count;
      if (task.is_device()) for_each(task, "sum load of bonds", count, add);
      for (Index k = 0; !task.is_device() && k < count; ++k) add(k);
    }
    sums_->fold(task);
  });
}

Mirrored<WallLoadSum>& LoadMeter::total() { return sums_->total(); }

WallLoadSum LoadMeter::read(const Executor& exec, const Wall& wall, const LoadRequest& request) {
  measure(exec, wall, request);
  return ranks::merged(total().value());
}

Formula::Address LoadMeter::publish(const Executor& exec, const Wall& wall, int component) {
  if (!exec.is_device() || ranks::count() > 1) return {};
  measure(exec, wall, {});
  return publish_number(exec, [this, component](const Executor& task, double* result) {
    copy_component(task, total().read(task), component, result);
  });
}

std::vector<Vec3> force_on_each_triangle(const Wall& wall, std::size_t triangle_count) {
  struct Push {
    Vec3 force;
    ParticleId id;
    std::int64_t triangle;
  };
  // One rank adds up each triangle's, in the order of the IDs.
  ranks::PerRank<Push> messages(ranks::count());
  wall.for_each_contact([&](const WallContact& contact) {
    messages[ranks::holder_of(contact.piece)].push_back(
        {contact.force.vector, contact.id, contact.piece});
  });
  for (const WallBond& own : wall.bonds().all()) {
    if (own.is_intact())
      messages[ranks::holder_of(own.piece)].push_back({own.force, own.bond.ids[0], own.piece});
  }
  std::vector<Push> pushes = ranks::deliver(std::move(messages));
  std::ranges::stable_sort(pushes, {}, &Push::id);
  std::vector<Vec3> forces(triangle_count);
  for (const Push& push : pushes) forces.at(push.triangle) -= push.force;
  ranks::add_up_each(std::span(forces));
  return forces;
}

}  // namespace scree
