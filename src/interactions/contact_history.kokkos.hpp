#pragma once

#include "exec/kernels.kokkos.hpp"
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
  Total total{};
  for (int partition = 0; partition < history.partition_count(); ++partition) {
    const PairContacts contacts = history.contacts(exec, partition);
    if (exec.is_device()) {
      total.merge(reduce<Total>(exec, label, contacts.slots, IfTouching<Add>{contacts, add}));
    } else {
      contacts.for_each_touching([&](Index slot) { add(total, contacts, slot); });
    }
  }
  return total;
}

}  // namespace scree
