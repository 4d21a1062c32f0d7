#pragma once

#include <memory>
#include <numeric>
#include <string>
#include <type_traits>

#include "base/error.hpp"
#include "exec/kokkos_versions.kokkos.hpp"
#include "exec/loops.hpp"
#include "exec/mirrored.hpp"

// The loops that run a functor in either place. Only files named *.kokkos.* may include this, so
// that no other has to go through a GPU's compiler.

namespace scree {

using DeviceSpace = Kokkos::DefaultExecutionSpace;
using DeviceMemory = DeviceSpace::memory_space;

template <class T>
struct alignas(T) Unset {
  std::array<std::byte, sizeof(T)> bytes;
};

template <class T>
std::shared_ptr<T> allocate_view(const std::string& label, std::size_t count) {
  static_assert(std::is_trivially_destructible_v<T>);
  // A View wants a default constructor, which the items of a copied table may lack.
  using Item = std::conditional_t<std::is_default_constructible_v<T>, T, Unset<T>>;
  try {
    const auto view = std::make_shared<Kokkos::View<Item*, DeviceMemory>>(
        Kokkos::view_alloc(label, Kokkos::WithoutInitializing), count);
    Device::poison(view->data(), count * sizeof(T));
    return {view, reinterpret_cast<T*>(view->data())};
  } catch (const std::exception& failure) {
    // Each version of Kokkos has another type for this.
    throw Error(
        "the GPU has too little free memory for {:.3g} MB of {}; use more ranks, or '--loop host' "
        "({})",
        1e-6 * static_cast<double>(count * sizeof(T)), label, failure.what());
  }
}

/// Lets files that do not see Kokkos put arrays of a type on the device.
#define SCREE_DEVICE_ARRAYS_OF(...) \
  template std::shared_ptr<__VA_ARGS__> allocate_view(const std::string&, std::size_t)

/// Stops the run with an error, which the host then words.
KOKKOS_INLINE_FUNCTION void fail(const Halt& halt, const Complaint* complaint, double a = 0,
                                 double b = 0, double c = 0) {
  halt();
  if (Kokkos::atomic_exchange(&halt.signal->has_complaint, 1) != 0) return;
  halt.signal->complaint = complaint;
  halt.signal->culprit = halt.culprit;
  halt.signal->numbers = {a, b, c};
}

/// Adds to a sum that other threads may add to, or not.
struct Increase {
  bool is_atomic;

  template <class Number>
  KOKKOS_INLINE_FUNCTION void operator()(Number& sum, Number term) const {
    if (is_atomic) {
      Kokkos::atomic_add(&sum, term);
    } else {
      sum += term;
    }
  }
};

/// The length of a list that kernels fill, which only they know.
struct Extent {
  Index at_most;
  const Index* count;
};

namespace launch {

template <class Body>
struct UnlessHalted {
  Halt halt;
  const Index* count;
  Body body;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    if (!halt.skips() && (count == nullptr || i < *count)) body(i);
  }
};

template <class Body>
struct Single {
  Body body;

  KOKKOS_INLINE_FUNCTION void operator()(Index /*i*/) const { body(); }
};

template <class Total, class Add>
struct Reduction : Merging<Total> {
  Add add;

  KOKKOS_INLINE_FUNCTION void operator()(Index i, Total& total) const { add(total, i); }
};

template <class Total, class Add>
struct AddUnlessHalted {
  Halt halt;
  Add add;

