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
//
// nvcc compiles two kinds of KOKKOS_LAMBDA that then fail on a GPU, so tools/check-kernels refuses
// them. One in a header is copied through pointers that are private to each file, and the linker
// mixes those. One that uses the `x` of an enclosing lambda's `[x = ...]` is registered with
// another type than it is launched with.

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

template <class T>
struct Fill {
  T* items;
  T value;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const { items[i] = value; }
};

template <class Holds>
struct Mark {
  Index* marks;
  Index count;
  Holds holds;

  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    marks[i] = i < count && holds(i) ? 1 : 0;
  }
};

/// A functor that would take many registers may say how many blocks of 128 threads are to share a
/// multiprocessor of a GPU. The compiler then limits its registers.
template <class Body>
struct BoundsOf {
  using Type = Kokkos::LaunchBounds<>;
};
template <class Body>
  requires(Body::resident_blocks > 0)
struct BoundsOf<Body> {
  using Type = Kokkos::LaunchBounds<128, Body::resident_blocks>;
};

/// Outside a task, a kernel must not overtake those of tasks that may have halted.
template <class Bounds = Kokkos::LaunchBounds<>>
auto policy(const Executor& exec, Index count) {
  if (exec.halt().signal == nullptr) exec.wait();
  exec.device()->note_launch();
  // A light functor goes with its launch, and not by a copy that the host waits for.
  return Kokkos::Experimental::require(
      Kokkos::RangePolicy<DeviceSpace, Kokkos::IndexType<Index>, Bounds>(0, count),
      Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

template <class Body>
void on_device(const Executor& exec, const char* label, const Extent& extent, const Body& body) {
  if (extent.at_most == 0) return;
  Kokkos::parallel_for(label, policy<typename BoundsOf<Body>::Type>(exec, extent.at_most),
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

template <class T>
T* fill(const Executor& exec, Mirrored<T>& array, Index count, const T& value) {
  T* items = array.overwrite(exec, count);
  if (exec.is_device()) {
    for_each(exec, "fill", count, launch::Fill<T>{items, value});
  } else {
    fill_on_threads(exec.partitions_of(count), items, value);
  }
  return items;
}

/// Replaces each count by the sum of those before it, and returns the sum of all.
std::int64_t exclusive_scan(const Executor& exec, Mirrored<Index>& counts);

/// Lists where the marks are 1. The last must be 0, and all are overwritten.
void list_marked(const Executor& exec, const char* label, Mirrored<Index>& marks,
                 Mirrored<Index>& chosen);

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
  Mirrored<Index> marks("places of the chosen");
  for_each(exec, label, count + 1,
           launch::Mark<Holds>{marks.overwrite(exec, count + 1), count, holds});
  list_marked(exec, label, marks, chosen);
}

}  // namespace scree
