#pragma once

#include "exec/reductions.kokkos.hpp"
#include "interactions/contact_history.hpp"

namespace scree {

template <class Body>
struct IfTouching {
  PairContacts contacts;
  Body body;

  KOKKOS_INLINE_FUNCTION void operator()(Index slot) const {
    if (contacts.touches(slot)) body(contacts, slot);
  }
  template <class Total>
  KOKKOS_INLINE_FUNCTION void operator()(Total& total, Index slot) const {
    if (contacts.touches(slot)) body(total, contacts, slot);
  }
};

/// Calls `body(contacts, slot)` for each pair that touches.
template <class Body>
void for_each_contact(const Executor& exec, const char* label, const PairContacts& contacts,
                      const Body& body) {
  if (exec.is_device()) {
    for_each(exec, label, contacts.slots, IfTouching<Body>{contacts, body});
  } else {
    contacts.for_each_touching([&](Index slot) { body(contacts, slot); });
  }
}

/// Folds those of all partitions into a total with `add(total, contacts, slot)`, and waits for
/// that.
template <class Total, class Add>
Total reduce_contacts(const Executor& exec, const char* label, const ContactHistory& history,
                      const Add& add) {
  if (exec.is_device() && history.partition_count() > 0) {
    const PairContacts contacts = history.contacts(exec, 0);
    return reduce<Total>(exec, label, contacts.slots, IfTouching<Add>{contacts, add});
  }
  std::vector<Total> totals(history.partition_count());
  for_each_partition(label, history.partition_count(), [&](int partition) {
    const PairContacts contacts = history.contacts(exec, partition);
    Total own{};
    contacts.for_each_touching([&](Index slot) { add(own, contacts, slot); });
    totals[partition] = own;
  });
  Total total{};
  for (const Total& own : totals) total.merge(own);
  return total;
}

}  // namespace scree