  KOKKOS_INLINE_FUNCTION void operator()(Total& total, Index i) const {
    if (!halt.skips()) add(total, i);
  }
};

/// Outside a task, a kernel must not overtake those of tasks that may have halted.
inline auto policy(const Executor& exec, Index count) {
  if (exec.halt().signal == nullptr) exec.wait();
  exec.device()->note_launch();
  // A light functor goes with its launch, and not by a copy that the host waits for.
  return Kokkos::Experimental::require(
      Kokkos::RangePolicy<DeviceSpace, Kokkos::IndexType<Index>>(0, count),
      Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

template <class Body>
void on_device(const Executor& exec, const char* label, const Extent& extent, const Body& body) {
  if (extent.at_most == 0) return;
  Kokkos::parallel_for(label, policy(exec, extent.at_most),
                       UnlessHalted<Body>{exec.halt(), extent.count, body});
}

}  // namespace launch

/// Calls `body(i)` for each i below `count`.
template <class Body>
void for_each(const Executor& exec, const char* label, Index count, const Body& body) {
  if (exec.is_device()) {
    launch::on_device(exec, label, {count, nullptr}, body);
  } else {
    for_each_index(label, exec.partitions_of(count), body);
  }
}

/// The same for a list that one of the host's threads has to itself.
template <class Body>
void for_each(const Executor& exec, const char* label, const Extent& extent, const Body& body) {
  if (exec.is_device()) {
    launch::on_device(exec, label, extent, body);
    return;
  }
  for (Index i = 0, count = *extent.count; i < count; ++i) body(i);
}

/// Calls `body()` on one thread.
template <class Body>
void once(const Executor& exec, const char* label, const Body& body) {
  if (exec.is_device()) {
    launch::on_device(exec, label, {1, nullptr}, launch::Single<Body>{body});
  } else {
    body();
  }
}

/// Folds each i below `count` into a total with `add(total, i)`, and waits for that. For the same
/// bits on any number of threads, `Total::merge` must be exact.
template <class Total, class Add>
Total reduce(const Executor& exec, const char* label, Index count, const Add& add) {
  if (!exec.is_device()) return reduce<Total>(label, exec.partitions_of(count), add);
  Total total{};
  if (count == 0) return total;
  Kokkos::parallel_reduce(label, launch::policy(exec, count),
                          launch::Reduction<Total, Add>{{}, add}, total);
  exec.device()->fence();
  return total;
}

/// The same within a device's task, without a wait. The task's later kernels can read the total.
template <class Total, class Add>
const Total* reduce_on_device(const Executor& task, const char* label, Index count, const Add& add,
                              Mirrored<Total>& total) {
  Total* result = total.overwrite(task, 1);
  using Guarded = launch::AddUnlessHalted<Total, Add>;
  Kokkos::parallel_reduce(label, launch::policy(task, count),
                          launch::Reduction<Total, Guarded>{{}, {task.halt(), add}},
                          Kokkos::View<Total, DeviceMemory, Kokkos::MemoryUnmanaged>(result));
  return result;
}

struct Count {
  std::int64_t value = 0;

  constexpr void merge(const Count& other) { value += other.value; }
};

template <class T>
T* fill(const Executor& exec, Mirrored<T>& array, Index count, const T& value) {
  T* items = array.overwrite(exec, count);
  if (exec.is_device()) {
    for_each(exec, "fill", count, KOKKOS_LAMBDA(Index i) { items[i] = value; });
  } else {
    fill_on_threads(exec.partitions_of(count), items, value);
  }
  return items;
}

/// Replaces each count by the sum of those before it, and returns the sum of all.
std::int64_t exclusive_scan(const Executor& exec, Mirrored<Index>& counts);

/// Lists, in ascending order, each i below `count` for which `holds(i)`.
template <class Holds>
void select(const Executor& exec, const char* label, Index count, const Holds& holds,
            Mirrored<Index>& chosen) {
  if (!exec.is_device()) {
    Index* out = chosen.overwrite(exec, count);
    Index size = 0;
    for (Index i = 0; i < count; ++i) {
      if (holds(i)) out[size++] = i;
    }
    chosen.resize(size);
    return;
  }
  Mirrored<Index> counts("places of the chosen");
  Index* places = counts.overwrite(exec, count + 1);
  for_each(
      exec, label, count + 1,
      KOKKOS_LAMBDA(Index i) { places[i] = i < count && holds(i) ? 1 : 0; });
  Index* out = chosen.overwrite(exec, exclusive_scan(exec, counts));
  for_each(
      exec, label, count, KOKKOS_LAMBDA(Index i) {
        if (places[i + 1] > places[i]) out[places[i]] = i;
      });
}

}  // namespace scree
