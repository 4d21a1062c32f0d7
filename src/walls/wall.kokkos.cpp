#include "walls/wall.kokkos.hpp"

#include "exec/lean.hpp"
#include "parallel/ranks.hpp"
#include "particles/migration.kokkos.hpp"
#include "walls/device_traversal.hpp"

// What both loops do alike to a wall's contacts, as kernels.

namespace scree {
namespace {

struct CarryWallContact {
  WallContact* pool;
  ContactSlot* slots;
  Index first;

  KOKKOS_INLINE_FUNCTION void operator()(const WallContact& contact, Index k) const {
    pool[first + k] = contact;
    slots[first + k] = {contact.particle, first + k};
  }
};

}  // namespace

SCREE_DEVICE_ARRAYS_OF(WallState);
SCREE_DEVICE_ARRAYS_OF(WallContact);
SCREE_DEVICE_ARRAYS_OF(ContactSlot);
SCREE_DEVICE_ARRAYS_OF(WallPartition::Counts);
SCREE_DEVICE_ARRAYS_OF(Triangle);
SCREE_DEVICE_ARRAYS_OF(TrianglePlanes);
SCREE_DEVICE_ARRAYS_OF(TriangleTreeView::Node);

void Wall::follow_cell(const Executor& control, const Cell& cell,
                       Mirrored<StepReduction>& reduction) {
  const WallImages images(surface_.bounds(), surface_.stated_bounds(), cell);
  control.submit([this, images, &reduction](const Executor& task) {
    WallState* state = surface_.state().write(task);
    const FollowWall follow{reduction.write(task), task.halt()};
    once(
        task, "follow box", KOKKOS_LAMBDA() {
          state->images = images;
          follow(*state);
        });
  });
}

void Wall::carry(const Executor& exec) {
  bonds_.carry();
  if (is_carrying_) return;
  std::vector<Index> starts{0};
  for (const WallPartition& partition : partitions_) {
    starts.push_back(starts.back() + partition.counts.value().contacts);
  }
  const Index count = starts.back();
  WallContact* pool = carried_.pool.overwrite(exec, count);
  ContactSlot* slots = carried_.slots.overwrite(exec, count);
  for_each_partition("carry wall contacts", static_cast<int>(partitions_.size()), [&](int k) {
    scree::for_each_contact(exec, "carry wall contacts",
                            std::as_const(partitions_[k]).contacts(exec),
                            CarryWallContact{pool, slots, starts[k]});
  });
  carried_.counts.assign(1, {.contacts = count});
  is_carrying_ = true;
}

void Wall::pack(Migration& migration) const {
  migration.pack(carried_.pool);
  bonds_.pack(migration);
}

void Wall::unpack(Migration& migration) {
  migration.unpack(carried_.pool);
  bonds_.unpack(migration);
}

void Wall::rebuild(const Particles& particles, const ThreadPartitions& partitions, double skin,
                   double dt, const Mirrored<Index>* new_index) {
  const Executor& exec = particles.executor();
  WallContact* carried = carried_.pool.write(exec);
  const Index count = carried_.pool.count();
  if (new_index != nullptr) {
    const Index* moved_to = new_index->read(exec);
    for_each(
        exec, "follow sorted particles", count,
        KOKKOS_LAMBDA(Index k) { carried[k].particle = moved_to[carried[k].particle]; });
  }
  Index* first = fill(exec, first_carried_, particles.size(), -1);
  for_each(
      exec, "index wall contacts", count, KOKKOS_LAMBDA(Index k) {
        const Index i = carried[k].particle;
        if (i >= 0 && (k == 0 || carried[k - 1].particle != i)) first[i] = k;
      });

  bonds_.attach(particles, new_index);
  surface_.begin_rebuild();
  // With several ranks, only the host changes the state.
  const Executor control = exec.host_unless(ranks::count() == 1);
  WallState* state = surface_.state().write(control);
  once(
      control, "note pose", KOKKOS_LAMBDA() {
        state->pose_at_rebuild = state->body.pose;
        state->radius_at_rebuild = state->radius;
        state->repeats_at_rebuild = state->images.repeating_axes();
      });

  partitions_.resize(partitions.count());
  traversals_.resize(partitions.count());
  const WallScene now = scene(exec, particles, dt);
  const WallListing listing{surface_, groups_, skin, {carried, carried_.pool.size()}, first};
  for_each_partition("find particles near a wall", partitions.count(), [&](int k) {
    partitions_[k].particles = partitions[k];
    if (exec.is_device()) {
      list_near_wall(exec, partitions_[k], now, listing);
    } else {
      traversals_[k].rebuild(partitions_[k], now, listing);
    }
  });
  if (is_lean(exec, particles.size())) release(first_carried_);
  is_carrying_ = false;
}

void Wall::count_points_of_bodies(const Executor& exec, const Particles& particles) {
  exec.submit([this, &particles](const Executor& task) {
    const Groups* groups = particles.groups.read(task);
    const Index* body_of = particles.bodies().on(task).body_of;
    Index* points = fill(task, body_points_, particles.bodies().size(), 0);
    const Increase increase{task.is_device()};
    for (WallPartition& partition : partitions_) {
      scree::for_each_contact(
          task, "count points of clumps", partition.contacts(task),
          KOKKOS_LAMBDA(const WallContact& c, Index /*k*/) {
            if ((groups[c.particle] & in_a_body) != 0) increase(points[body_of[c.particle]], 1);
          });
    }
    for (WallPartition& partition : partitions_) {
      scree::for_each_contact(
          task, "note points of clumps", partition.contacts(task),
          KOKKOS_LAMBDA(WallContact & c, Index /*k*/) {
            if ((groups[c.particle] & in_a_body) == 0) return;
            c.wall_velocity.scalar = points[body_of[c.particle]];
          });
    }
  });
}

}  // namespace scree
