#pragma once

#include "exec/reductions.kokkos.hpp"
#include "walls/wall.hpp"

namespace scree {

template <class Body>
struct AtWallContact {
  WallContacts contacts;
  Body body;

  KOKKOS_INLINE_FUNCTION void operator()(Index k) const { body(contacts[k], k); }
  template <class Total>
  KOKKOS_INLINE_FUNCTION void operator()(Total& total, Index k) const {
    if (k < *contacts.count) body(total, contacts[k]);
  }
};

/// Calls `body(contact, number)` for each of a partition's contacts.
template <class Body>
void for_each_contact(const Executor& exec, const char* label, const WallContacts& contacts,
                      const Body& body) {
  for_each(exec, label, Extent{contacts.at_most, contacts.count},
           AtWallContact<Body>{contacts, body});
}

/// Folds this rank's contacts into a total with `add(total, contact)`, and waits for that.
template <class Total, class Add>
Total reduce_contacts(const Executor& exec, const char* label, const Wall& wall, const Add& add) {
  Total total{};
  for (const WallPartition& partition : wall.partitions()) {
    const WallContacts contacts = partition.contacts(exec);
    total.merge(reduce<Total>(exec, label, contacts.at_most, AtWallContact<Add>{contacts, add}));
  }
  return total;
}

/// Has a wall's images follow its body, and notes how far it has come since the rebuild.
struct FollowWall {
  StepReduction* reduction;
  Halt halt;
  const Complaint* too_many_images = &WallImages::complaint();

  KOKKOS_INLINE_FUNCTION void operator()(WallState& wall) const {
    wall.images.follow(wall.body.pose);
    if (const int axis = wall.images.axis_beyond_limits(); axis >= 0) {
      fail(halt, too_many_images, axis);
    }
    reduction->wall_travel = std::max(reduction->wall_travel, wall.travel());
  }
};

}  // namespace scree
